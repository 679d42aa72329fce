if(Kokkos_ENABLE_CUDA)
  viewkit_kokkos_cuda_architecture(VIEWKIT_CUDA_ARCHITECTURE)
  if(VIEWKIT_CUDA_ARCHITECTURE GREATER_EQUAL 80)
    set(VIEWKIT_WITH_CUDA_KERNELS ON)
  endif()
endif()
configure_file(config.hpp.in ${PROJECT_BINARY_DIR}/include/viewkit/config.hpp)

# Each of these folders compiles one subject's templates for the common types.
file(GLOB sources CONFIGURE_DEPENDS
  backend/*.cpp copy/*.cpp random/*.cpp reduce/*.cpp vector/*.cpp gemm/batch*.cpp gemm/gem?.cpp
  gemm/reproducible.cpp compare/*.cpp timer/*.cpp)
add_library(viewkit ${sources})
add_library(viewkit::viewkit ALIAS viewkit)
target_include_directories(viewkit PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(viewkit PRIVATE .)
target_compile_features(viewkit PUBLIC cxx_std_17)
target_link_libraries(viewkit PUBLIC Kokkos::kokkos)
viewkit_compile_with_kokkos(viewkit)
viewkit_use_exact_arithmetic(viewkit)
if(Kokkos_ENABLE_CUDA AND CMAKE_CXX_FLAGS MATCHES use_fast_math)
  # Kokkos sends these sources to nvcc, whose wrapper in 3.4 passes on no option that undoes this one.
  string(REGEX REPLACE "--?use_fast_math" "" CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}")
endif()
# nvcc takes twenty seconds over the headers of Kokkos, so several sources share one reading.
set_target_properties(viewkit PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5)
target_sources(viewkit PRIVATE gemm/mixed.cpp solve/batch.cpp)
set_source_files_properties(gemm/mixed.cpp solve/batch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(VIEWKIT_WITH_KOKKOS_KERNELS)
  target_sources(viewkit PRIVATE gemm/kokkos_kernels.cpp)
  set_source_files_properties(gemm/kokkos_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(viewkit PUBLIC Kokkos::kokkoskernels)
endif()

# Adds sources that do not depend on Kokkos to the library. A CUDA Kokkos would send them through
# nvcc with its own flags; this way each can have the compiler and instruction set that it needs.
function(viewkit_add_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  viewkit_compile_without_kokkos(${target})
  viewkit_use_exact_arithmetic(${target})
  target_sources(viewkit PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

add_subdirectory(core)
add_subdirectory(cpu)
add_subdirectory(io)
if(VIEWKIT_WITH_CUDA_KERNELS)
  add_subdirectory(cuda)
  target_sources(viewkit PRIVATE gemm/cuda.cpp solve/cuda.cpp)
endif()
add_subdirectory(catch2)
add_subdirectory(gtest)
if(VIEWKIT_WITH_NPZ)
  add_subdirectory(npz)
endif()

if(VIEWKIT_WITH_MPI)
  add_library(viewkit_mpi INTERFACE)
  add_library(viewkit::mpi ALIAS viewkit_mpi)
  set_target_properties(viewkit_mpi PROPERTIES EXPORT_NAME mpi)
  target_link_libraries(viewkit_mpi INTERFACE viewkit::viewkit MPI::MPI_CXX)
endif()
