# Other projects that use viewkit. They compile a good deal: `ctest -LE packaging` leaves them out.
if(NOT PROJECT_IS_TOP_LEVEL OR NOT VIEWKIT_INSTALL)
  return()
endif()

set(components catch2)
foreach(name IN ITEMS gtest mpi npz)
  if(TARGET viewkit_${name})
    list(APPEND components ${name})
  endif()
endforeach()
set(command)
if(TARGET viewkit_driver)
  set(command ${CMAKE_INSTALL_BINDIR}/viewkit)
endif()
file(CONFIGURE OUTPUT consumers.json CONTENT [[{
  "cmake": "@CMAKE_COMMAND@",
  "generator": "@CMAKE_GENERATOR@",
  "compiler": "@CMAKE_CXX_COMPILER@",
  "toolchain": "@CMAKE_TOOLCHAIN_FILE@",
  "emulator": "@CMAKE_CROSSCOMPILING_EMULATOR@",
  "flags": "@CMAKE_CXX_FLAGS@",
  "build": "@PROJECT_BINARY_DIR@",
  "kokkos": "@Kokkos_DIR@",
  "backends": "@Kokkos_DEVICES@",
  "components": "@components@",
  "command": "@command@"
}]] @ONLY ESCAPE_QUOTES)

foreach(name IN ITEMS moved_prefix archive starter other_kokkos too_old
                     without_the_libraries_of_the_programs fetch_content)
  add_test(NAME consumer_${name}
           COMMAND ${VIEWKIT_PYTHON} ${CMAKE_CURRENT_LIST_DIR}/run.py
                   ${CMAKE_CURRENT_BINARY_DIR}/consumers.json Consumer.test_${name})
  set_tests_properties(consumer_${name} PROPERTIES LABELS packaging RUN_SERIAL ON)
endforeach()
