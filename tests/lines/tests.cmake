if(TARGET viewkit_cuda)
  target_sources(viewkit_test_tridiagonal PRIVATE lines/cuda_tunings.cpp)
  target_include_directories(viewkit_test_tridiagonal PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()
