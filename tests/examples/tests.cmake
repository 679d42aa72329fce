# The manual's programs run to the end, and those that check their own result pass.
if(NOT VIEWKIT_BUILD_EXAMPLES)
  viewkit_skip_test(examples "the examples, which are not built")
  return()
endif()

file(GLOB programs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cpp)
list(FILTER programs EXCLUDE REGEX "/(poisson_cg|gmres)[.]cpp$")  # See mpi/tests.cmake.
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  add_dependencies(viewkit_tests viewkit_example_${name})
  add_test(NAME example_${name} COMMAND viewkit_example_${name})
endforeach()
