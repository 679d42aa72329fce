# Every source in this folder is a whole program that the manual shows.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  viewkit_add_program(viewkit_example_${name} examples/${name} ${source})
endforeach()

add_subdirectory(driver)
