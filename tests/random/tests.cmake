# The test takes the best instruction set that the CPU has, and here the ones below it.
if(NOT Kokkos_ENABLE_CUDA AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  foreach(instruction_set avx2 portable)
    viewkit_add_test_on(${instruction_set} test_fill viewkit_test_fill)
  endforeach()
endif()
