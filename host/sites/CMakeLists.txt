find_package(nlohmann_json REQUIRED)
cbmon_part(sites PUBLIC cbmon_cluster cbmon_live cbmon_nats PRIVATE nlohmann_json::nlohmann_json)
