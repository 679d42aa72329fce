# viewkit_add_solver_tests(SUFFIX [LAUNCHER...])
function(viewkit_add_solver_tests suffix)
  set(name poisson_cg${suffix})
  set(command ${ARGN} $<TARGET_FILE:viewkit_example_poisson_cg>)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${command}" -DSOLUTION=${name}.npy
           -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_poisson.cmake)
  add_test(NAME gmres${suffix}
           COMMAND ${VIEWKIT_PYTHON} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_gmres.py
                   $<TARGET_FILE:viewkit_example_poisson_cg> $<TARGET_FILE:viewkit_example_gmres>
                   ${ARGN} ${CMAKE_CROSSCOMPILING_EMULATOR})
endfunction()

if(VIEWKIT_BUILD_EXAMPLES)
  add_dependencies(viewkit_tests viewkit_example_poisson_cg viewkit_example_gmres)
  if(NOT VIEWKIT_WITH_MPI)
    viewkit_add_solver_tests("")
  endif()
endif()
if(NOT VIEWKIT_WITH_MPI)
  viewkit_skip_test(test_mpi "viewkit::mpi, in a build without MPI")
  return()
endif()

viewkit_add_test_program(test_mpi mpi/test_mpi.cpp mpi/files.cpp)
target_link_libraries(viewkit_test_mpi PRIVATE viewkit::mpi)

# Containers run tests as root and on fewer cores than ranks, which Open MPI refuses by default.
# It also leaves memory allocated at exit, which a sanitizer would report.
set(environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_mpi_yield_when_idle=1 ASAN_OPTIONS=detect_leaks=0
  OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive OMP_PROC_BIND=false)

foreach(ranks RANGE 1 4)
  set(launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS})
  set(names test_mpi_${ranks}_ranks)
  add_test(NAME ${names} COMMAND ${launcher} $<TARGET_FILE:viewkit_test_mpi> ${MPIEXEC_POSTFLAGS})
  if(ranks EQUAL 3)  # Open MPI's other implementation of MPI-IO, which MPICH has too.
    add_test(NAME test_mpi_romio COMMAND ${CMAKE_COMMAND} -E env OMPI_MCA_io=^ompio
             ${launcher} $<TARGET_FILE:viewkit_test_mpi> ${MPIEXEC_POSTFLAGS} "the path*")
    list(APPEND names test_mpi_romio)
  endif()
  if(VIEWKIT_BUILD_EXAMPLES)
    viewkit_add_solver_tests(_${ranks}_ranks ${launcher})
    list(APPEND names poisson_cg_${ranks}_ranks gmres_${ranks}_ranks)
  endif()
  set_tests_properties(${names} PROPERTIES ENVIRONMENT "${environment}" PROCESSORS ${ranks} TIMEOUT 120)
endforeach()
