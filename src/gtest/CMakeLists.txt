if(TARGET GTest::gmock)
  # Static even in a shared build: the linker takes main from it only if the program has none.
  add_library(viewkit_gtest STATIC main.cpp)
  add_library(viewkit::gtest ALIAS viewkit_gtest)
  set_target_properties(viewkit_gtest PROPERTIES EXPORT_NAME gtest)
  target_link_libraries(viewkit_gtest PUBLIC viewkit::viewkit GTest::gmock)
  viewkit_compile_with_kokkos(viewkit_gtest)
endif()
