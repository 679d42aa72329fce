# Defines OPTION, on by default where PACKAGE can be found, and requires PACKAGE when it is on.
# A parent project's own TARGET is used as it is.
macro(viewkit_optional_package option description package target)
  if(NOT DEFINED ${option} AND NOT TARGET ${target})
    find_package(${package} QUIET)
  endif()
  if(TARGET ${target})
    option(${option} "${description}" ON)
  else()
    option(${option} "${description}" OFF)
    if(${option})
      find_package(${package} REQUIRED)
    endif()
  endif()
endmacro()

# Settings for everything that viewkit compiles. None of them reaches a parent project's targets.
function(viewkit_compile_settings target)
  target_compile_features(${target} PRIVATE cxx_std_17)
  if(PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wall;-Wextra;-Wshadow>")
  endif()
endfunction()

# IEEE arithmetic for a part of the library, whatever the project's flags: -ffast-math would hide
# NaN, and nvcc's --use_fast_math flushes subnormal numbers and approximates divisions and roots.
function(viewkit_use_exact_arithmetic target)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX,HIP>:-fno-fast-math>
    "$<$<COMPILE_LANGUAGE:CUDA>:--ftz=false;--prec-div=true;--prec-sqrt=true;-Xcompiler=-fno-fast-math>")
endfunction()

# Makes viewkit::NAME from this folder's main.cpp, if the target of the test FRAMEWORK exists.
function(viewkit_add_test_main name framework)
  if(TARGET ${framework})
    # Static even in a shared build: the linker takes main from it only if the program has none.
    add_library(viewkit_${name} STATIC main.cpp)
    add_library(viewkit::${name} ALIAS viewkit_${name})
    set_target_properties(viewkit_${name} PROPERTIES EXPORT_NAME ${name})
    target_link_libraries(viewkit_${name} PUBLIC viewkit::viewkit ${framework})
    viewkit_compile_with_kokkos(viewkit_${name})
  endif()
endfunction()

# viewkit_add_executable(TARGET OUTPUT_PATH SOURCE...): OUTPUT_PATH is relative to the build folder.
function(viewkit_add_executable target output_path)
  cmake_path(GET output_path PARENT_PATH folder)
  cmake_path(GET output_path FILENAME name)
  add_executable(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
endfunction()

# The same, for a program that uses the library.
function(viewkit_add_program target)
  viewkit_add_executable(${ARGV})
  target_link_libraries(${target} PRIVATE viewkit::viewkit)
  viewkit_compile_with_kokkos(${target})
endfunction()

# The same, for one that takes the CUDA kernels and their planners without Kokkos. Its folder must
# have enabled the language CUDA.
function(viewkit_add_cuda_program target output_path)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)  # For the runtime's headers.
  viewkit_add_executable(${ARGV})
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES 80-virtual)
  viewkit_compile_without_kokkos(${target})
  target_compile_features(${target} PRIVATE cuda_std_17)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tools)
  target_link_libraries(${target} PRIVATE
    viewkit_core viewkit_gemm_plan viewkit_cuda viewkit_cuda_tensor)
endfunction()
