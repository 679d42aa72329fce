# A project that uses an installed viewkit. Copy this folder, and see docs/tutorial.md.
cmake_minimum_required(VERSION 3.22)
project(fit LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)  # Kokkos asks for this.

find_package(viewkit REQUIRED)  # Also finds the Kokkos that viewkit was built with.

add_executable(fit fit.cpp)
target_link_libraries(fit PRIVATE viewkit::viewkit)

# Only for a Kokkos that was built with this option.
if(Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE)
  set(CMAKE_${Kokkos_COMPILE_LANGUAGE}_ARCHITECTURES ${Kokkos_${Kokkos_COMPILE_LANGUAGE}_ARCHITECTURES})
  enable_language(${Kokkos_COMPILE_LANGUAGE})
  set_source_files_properties(fit.cpp PROPERTIES LANGUAGE ${Kokkos_COMPILE_LANGUAGE})
endif()
