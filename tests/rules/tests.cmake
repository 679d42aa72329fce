set(ways static_guard hook_in_main)
# On a GPU no kernel can be launched during exit: see docs/rules.md.
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  list(APPEND ways call_at_exit call_in_hook)
endif()
foreach(way IN LISTS ways)
  add_test(NAME test_exit_${way} COMMAND viewkit_test_exit ${way})
endforeach()

target_sources(viewkit_test_instances PRIVATE rules/every_function.cpp rules/environment.cpp)
add_test(NAME test_instances_unknown_set COMMAND viewkit_test_instances [unknown_set])
add_test(NAME test_instances_capital_set COMMAND viewkit_test_instances [capital_set])
set_tests_properties(test_instances_unknown_set PROPERTIES ENVIRONMENT VIEWKIT_INSTRUCTION_SET=sse9)
set_tests_properties(test_instances_capital_set PROPERTIES ENVIRONMENT VIEWKIT_INSTRUCTION_SET=PORTABLE)

if(Kokkos_ENABLE_CUDA)
  target_sources(viewkit_test_instances PRIVATE rules/cuda_graphs.cpp rules/cuda_memory.cpp)
  target_link_options(viewkit_test_instances PRIVATE LINKER:--wrap=cudaGetDevice)  # See cuda_memory.cpp.
endif()

# The library's flags undo --use_fast_math. This needs no GPU.
if(TARGET viewkit_cuda)
  enable_language(CUDA)
  add_library(viewkit_exact_ptx OBJECT rules/exact_arithmetic.cu)
  set_target_properties(viewkit_exact_ptx PROPERTIES
    CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 80-virtual)
  target_compile_options(viewkit_exact_ptx PRIVATE --use_fast_math)
  viewkit_use_exact_arithmetic(viewkit_exact_ptx)
  add_dependencies(viewkit_test_instances viewkit_exact_ptx)
  add_test(NAME exact_ptx COMMAND ${CMAKE_COMMAND} -E cat $<TARGET_OBJECTS:viewkit_exact_ptx>)
  set_tests_properties(exact_ptx PROPERTIES
    PASS_REGULAR_EXPRESSION "div[.]rn[.]f32" FAIL_REGULAR_EXPRESSION "[.](approx|full|ftz)")
endif()

# At link time -ffast-math also makes the processor flush subnormal numbers to zero.
target_compile_options(viewkit_test_fast_math PRIVATE -ffast-math)
set_target_properties(viewkit_test_fast_math PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
target_link_options(viewkit_test_fast_math PRIVATE -ffast-math)

if(Kokkos_ENABLE_CUDA AND NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  target_compile_options(viewkit_test_fast_math PRIVATE --use_fast_math)
elseif(EXISTS /proc/cpuinfo AND NOT CMAKE_CROSSCOMPILING)
  file(STRINGS /proc/cpuinfo has_fma REGEX "^flags.* fma " LIMIT_COUNT 1)
  if(has_fma)
    target_compile_options(viewkit_test_fast_math PRIVATE -O2 -mfma)
  endif()
endif()
