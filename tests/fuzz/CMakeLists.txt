# One libFuzzer program for each file here, run by the script `run` beside it.
option(CBMON_FUZZ "Build the fuzzers; needs Clang and -fsanitize=fuzzer-no-link in CMAKE_CXX_FLAGS" OFF)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_custom_target(fuzzers)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  if(CBMON_FUZZ)
    add_executable(fuzz_${name} ${source})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  else()
    add_library(fuzz_${name} OBJECT ${source})  # so that it is still compiled and linted
  endif()
  target_link_libraries(fuzz_${name} PRIVATE cbmon_input cbmon_rules cbmon_text TBB::tbb)
endforeach()
