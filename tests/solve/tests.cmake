target_sources(viewkit_test_solve PRIVATE solve/batch_indices.cpp solve/edges.cpp
  solve/factorisations.cpp solve/numpy.cpp)
target_compile_definitions(viewkit_test_solve PRIVATE
  VIEWKIT_PYTHON="${VIEWKIT_PYTHON}"
  VIEWKIT_NUMPY_SCRIPT="${CMAKE_CURRENT_LIST_DIR}/numpy_systems.py")
if(TARGET viewkit_cuda)
  target_sources(viewkit_test_solve PRIVATE solve/cuda_plans.cpp)
  target_include_directories(viewkit_test_solve PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()

viewkit_repeat_on_narrower_sets(test_solve "[paths]~*ComplexDouble*")
