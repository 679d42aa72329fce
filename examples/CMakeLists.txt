# Every source in this folder is a whole program that the manual shows.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  viewkit_add_program(viewkit_example_${name} examples/${name} ${source})
endforeach()

if(VIEWKIT_WITH_MPI)
  foreach(name IN ITEMS poisson_cg gmres)
    target_link_libraries(viewkit_example_${name} PRIVATE viewkit::mpi)
    target_compile_definitions(viewkit_example_${name} PRIVATE VIEWKIT_EXAMPLE_USES_MPI)
  endforeach()
endif()
