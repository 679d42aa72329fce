file(GLOB sources CONFIGURE_DEPENDS *.cpp)
viewkit_add_objects(viewkit_io ${sources})
target_compile_options(viewkit_io PRIVATE -fno-fast-math)
