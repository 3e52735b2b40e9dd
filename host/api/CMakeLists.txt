find_package(simdjson REQUIRED)
cbmon_part(api PUBLIC cbmon_run PRIVATE cbmon_live cbmon_output cbmon_report cbmon_text simdjson::simdjson TBB::tbb)

# What other projects link. It is shared, so that they need none of our dependencies' headers or CMake files.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(cbmon_library SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
add_library(cbmon::cbmon ALIAS cbmon_library)
target_link_libraries(cbmon_library PRIVATE $<TARGET_OBJECTS:cbmon_api> cbmon_api)
target_link_options(cbmon_library PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
if(CBMON_SANITIZE)
  target_link_options(cbmon_library INTERFACE ${sanitizers})  # their libraries must be the first to load
endif()
target_compile_features(cbmon_library INTERFACE cxx_std_20)
target_include_directories(cbmon_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(cbmon_library PROPERTIES OUTPUT_NAME cbmon EXPORT_NAME cbmon VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
