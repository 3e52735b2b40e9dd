find_package(nlohmann_json REQUIRED)
cbmon_part(benchmark PUBLIC cbmon_engine cbmon_generate cbmon_run
           PRIVATE cbmon_input cbmon_output cbmon_rules nlohmann_json::nlohmann_json)
