find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
viewkit_add_program(viewkit_bench bin/viewkit-bench ${sources})
target_link_libraries(viewkit_bench PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

if(Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(viewkit_bench PRIVATE CUDA::cublas CUDA::curand)
  target_include_directories(viewkit_bench SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS}/cccl)
endif()
