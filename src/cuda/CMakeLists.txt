# These kernels do not depend on Kokkos. They go through CMake's CUDA language, for the
# architecture that Kokkos targets, because wgmma needs a flag that nvcc_wrapper refuses.
set(CMAKE_CUDA_ARCHITECTURES ${VIEWKIT_CUDA_ARCHITECTURE})
enable_language(CUDA)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cu *.cpp)
viewkit_add_objects(viewkit_cuda ${sources})
set_source_files_properties(${sources} PROPERTIES LANGUAGE CUDA)  # For the runtime's headers.
target_compile_features(viewkit_cuda PRIVATE cuda_std_17)
if(VIEWKIT_CUDA_ARCHITECTURE EQUAL 90)
  set_target_properties(viewkit_cuda PROPERTIES CUDA_ARCHITECTURES OFF)
  target_compile_options(viewkit_cuda PRIVATE -gencode=arch=compute_90a,code=sm_90a)
  target_compile_definitions(viewkit_cuda PRIVATE VIEWKIT_WITH_WGMMA)
endif()
