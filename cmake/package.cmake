# The Debian package, which scripts/package makes.

set(CBMON_MAINTAINER "The cbmon project" CACHE STRING "The package's maintainer, as NAME <EMAIL>")

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT ${CBMON_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION
    "cbmon alerts the moment a statistic of a stream that is spread over many
nodes crosses a threshold, such as the correlation of two keywords over all
sites' logs. The alerts are exactly those of a central computation.

This package has the program, the C++ library with its headers, and examples.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Time zones, and the certificates for TLS, are read at run time, so no library shows the need.
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nats-server, prometheus-alertmanager")

include(CPack)
