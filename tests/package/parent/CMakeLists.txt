# An outside project, in an older C++, that takes cbmon from the git repository at URL and builds the example.
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
enable_testing()

include(FetchContent)
FetchContent_Declare(cbmon GIT_REPOSITORY ${URL} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(cbmon)

add_executable(example ${cbmon_SOURCE_DIR}/examples/library/main.cpp)
target_link_libraries(example PRIVATE cbmon::cbmon)
