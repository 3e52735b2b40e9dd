find_package(nlohmann_json REQUIRED)
cbmon_part(live PUBLIC cbmon_run cbmon_replay cbmon_delivery cbmon_output
           PRIVATE nlohmann_json::nlohmann_json)
