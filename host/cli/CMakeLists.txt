find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cbmon ${sources})
target_link_libraries(cbmon PRIVATE cbmon_api cbmon_benchmark cbmon_compare cbmon_output cbmon_report
                      cbmon_trending cbmon_sites CLI11::CLI11)
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(cbmon PRIVATE ${light_optimisation})
