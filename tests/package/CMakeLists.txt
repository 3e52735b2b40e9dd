# The scripts beside this file test the package and FetchContent, and are too slow to be among these tests.
add_test(NAME manual_and_completion COMMAND python3 -B -m unittest test_manual test_completion
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(manual_and_completion PROPERTIES ENVIRONMENT "CBMON=$<TARGET_FILE:cbmon>" TIMEOUT 300)
