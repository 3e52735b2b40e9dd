find_package(PkgConfig REQUIRED)
pkg_check_modules(NATS REQUIRED IMPORTED_TARGET libnats)
cbmon_part(nats PUBLIC cbmon_core PRIVATE cbmon_output PkgConfig::NATS)
