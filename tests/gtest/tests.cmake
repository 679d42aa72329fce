if(NOT TARGET viewkit_gtest)
  return()
endif()

viewkit_add_program(viewkit_test_gtest tests/test_gtest gtest/matcher.cpp)
target_link_libraries(viewkit_test_gtest PRIVATE viewkit::gtest)
target_compile_options(viewkit_test_gtest PRIVATE -O0)
add_dependencies(viewkit_tests viewkit_test_gtest)
add_test(NAME test_gtest COMMAND viewkit_test_gtest)
