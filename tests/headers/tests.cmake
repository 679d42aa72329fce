add_test(NAME include_rules COMMAND ${VIEWKIT_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/include_rules.py)

if(NOT VIEWKIT_TEST_COMPILATION)
  return()
endif()

# Each public header in a source of its own, where no other can lend it an include.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
     ${PROJECT_SOURCE_DIR}/include/viewkit/*.hpp)
add_library(viewkit_headers OBJECT)
if(VIEWKIT_WITH_MPI)
  target_link_libraries(viewkit_headers PRIVATE viewkit::mpi)
else()
  list(REMOVE_ITEM headers viewkit/mpi.hpp)
endif()
if(TARGET viewkit_gtest)
  target_link_libraries(viewkit_headers PRIVATE viewkit::gtest)
else()
  list(REMOVE_ITEM headers viewkit/gtest.hpp)
endif()
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT headers/${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(viewkit_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/headers/${header}.cpp)
endforeach()
target_link_libraries(viewkit_headers PRIVATE viewkit::catch2)
target_compile_options(viewkit_headers PRIVATE -O0)
viewkit_compile_with_kokkos(viewkit_headers)
set_target_properties(viewkit_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # For clang-tidy.
add_dependencies(viewkit_tests viewkit_headers)
