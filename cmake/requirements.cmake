# Stops with one message, which names everything that is too old.
include(CheckCXXSourceCompiles)

function(viewkit_check_requirements)
  set(faults)
  if(Kokkos_VERSION AND Kokkos_VERSION VERSION_LESS 3.4)
    string(APPEND faults "\n  Kokkos 3.4 or later, and this is ${Kokkos_VERSION}")
  elseif(Kokkos_VERSION AND Kokkos_VERSION VERSION_LESS 4 AND Kokkos_ENABLE_HIP)
    string(APPEND faults "\n  Kokkos 4.0 or later for HIP, and this is ${Kokkos_VERSION}")
  endif()

  if(Kokkos_ENABLE_CUDA)
    find_package(CUDAToolkit REQUIRED QUIET)
    if(CUDAToolkit_VERSION VERSION_LESS 12)
      string(APPEND faults "\n  CUDA 12 or later, for cudaStreamGetId, and this is ${CUDAToolkit_VERSION}")
    endif()
  endif()

  set(CMAKE_CXX_STANDARD 17)
  check_cxx_source_compiles([[
    #include <charconv>
    int main(int, char** words) {
      long double value;
      return std::from_chars(words[0], words[0] + 1, value).ptr == words[0];
    }]] VIEWKIT_HAS_FROM_CHARS)
  if(NOT VIEWKIT_HAS_FROM_CHARS)
    unset(VIEWKIT_HAS_FROM_CHARS CACHE)  # The next run may have other flags.
    string(APPEND faults "\n  libstdc++ 11 or later (not libc++), for std::from_chars of floating-point "
                         "types, which ${CMAKE_CXX_COMPILER} does not compile")
  endif()

  if(faults)
    message(FATAL_ERROR "viewkit needs:${faults}")
  endif()
endfunction()

viewkit_check_requirements()
