target_sources(viewkit_test_saves PRIVATE io/loads_into.cpp)
target_sources(viewkit_test_csv PRIVATE io/csv_options.cpp)
target_compile_definitions(viewkit_test_npy PRIVATE
  VIEWKIT_PYTHON="${VIEWKIT_PYTHON}"
  VIEWKIT_NUMPY_SCRIPT="${CMAKE_CURRENT_LIST_DIR}/numpy_peer.py")
if(CMAKE_CROSSCOMPILING)
  target_compile_definitions(viewkit_test_npy PRIVATE VIEWKIT_NUMPY_IS_FOREIGN)
endif()

# The readers need no Kokkos, so this program has its own sanitized copy of them in every build.
file(GLOB readers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/io/*.cpp)
list(FILTER readers EXCLUDE REGEX "/(print|csv_write|npy_rows)[.]cpp$")
add_executable(viewkit_test_mutations io/mutations.cpp ${readers}
               ${PROJECT_SOURCE_DIR}/src/core/fail.cpp)
set_target_properties(viewkit_test_mutations PROPERTIES OUTPUT_NAME test_mutations)
viewkit_compile_without_kokkos(viewkit_test_mutations)
target_include_directories(viewkit_test_mutations PRIVATE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
# nvcc_wrapper would split a list at its comma.
set(sanitizers -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
target_compile_options(viewkit_test_mutations PRIVATE -O0 ${sanitizers})
target_compile_definitions(viewkit_test_mutations PRIVATE _GLIBCXX_ASSERTIONS)
target_link_options(viewkit_test_mutations PRIVATE ${sanitizers})
target_link_libraries(viewkit_test_mutations PRIVATE Catch2::Catch2WithMain)
add_dependencies(viewkit_tests viewkit_test_mutations)
add_test(NAME test_mutations COMMAND viewkit_test_mutations)
if(CMAKE_CROSSCOMPILING_EMULATOR)  # The search for leaks needs ptrace, which qemu-user lacks.
  set_tests_properties(test_mutations PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()
