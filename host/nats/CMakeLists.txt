find_package(PkgConfig REQUIRED)
pkg_check_modules(NATS REQUIRED IMPORTED_TARGET libnats)
cbmon_part(nats PUBLIC cbmon_state PRIVATE cbmon_output PkgConfig::NATS)
