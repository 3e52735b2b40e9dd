cmake_minimum_required(VERSION 3.25)
project(cbmon VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Exact threshold alerts on distributed streams, with little communication")

option(CBMON_CUDA "Build the CUDA back end if the CUDA Toolkit is found" ON)
option(CBMON_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CBMON_INSTALL "Add the rules that install and package cbmon" ${PROJECT_IS_TOP_LEVEL})
option(CBMON_UNITY "Compile each folder as one file: quicker from scratch, slower after a small edit" ON)
option(CBMON_WERROR "Treat compiler warnings as errors" OFF)
option(CBMON_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  # The build type and the flags are the parent's, so these hold for our folders alone. We are optimised
  # unless it asks for something else, and exact even if it is not.
  add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>" $<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math>)
  if(NOT CBMON_TESTS AND NOT CBMON_INSTALL)
    set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)  # only what the parent uses is built
  endif()
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The parts go into the shared library too, which exports only what include/ marks.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_UNITY_BUILD ${CBMON_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)

include(cmake/parts.cmake)
add_subdirectory(kernels)
add_subdirectory(host)

if(CBMON_INSTALL)
  include(cmake/install.cmake)
endif()
if(CBMON_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()

if(CBMON_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CBMON_TESTS AND NOT CBMON_SANITIZE)
  add_subdirectory(bench)
endif()
