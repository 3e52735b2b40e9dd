# What `cmake --install` installs. The target `cbmon_product` builds all of it.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The program describes itself, so that each option is written once.
set(described ${PROJECT_BINARY_DIR}/described)
file(MAKE_DIRECTORY ${described})
add_custom_command(OUTPUT ${described}/cbmon.1 ${described}/cbmon.bash ${described}/_cbmon ${described}/cbmon.fish
                   COMMAND cbmon manual > cbmon.1
                   COMMAND cbmon completion bash > cbmon.bash
                   COMMAND cbmon completion zsh > _cbmon
                   COMMAND cbmon completion fish > cbmon.fish
                   DEPENDS cbmon WORKING_DIRECTORY ${described} COMMENT "Writing the man page and the completions")
add_custom_target(cbmon_product ALL DEPENDS ${described}/cbmon.1 cbmon_library)

install(TARGETS cbmon)
install(FILES ${described}/cbmon.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${described}/cbmon.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME cbmon)
install(FILES ${described}/_cbmon DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES ${described}/cbmon.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(DIRECTORY data/ DESTINATION ${CMAKE_INSTALL_DATADIR}/cbmon PATTERN *.py EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The library has no dependency that its users must find, so the exported target is the whole package.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cbmon)
install(TARGETS cbmon_library EXPORT cbmon INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT cbmon NAMESPACE cbmon:: FILE cbmonConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(cbmonConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cbmonConfigVersion.cmake DESTINATION ${package_dir})

# The notices of what is compiled in, as the system's packages give them.
install(FILES cmake/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
foreach(package libcereal-dev libcli11-dev libeigen3-dev libfast-float-dev libjs-chart.js nlohmann-json3-dev
                tao-pegtl-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices
          RENAME ${package} OPTIONAL)
endforeach()
