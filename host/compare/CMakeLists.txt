find_package(nlohmann_json REQUIRED)
cbmon_part(compare PUBLIC cbmon_run PRIVATE cbmon_output nlohmann_json::nlohmann_json)
