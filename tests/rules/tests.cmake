set(ways static_guard hook_in_main)
# On a GPU no kernel can be launched during exit: see docs/rules.md.
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  list(APPEND ways call_at_exit call_in_hook)
endif()
foreach(way IN LISTS ways)
  add_test(NAME test_exit_${way} COMMAND viewkit_test_exit ${way})
endforeach()

if(Kokkos_ENABLE_CUDA)
  target_sources(viewkit_test_instances PRIVATE rules/cuda_graphs.cpp rules/cuda_memory.cpp)
endif()

# At link time -ffast-math also makes the processor flush subnormal numbers to zero.
target_compile_options(viewkit_test_fast_math PRIVATE -ffast-math)
target_link_options(viewkit_test_fast_math PRIVATE -ffast-math)

if(Kokkos_ENABLE_CUDA AND NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  target_compile_options(viewkit_test_fast_math PRIVATE --use_fast_math)
elseif(EXISTS /proc/cpuinfo AND NOT CMAKE_CROSSCOMPILING)
  file(STRINGS /proc/cpuinfo has_fma REGEX "^flags.* fma " LIMIT_COUNT 1)
  if(has_fma)
    target_compile_options(viewkit_test_fast_math PRIVATE -O2 -mfma)
  endif()
endif()
