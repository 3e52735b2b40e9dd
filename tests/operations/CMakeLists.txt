# The real program, as an operator runs it.
foreach(name time follow state reload delivery)
  add_test(NAME operations_${name} COMMAND python3 -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(operations_${name} PROPERTIES ENVIRONMENT "CBMON=$<TARGET_FILE:cbmon>" TIMEOUT 900)
endforeach()
