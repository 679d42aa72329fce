if(NOT VIEWKIT_TEST_COMPILATION)
  return()
endif()

# The script compiles each call as this target is compiled, with its precompiled header.
add_library(viewkit_wrong_calls OBJECT wrong_calls/call.cpp)
target_link_libraries(viewkit_wrong_calls PRIVATE viewkit::viewkit)
target_precompile_headers(viewkit_wrong_calls PRIVATE <viewkit/viewkit.hpp> <Kokkos_DualView.hpp>)
target_compile_options(viewkit_wrong_calls PRIVATE -O0)
add_dependencies(viewkit_tests viewkit_wrong_calls)
add_test(NAME wrong_calls COMMAND ${VIEWKIT_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/first_errors.py
                                  ${CMAKE_BINARY_DIR}/compile_commands.json)
