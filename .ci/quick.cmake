# For the builds after the first, which check other things than what the optimiser makes of the code.
# .ci/run has viewkit's project() include this.

# An object for each type only serves the size of programs.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)

function(viewkit_optimise_less)
  # Sources without Kokkos keep the flags of the first build, so that ccache has their objects.
  if(NOT Kokkos_ENABLE_CUDA)  # That one is not run.
    target_compile_options(viewkit PRIVATE -O1)
    # Forced inlining takes most of the time of these two. The macro turns the attribute into a
    # harmless one. The SIMD kernels keep it, as their instructions must not reach shared code.
    foreach(target IN ITEMS viewkit viewkit_bench)
      if(TARGET ${target})
        target_compile_definitions(${target} PRIVATE always_inline=unused)
      endif()
    endforeach()
  endif()

  # Nothing changes during these builds, so the library's own headers can be precompiled too.
  viewkit_precompile_headers(viewkit_test_support PRIVATE <viewkit/viewkit.hpp>)

  # These would take longer to run without optimisation than they take to compile with it.
  set(busy viewkit_test_arithmetic viewkit_test_gemm viewkit_test_gemm_cpu viewkit_test_solve)
  set_target_properties(${busy} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  foreach(folder IN ITEMS benchmarks examples src/command tests)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    list(REMOVE_ITEM targets viewkit_tests ${busy})
    foreach(target IN LISTS targets)
      get_target_property(options ${target} COMPILE_OPTIONS)
      if(NOT options MATCHES "fast-math|-O[02]")  # These have a reason for their level.
        list(REMOVE_ITEM options -O1 options-NOTFOUND)
        set_property(TARGET ${target} PROPERTY COMPILE_OPTIONS ${options} -O0)
      endif()
    endforeach()
  endforeach()
endfunction()
cmake_language(DEFER CALL viewkit_optimise_less)
