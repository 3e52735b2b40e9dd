find_package(nlohmann_json REQUIRED)
cbmon_part(output PUBLIC cbmon_rules PRIVATE cbmon_input cbmon_text nlohmann_json::nlohmann_json)
set_source_files_properties(stats_json.cpp PROPERTIES COMPILE_DEFINITIONS CBMON_VERSION="${PROJECT_VERSION}")
