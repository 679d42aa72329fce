# Runs COMMAND, which ends in poisson_cg, and holds what it prints and saves against pinned values.
file(REMOVE ${SOLUTION})
execute_process(COMMAND ${COMMAND} 10 ${SOLUTION} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)

string(REGEX MATCHALL "iteration [^\n]*" history "${output}")
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/poisson_history.txt expected)
if(NOT history STREQUAL expected)
  message(FATAL_ERROR "The residuals are not those of poisson_history.txt:\n${output}")
endif()

file(SHA256 ${SOLUTION} hash)
if(NOT hash STREQUAL "db5a5ffbed40af1619e18651b60ae89110ea3fa5cb12518a518b292bfa77b172")
  message(FATAL_ERROR "${SOLUTION} is not the pinned solution")
endif()
