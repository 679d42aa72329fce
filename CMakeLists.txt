cmake_minimum_required(VERSION 3.22)
project(viewkit VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Dense kernels and everyday tools for Kokkos Views")

include(GNUInstallDirs)
include(cmake/helpers.cmake)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED)
endif()

option(VIEWKIT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VIEWKIT_BUILD_EXAMPLES "Build the examples and the viewkit command" ${PROJECT_IS_TOP_LEVEL})
option(VIEWKIT_BUILD_BENCH "Build viewkit-bench" ${PROJECT_IS_TOP_LEVEL})
viewkit_optional_package(VIEWKIT_WITH_KOKKOS_KERNELS "Offer GemmPath::kokkos_kernels"
                         KokkosKernels Kokkos::kokkoskernels)
set(MPI_CXX_SKIP_MPICXX ON)
viewkit_optional_package(VIEWKIT_WITH_MPI "Offer viewkit::mpi" MPI MPI::MPI_CXX)

if(NOT TARGET Catch2::Catch2)
  if(VIEWKIT_BUILD_TESTS)
    find_package(Catch2 3 REQUIRED)
  else()
    find_package(Catch2 3 QUIET)
  endif()
endif()

add_subdirectory(src)
if(VIEWKIT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(VIEWKIT_BUILD_BENCH)
  add_subdirectory(examples/bench)
endif()
if(VIEWKIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
