find_package(nlohmann_json REQUIRED)
cbmon_part(output PUBLIC cbmon_run PRIVATE cbmon_text nlohmann_json::nlohmann_json)
target_compile_definitions(cbmon_output PRIVATE CBMON_VERSION="${PROJECT_VERSION}")
