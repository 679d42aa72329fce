file(GLOB sources CONFIGURE_DEPENDS *.cpp)
viewkit_add_program(viewkit_driver bin/viewkit ${sources})
target_link_libraries(viewkit_driver PRIVATE CLI11::CLI11 PNG::PNG)
if(VIEWKIT_WITH_NPZ)
  target_link_libraries(viewkit_driver PRIVATE viewkit::npz)
endif()
target_include_directories(viewkit_driver PRIVATE ${PROJECT_SOURCE_DIR}/src)  # See any_array.hpp.

# Most of the time that a file here takes to compile goes to the headers of CLI11 and Kokkos. The
# kernels are in the library, so only the sweep's reference has to be fast.
set_target_properties(viewkit_driver PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(sweep.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_compile_options(viewkit_driver PRIVATE $<$<CONFIG:Release>:-O1>)
