if(TARGET Catch2::Catch2)
  # Static even in a shared build: the linker takes main from it only if the program has none.
  add_library(viewkit_catch2 STATIC main.cpp)
  add_library(viewkit::catch2 ALIAS viewkit_catch2)
  set_target_properties(viewkit_catch2 PROPERTIES EXPORT_NAME catch2)
  target_link_libraries(viewkit_catch2 PUBLIC viewkit::viewkit Catch2::Catch2)
  viewkit_compile_with_kokkos(viewkit_catch2)
endif()
