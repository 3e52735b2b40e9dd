find_package(nlohmann_json REQUIRED)
cbmon_part(live PUBLIC cbmon_run cbmon_state cbmon_delivery cbmon_output cbmon_text
           PRIVATE nlohmann_json::nlohmann_json)
