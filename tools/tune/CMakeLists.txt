# viewkit-tune times the CUDA kernels themselves, and so needs no Kokkos.
enable_language(CUDA)
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
viewkit_add_cuda_program(viewkit_tune bin/viewkit-tune ${sources})
target_link_libraries(viewkit_tune PRIVATE CLI11::CLI11)
