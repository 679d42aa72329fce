target_sources(viewkit_test_in_kernel PRIVATE in_kernel/arrays.cpp in_kernel/static_solves.cpp)

# As if Kokkos had been configured so.
target_compile_definitions(viewkit_test_bounds_check PRIVATE KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK=)
set_target_properties(viewkit_test_bounds_check PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
