if(TARGET viewkit_driver)
  find_program(VIEWKIT_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python 3 with NumPy")
  add_test(NAME driver_compare
           COMMAND ${VIEWKIT_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/driver_compare.py)
  set_tests_properties(driver_compare PROPERTIES
    ENVIRONMENT "VIEWKIT=$<TARGET_FILE:viewkit_driver>")
endif()
