find_package(CLI11 2 REQUIRED)
find_package(PNG 1.6.22 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
viewkit_add_program(viewkit_driver bin/viewkit ${sources})
target_link_libraries(viewkit_driver PRIVATE CLI11::CLI11 PNG::PNG)
target_include_directories(viewkit_driver PRIVATE ${PROJECT_SOURCE_DIR}/src)  # See any_array.hpp.

# The kernels are in the library. Of the files here, only the sweep's reference has to be fast.
list(FILTER sources EXCLUDE REGEX "/sweep[.]cpp$")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O1)
