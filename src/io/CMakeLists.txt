file(GLOB sources CONFIGURE_DEPENDS *.cpp)
viewkit_add_objects(viewkit_io ${sources})
