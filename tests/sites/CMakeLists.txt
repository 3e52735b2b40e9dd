# Nodes and coordinators as processes, on a real nats-server.
set(helpers ${PROJECT_SOURCE_DIR}/tests/operations:${PROJECT_SOURCE_DIR}/scripts)
foreach(name jobs failures membership security)
  add_test(NAME sites_${name} COMMAND python3 -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(sites_${name} PROPERTIES ENVIRONMENT "CBMON=$<TARGET_FILE:cbmon>;PYTHONPATH=${helpers}"
                       TIMEOUT 900)
endforeach()
