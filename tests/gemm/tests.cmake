target_sources(viewkit_test_gemm PRIVATE gemm/extremes.cpp)
target_sources(viewkit_test_gemm_batched PRIVATE gemm/contractions.cpp)
if(TARGET viewkit_cuda)
  target_sources(viewkit_test_gemm PRIVATE gemm/cuda_kernels.cpp gemm/split.cpp)
  target_sources(viewkit_test_mixed PRIVATE gemm/cuda_mixed.cpp)
  foreach(test test_gemm test_mixed)
    target_include_directories(viewkit_${test} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  endforeach()
  # As on a later GPU, which has to compile the PTX. That takes minutes, hence the label.
  add_test(NAME test_gemm_from_ptx COMMAND viewkit_test_gemm "[kernels],[split]")
  set_tests_properties(test_gemm_from_ptx PROPERTIES ENVIRONMENT CUDA_FORCE_PTX_JIT=1 LABELS slow)
endif()

# These tests take the best instruction set that the CPU has, and here the ones below it.
if(NOT Kokkos_ENABLE_CUDA AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  foreach(instruction_set avx2 portable)
    foreach(test test_gemm test_gemm_batched test_arithmetic test_mixed)
      add_test(NAME ${test}_${instruction_set} COMMAND viewkit_${test} [paths])
      set_tests_properties(${test}_${instruction_set} PROPERTIES
        ENVIRONMENT VIEWKIT_INSTRUCTION_SET=${instruction_set})
    endforeach()
  endforeach()
endif()
