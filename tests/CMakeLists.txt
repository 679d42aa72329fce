find_program(VIEWKIT_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python 3 with NumPy")
add_custom_target(viewkit_tests)

include_directories(.)

# The kernels are in the library, fully optimised; the tests themselves need to compile quickly.
add_compile_options(-O1)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

# What every test program links, and the headers of other libraries that most of them read. Ours
# are left out, so that a change to one rebuilds only the tests that include it.
add_library(viewkit_test_support OBJECT support/skips.cpp)
target_link_libraries(viewkit_test_support PRIVATE viewkit::viewkit Catch2::Catch2)
viewkit_compile_with_kokkos(viewkit_test_support)
viewkit_precompile_headers(viewkit_test_support PRIVATE
  <Kokkos_Core.hpp> <catch2/catch_template_test_macros.hpp> <catch2/catch_test_macros.hpp>
  <catch2/matchers/catch_matchers_all.hpp> <complex> <filesystem> <fstream> <future> <random>)
if(Kokkos_CXX_COMPILER_ID STREQUAL NVIDIA)
  target_compile_options(viewkit_test_support INTERFACE
    "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/support/no_nvcc_pragmas.hpp")
endif()

add_library(viewkit_test_wide OBJECT support/wide.cpp)
viewkit_compile_without_kokkos(viewkit_test_wide)
target_compile_options(viewkit_test_wide PRIVATE -O2 -fno-sanitize=all)

# viewkit_add_test_program(NAME SOURCE...)
function(viewkit_add_test_program name)
  viewkit_add_program(viewkit_${name} tests/${name} ${ARGN})
  target_link_libraries(viewkit_${name} PRIVATE
    viewkit_test_support viewkit_test_wide Catch2::Catch2)
  viewkit_precompile_headers(viewkit_${name} REUSE_FROM viewkit_test_support)
  add_dependencies(viewkit_tests viewkit_${name})
endfunction()

# viewkit_add_test(NAME SOURCE): a program of Catch2 tests.
function(viewkit_add_test name source)
  viewkit_add_test_program(${name} ${source})
  target_link_libraries(viewkit_${name} PRIVATE viewkit::catch2)
  add_test(NAME ${name} COMMAND viewkit_${name})
endfunction()

# viewkit_add_test_on(INSTRUCTION_SET NAME COMMAND...): on that set's kernels, or skipped.
function(viewkit_add_test_on instruction_set name)
  add_test(NAME ${name}_${instruction_set} COMMAND ${ARGN})
  set_tests_properties(${name}_${instruction_set} PROPERTIES
    ENVIRONMENT VIEWKIT_INSTRUCTION_SET=${instruction_set} SKIP_RETURN_CODE 4)
endfunction()

# viewkit_repeat_on_narrower_sets(TEST [ARGUMENT...]): a test takes the best instruction set that the
# CPU has, and with this also the ones below it.
function(viewkit_repeat_on_narrower_sets test)
  if(NOT Kokkos_ENABLE_CUDA AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    foreach(instruction_set avx2 portable)
      viewkit_add_test_on(${instruction_set} ${test} viewkit_${test} ${ARGN})
    endforeach()
  endif()
endfunction()

# Compiles and links a test with the flags that do most harm to bits.
function(viewkit_use_fast_math target)
  target_compile_options(${target} PRIVATE -O2 -ffast-math -ffp-contract=fast)
  set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  target_link_options(${target} PRIVATE -ffast-math)
  if(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    target_compile_options(${target} PRIVATE --use_fast_math)
  endif()
endfunction()

# Stands for tests that this build cannot have.
function(viewkit_skip_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "SKIP: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION SKIP)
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
