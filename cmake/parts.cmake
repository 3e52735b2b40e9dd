# Compiler settings shared by every target, and the function that makes a library of a folder.

add_library(cbmon_settings INTERFACE)
target_include_directories(cbmon_settings INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
# Without contraction to fused multiply-add, every back end rounds alike. Without errno, sqrt vectorises.
set(flags -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
          -ffp-contract=off -fno-math-errno -fopenmp-simd)
if(CBMON_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND flags -Wno-subobject-linkage)  # it takes every included source file for a header
  list(APPEND flags --param=ggc-min-heapsize=1048576)  # no time goes to collecting garbage below 1 GiB
endif()
if(CBMON_WERROR)
  list(APPEND flags -Werror)
endif()
if(CBMON_SANITIZE)
  # Thrust binds references to null tag pointers, so that one check is off.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=null -fno-sanitize-recover=all)
  list(APPEND flags ${sanitizers} -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    list(APPEND flags -Wno-maybe-uninitialized)  # instrumented library code sets it off
    # These add a fifth to the time of the build, and AddressSanitizer sees most of what they would.
    list(APPEND flags -fno-sanitize=vptr,object-size,pointer-overflow)
  endif()
  target_link_options(cbmon_settings INTERFACE ${sanitizers})
endif()
target_compile_options(cbmon_settings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")

# For targets that take longer to optimise than to run.
set(light_optimisation $<$<NOT:$<CONFIG:Debug>>:-O1>)

# cbmon_part(NAME [PUBLIC libraries...] [PRIVATE libraries...]) builds this folder as cbmon_NAME.
function(cbmon_part name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(cbmon_${name} STATIC ${sources})
  target_link_libraries(cbmon_${name} PUBLIC cbmon_settings ${ARGN})
endfunction()

# Adds every subfolder that has a CMakeLists.txt.
function(cbmon_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
