target_sources(viewkit_test_batched_dot PRIVATE reduce/trial_sums.cpp)
target_sources(viewkit_test_along PRIVATE reduce/inner_products.cpp reduce/mixed_dot.cpp)
target_sources(viewkit_test_dot PRIVATE reduce/hard_rows.cpp)
target_sources(viewkit_test_minmax PRIVATE reduce/flat_teams.cpp)

viewkit_use_fast_math(viewkit_test_reproducible)

# The same pinned values with other thread counts, and every SIMD kernel that this CPU can run.
foreach(variant IN ITEMS "1;avx512" "3;avx2" "5;portable")
  list(POP_FRONT variant threads set)
  foreach(program IN ITEMS test_reproducible test_dot)
    viewkit_add_test_on(${set} ${program}_${threads}_threads viewkit_${program})
    set_property(TEST ${program}_${threads}_threads_${set} APPEND PROPERTY ENVIRONMENT
                 OMP_NUM_THREADS=${threads} OMP_WAIT_POLICY=passive OMP_PROC_BIND=false)
  endforeach()
endforeach()
