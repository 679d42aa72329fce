find_program(VIEWKIT_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python 3 with NumPy")
add_custom_target(viewkit_tests)

include_directories(.)

# viewkit_add_test(NAME SOURCE): a program of Catch2 tests.
function(viewkit_add_test name source)
  viewkit_add_program(viewkit_${name} tests/${name} ${source})
  target_link_libraries(viewkit_${name} PRIVATE viewkit::catch2)
  # The kernels are in the library, fully optimised; the tests themselves need to compile quickly.
  target_compile_options(viewkit_${name} PRIVATE -O1)
  add_dependencies(viewkit_tests viewkit_${name})
  add_test(NAME ${name} COMMAND viewkit_${name})
endfunction()

# One for each <subject>/test_*.cpp.
file(GLOB sources CONFIGURE_DEPENDS */test_*.cpp)
list(FILTER sources EXCLUDE REGEX "/(mpi|npz)/test_[^/]*$")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  viewkit_add_test(${name} ${source})
endforeach()

# It takes all of a GPU's memory for a moment.
set_tests_properties(test_resources PROPERTIES RUN_SERIAL ON)

# A subject that needs more than that has a script.
file(GLOB scripts CONFIGURE_DEPENDS */tests.cmake)
foreach(script IN LISTS scripts)
  include(${script})
endforeach()

# Without optimisation, ROCm 5 keeps instructions of other GPUs in a reduction, and fails on them.
if(Kokkos_ENABLE_HIP)
  target_compile_options(viewkit_test_compatibility PRIVATE -O1)
endif()
