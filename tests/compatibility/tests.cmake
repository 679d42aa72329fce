# What programs and files of release 0.1 rely on. Nothing in 0.1/ is ever edited: where it fails,
# mend the library. This script only says how it is built.
set(release ${CMAKE_CURRENT_LIST_DIR}/0.1)
include(${release}/targets.cmake)

file(GLOB sources CONFIGURE_DEPENDS ${release}/*.cpp)
viewkit_add_program(viewkit_test_compatibility tests/test_compatibility ${sources})
target_link_libraries(viewkit_test_compatibility PRIVATE viewkit::catch2)
target_compile_definitions(viewkit_test_compatibility PRIVATE VIEWKIT_SAVED_FILES="${release}/files")
# Without optimisation, ROCm 5 keeps instructions of other GPUs in a reduction, and fails on them.
if(NOT Kokkos_ENABLE_HIP)
  target_compile_options(viewkit_test_compatibility PRIVATE -O0)
endif()
# headers.cpp must be the first to include each header, which a precompiled one would prevent too.
set_target_properties(viewkit_test_compatibility PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 DISABLE_PRECOMPILE_HEADERS ON)
set_source_files_properties(${release}/headers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(viewkit_tests viewkit_test_compatibility)
add_test(NAME compatibility COMMAND viewkit_test_compatibility)

# A rename across the repository would otherwise take the test along with the library.
add_test(NAME compatibility_unedited WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}
         COMMAND sha256sum --check --quiet --strict 0.1.sha256)

if(VIEWKIT_WITH_MPI)
  target_link_libraries(viewkit_test_compatibility PRIVATE viewkit::mpi)
  target_compile_definitions(viewkit_test_compatibility PRIVATE VIEWKIT_COMPATIBILITY_WITH_MPI)
  add_test(NAME compatibility_mpi
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS}
                   $<TARGET_FILE:viewkit_test_compatibility> ${MPIEXEC_POSTFLAGS} [mpi])
  # It starts as the other tests on two ranks do, whose script is read after this one.
  function(viewkit_start_compatibility_like_other_ranks)
    foreach(property IN ITEMS ENVIRONMENT PROCESSORS TIMEOUT)
      get_test_property(test_mpi_2_ranks ${property} value)
      set_tests_properties(compatibility_mpi PROPERTIES ${property} "${value}")
    endforeach()
  endfunction()
  cmake_language(DEFER CALL viewkit_start_compatibility_like_other_ranks)
endif()
