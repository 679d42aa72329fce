# The size is a promise for the static library as a release builds it, an object for each type.
if(CMAKE_UNITY_BUILD OR BUILD_SHARED_LIBS OR NOT CMAKE_BUILD_TYPE STREQUAL Release)
  return()
endif()

viewkit_add_program(viewkit_small_program tests/small_program size/program.cpp)
add_dependencies(viewkit_tests viewkit_small_program)
add_test(NAME small_program COMMAND viewkit_small_program)
add_test(NAME small_program_size
         COMMAND ${VIEWKIT_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/check.py
                 $<TARGET_FILE:viewkit_small_program> ${CMAKE_NM} ${CMAKE_STRIP})
