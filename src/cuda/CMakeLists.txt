# These kernels do not depend on Kokkos. They go through CMake's CUDA language, for the
# architecture that Kokkos targets, because wgmma needs a flag that nvcc_wrapper refuses.
set(CMAKE_CUDA_ARCHITECTURES ${VIEWKIT_CUDA_ARCHITECTURE})
enable_language(CUDA)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cu *.cpp)
set_source_files_properties(${sources} PROPERTIES LANGUAGE CUDA)  # For the runtime's headers.
file(GLOB tensor_kernels CONFIGURE_DEPENDS tensor/*.cu)
list(REMOVE_ITEM sources ${tensor_kernels})
viewkit_add_objects(viewkit_cuda ${sources})
viewkit_add_objects(viewkit_cuda_tensor ${tensor_kernels})
foreach(target viewkit_cuda viewkit_cuda_tensor)
  target_compile_features(${target} PRIVATE cuda_std_17)
endforeach()

# Each kernel has PTX beside its machine code, for later GPUs. Code for sm_90a runs on no other, so
# its PTX is that of plain sm_90.
if(VIEWKIT_CUDA_ARCHITECTURE EQUAL 90)
  set_target_properties(viewkit_cuda_tensor PROPERTIES CUDA_ARCHITECTURES OFF)
  target_compile_options(viewkit_cuda_tensor PRIVATE
    -gencode=arch=compute_90a,code=sm_90a -gencode=arch=compute_90,code=compute_90)
endif()
