file(GLOB sources CONFIGURE_DEPENDS *.cpp cliffs/*.cpp)
viewkit_add_program(viewkit_bench bin/viewkit-bench ${sources})
target_link_libraries(viewkit_bench PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_target_properties(viewkit_bench PROPERTIES UNITY_BUILD OFF)  # The suites use the same names.
viewkit_precompile_headers(viewkit_bench PRIVATE <Kokkos_Core.hpp>)

set(VIEWKIT_BENCH_SIDES 3 CACHE STRING "The static sides of calls inside a kernel, such as 2,3,6,12")
set_source_files_properties(static_sizes.cpp every_call.cpp PROPERTIES
  COMPILE_DEFINITIONS VIEWKIT_BENCH_SIDES=${VIEWKIT_BENCH_SIDES}
  # GCC does not see that Kokkos Kernels clears an output before it adds to it.
  COMPILE_OPTIONS $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>)

if(VIEWKIT_WITH_NPZ)
  target_link_libraries(viewkit_bench PRIVATE viewkit::npz)
endif()

if(VIEWKIT_WITH_MPI)
  viewkit_add_program(viewkit_bench_mpi bin/viewkit-bench-mpi mpi/main.cpp mpi/files.cpp
                      mpi/reductions.cpp)
  target_link_libraries(viewkit_bench_mpi PRIVATE viewkit::mpi)
endif()

if(Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(viewkit_bench PRIVATE CUDA::cublas CUDA::curand CUDA::cusolver CUDA::cusparse)
  target_include_directories(viewkit_bench SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS}/cccl)
endif()

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND AND NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  pkg_check_modules(XSMM QUIET libxsmm<2)
endif()
if(XSMM_FOUND)
  target_link_libraries(viewkit_bench PRIVATE ${XSMM_LINK_LIBRARIES} xsmmnoblas)
  target_include_directories(viewkit_bench SYSTEM PRIVATE ${XSMM_INCLUDE_DIRS})
  target_compile_definitions(viewkit_bench PRIVATE VIEWKIT_BENCH_WITH_LIBXSMM)
endif()
