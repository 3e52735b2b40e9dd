file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS *.cu)

add_library(cbmon_kernels STATIC ${host_sources})
target_link_libraries(cbmon_kernels PUBLIC cbmon_settings PRIVATE fmt::fmt TBB::tbb)

include(CheckLanguage)
if(CBMON_CUDA)
  check_language(CUDA)
  find_package(CUDAToolkit 12.0 QUIET)  # the first with C++20
endif()

if(CBMON_CUDA AND CMAKE_CUDA_COMPILER AND CUDAToolkit_FOUND)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75 90-real)  # other GPUs compile the sm_75 PTX when they first run it
  endif()
  enable_language(CUDA)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # CMake 3.25.1 does not know this flag
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_EXTENSIONS OFF)
  add_library(cbmon_cuda OBJECT ${device_sources})
  target_link_libraries(cbmon_cuda PRIVATE cbmon_settings)
  # A host function called from device code is only a warning, and the kernel then does nothing, so
  # warnings are always errors.
  target_compile_options(cbmon_cuda PRIVATE --fmad=false --expt-relaxed-constexpr "SHELL:-Werror all-warnings")
  target_sources(cbmon_kernels PRIVATE $<TARGET_OBJECTS:cbmon_cuda>)
  target_link_libraries(cbmon_kernels PRIVATE CUDA::cudart_static)
  target_compile_definitions(cbmon_kernels PRIVATE CBMON_HAS_CUDA)
  message(STATUS "cbmon: CUDA back end for ${CMAKE_CUDA_ARCHITECTURES}")
else()
  message(STATUS "cbmon: CPU back end only")
endif()

# The emulated back end is the same CUDA source, compiled by the host compiler against Thrust's
# sequential system. It lets the tests run the GPU pipeline where there is no GPU.
if(CBMON_TESTS)
  find_path(CBMON_CCCL_INCLUDE cuda/std/span
            HINTS ${CUDAToolkit_INCLUDE_DIRS} ENV CUDA_HOME /usr/local/cuda
            PATH_SUFFIXES cccl include/cccl include)
endif()
if(CBMON_TESTS AND CBMON_CCCL_INCLUDE)
  foreach(source IN LISTS device_sources)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
    file(CONFIGURE OUTPUT emulated/${name}.cpp CONTENT "#include \"kernels/${name}\"  // NOLINT\n")
    list(APPEND emulated_sources ${CMAKE_CURRENT_BINARY_DIR}/emulated/${name}.cpp)
  endforeach()
  add_library(cbmon_emulated OBJECT ${emulated_sources})
  target_link_libraries(cbmon_emulated PRIVATE cbmon_settings)
  target_include_directories(cbmon_emulated SYSTEM PRIVATE ${CBMON_CCCL_INCLUDE})
  target_compile_definitions(cbmon_emulated PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP
                                                    CCCL_ENABLE_ASSERTIONS)
  target_sources(cbmon_kernels PRIVATE $<TARGET_OBJECTS:cbmon_emulated>)
  target_compile_definitions(cbmon_kernels PRIVATE CBMON_HAS_EMULATOR)
endif()
