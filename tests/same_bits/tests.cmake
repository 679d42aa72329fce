target_sources(viewkit_test_same_bits PRIVATE same_bits/inside_kernels.cpp)
viewkit_use_fast_math(viewkit_test_same_bits)

viewkit_add_test(test_written_order same_bits/written_order.cpp)
if(NOT Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  target_compile_options(viewkit_test_written_order PRIVATE -ffp-contract=off)
endif()

# The same pinned bits on other SIMD kernels, and without the instruction for FMA.
viewkit_add_test_on(avx2 test_same_bits viewkit_test_same_bits "~[kernels]")
viewkit_add_test_on(portable test_same_bits viewkit_test_same_bits "~[kernels]~*Complex*")
