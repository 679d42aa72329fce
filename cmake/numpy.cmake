# Sets VIEWKIT_PYTHON to a Python that has NumPy, for the file tests and the benchmark. The first
# on the PATH often is not the one that the system's packages are for.
if(NOT VIEWKIT_PYTHON)
  foreach(python python3 /usr/bin/python3)
    execute_process(COMMAND ${python} -c "import numpy, sys; print(sys.executable, end='')"
                    OUTPUT_VARIABLE executable ERROR_QUIET)
    if(executable)
      set(VIEWKIT_PYTHON ${executable} CACHE FILEPATH "A Python that has NumPy" FORCE)
      break()
    endif()
  endforeach()
endif()
if(NOT VIEWKIT_PYTHON)
  message(FATAL_ERROR "The tests and the benchmark need NumPy: install it, or set VIEWKIT_PYTHON")
endif()
