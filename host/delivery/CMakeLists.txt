find_package(PkgConfig REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET prometheus-cpp-core)
find_package(nlohmann_json REQUIRED)
cbmon_part(delivery PUBLIC cbmon_core
           PRIVATE cbmon_output PkgConfig::HTTPLIB PkgConfig::PROMETHEUS nlohmann_json::nlohmann_json)
# Nothing here is hot, and the libraries' headers are slow to optimise.
target_compile_options(cbmon_delivery PRIVATE ${light_optimisation})
