# Which compiler gets a source. With a GPU, one that includes Kokkos reaches the vendor's compiler
# in one of three ways: Kokkos redirects it, the C++ compiler is nvcc_wrapper or hipcc, or Kokkos
# was built with COMPILE_AS_CMAKE_LANGUAGE and the source has CMake's language CUDA or HIP.
include(CheckCXXCompilerFlag)

set(viewkit_language CXX)
if(Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE AND Kokkos_ENABLE_CUDA)
  set(viewkit_language CUDA)
elseif(Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE AND Kokkos_ENABLE_HIP)
  set(viewkit_language HIP)
endif()

if(Kokkos_ENABLE_CUDA)
  # By its flag and not its name, since it may stand behind mpicxx.
  check_cxx_compiler_flag(--host-only VIEWKIT_HAS_NVCC_WRAPPER)

  # nvcc would take the g++ on the PATH, whose standard library need not be the project's.
  if(NOT DEFINED CMAKE_CUDA_HOST_COMPILER AND NOT CMAKE_CUDA_COMPILER_LOADED)
    set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
    if(VIEWKIT_HAS_NVCC_WRAPPER)
      execute_process(COMMAND ${CMAKE_CXX_COMPILER} --host-only --nvcc-wrapper-show
                      OUTPUT_VARIABLE host_command COMMAND_ERROR_IS_FATAL ANY)
      string(REGEX MATCH "^[^ \n]+" CMAKE_CUDA_HOST_COMPILER "${host_command}")
    endif()
  endif()
endif()

if(NOT viewkit_language STREQUAL CXX)
  if(Kokkos_${viewkit_language}_ARCHITECTURES)
    set(CMAKE_${viewkit_language}_ARCHITECTURES ${Kokkos_${viewkit_language}_ARCHITECTURES})
  endif()
  enable_language(${viewkit_language})
endif()

# For a target whose sources include Kokkos.
function(viewkit_compile_with_kokkos target)
  viewkit_compile_settings(${target})
  if(NOT viewkit_language STREQUAL CXX)
    # At the end of the folder, when the target has all its sources.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL viewkit_set_language ${target})")
  endif()
endfunction()

function(viewkit_set_language target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "[.]cpp$")
  set_source_files_properties(${sources} PROPERTIES LANGUAGE ${viewkit_language})
endfunction()

# For a target whose sources do not include Kokkos. nvcc_wrapper and hipcc would compile them for
# the GPU too, which the CPU's vector types and tables of functions do not survive.
function(viewkit_compile_without_kokkos target)
  viewkit_compile_settings(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)  # They have no long header to share.
  if(VIEWKIT_HAS_NVCC_WRAPPER)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:--host-only>)
  elseif(Kokkos_ENABLE_HIP AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    target_compile_options(${target} PRIVATE -xc++ -Qunused-arguments)
  endif()
endfunction()

# target_precompile_headers, which the compilers for GPUs lack.
function(viewkit_precompile_headers target)
  if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
    target_precompile_headers(${target} ${ARGN})
  endif()
endfunction()

# Sets RESULT, unless it is set already, to the compute capability that Kokkos compiles for: 90 for
# sm_90. A Kokkos that uses CMake's CUDA language leaves that to CMAKE_CUDA_ARCHITECTURES.
function(viewkit_kokkos_cuda_architecture result)
  get_target_property(options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
  if(NOT DEFINED ${result} AND "${options};sm_${CMAKE_CUDA_ARCHITECTURES}" MATCHES "sm_([0-9]+)")
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
  endif()
endfunction()
