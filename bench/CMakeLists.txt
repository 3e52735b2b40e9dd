find_package(benchmark REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS micro/*.cpp)
add_executable(microbench ${sources})
target_link_libraries(microbench PRIVATE cbmon_benchmark cbmon_cluster cbmon_run cbmon_rules benchmark::benchmark_main)

# Only that every benchmark runs: speed is never a test.
add_test(NAME microbench COMMAND microbench --benchmark_min_time=0.001 --benchmark_filter=-large)

add_executable(library_bench library.cpp)
target_link_libraries(library_bench PRIVATE cbmon::cbmon cbmon_settings)
