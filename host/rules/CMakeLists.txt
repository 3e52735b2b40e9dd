find_package(yaml-cpp REQUIRED)
find_package(pegtl REQUIRED)
cbmon_part(rules PUBLIC cbmon_core PRIVATE cbmon_input cbmon_text taocpp::pegtl ${YAML_CPP_LIBRARIES})
