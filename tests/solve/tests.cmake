target_sources(viewkit_test_solve PRIVATE solve/batch_indices.cpp solve/edges.cpp
  solve/factorisations.cpp solve/numpy.cpp)
target_compile_definitions(viewkit_test_solve PRIVATE
  VIEWKIT_PYTHON="${VIEWKIT_PYTHON}"
  VIEWKIT_NUMPY_SCRIPT="${CMAKE_CURRENT_LIST_DIR}/numpy_systems.py")
if(TARGET viewkit_cuda)
  target_sources(viewkit_test_solve PRIVATE solve/cuda_plans.cpp)
  target_include_directories(viewkit_test_solve PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()

# The test takes the best instruction set that the CPU has, and here the ones below it.
if(NOT Kokkos_ENABLE_CUDA AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  foreach(instruction_set avx2 portable)
    viewkit_add_test_on(${instruction_set} test_solve viewkit_test_solve "[paths]~*ComplexDouble*")
  endforeach()
endif()
