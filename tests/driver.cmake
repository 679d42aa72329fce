# The viewkit command, end to end, on files that NumPy writes and reads.
if(NOT TARGET viewkit_driver)
  return()
endif()
add_dependencies(viewkit_tests viewkit_driver)

find_program(VIEWKIT_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python 3 with NumPy")
add_test(NAME driver COMMAND ${VIEWKIT_PYTHON} ${CMAKE_CURRENT_LIST_DIR}/driver_products.py)
set_tests_properties(driver PROPERTIES ENVIRONMENT "VIEWKIT=$<TARGET_FILE:viewkit_driver>")
