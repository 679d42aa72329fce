if(NOT VIEWKIT_WITH_NPZ)
  viewkit_skip_test(test_npz ".npz files, in a build without libzip")
  return()
endif()

viewkit_add_test(test_npz npz/test_npz.cpp)
target_link_libraries(viewkit_test_npz PRIVATE viewkit::npz)
target_compile_definitions(viewkit_test_npz PRIVATE
  VIEWKIT_PYTHON="${VIEWKIT_PYTHON}"
  VIEWKIT_NUMPY_SCRIPT="${CMAKE_CURRENT_LIST_DIR}/numpy_peer.py")
