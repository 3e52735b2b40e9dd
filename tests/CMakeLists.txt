find_package(GTest REQUIRED)

# cbmon_test(NAME libraries...) builds this folder as the GoogleTest program test_NAME.
function(cbmon_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE ${ARGN} GTest::gmock_main)
  target_compile_options(test_${name} PRIVATE ${light_optimisation})  # tests take longer to compile than to run
  target_compile_definitions(test_${name} PRIVATE CBMON_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
endfunction()

cbmon_add_subfolders()
