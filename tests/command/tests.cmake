# The viewkit command, end to end, on files that NumPy writes and reads.
if(NOT TARGET viewkit_driver)
  viewkit_skip_test(command "the viewkit command, which is not built")
  return()
endif()
add_dependencies(viewkit_tests viewkit_driver)

foreach(name IN ITEMS command_products command_files command_compare command_tables command_bundles)
  add_test(NAME ${name} COMMAND ${VIEWKIT_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/${name}.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "VIEWKIT=$<TARGET_FILE:viewkit_driver>")
endforeach()
