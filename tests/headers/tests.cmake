add_test(NAME include_rules COMMAND ${VIEWKIT_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/include_rules.py)
