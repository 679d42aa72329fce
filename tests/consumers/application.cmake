# What every consumer builds: a GEMM in a program, and the same in a shared library.
enable_testing()

# A Kokkos built with COMPILE_AS_CMAKE_LANGUAGE names the language of the sources that include it.
set(language CXX)
if(Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE)
  set(language ${Kokkos_COMPILE_LANGUAGE})
  set(CMAKE_${language}_ARCHITECTURES ${Kokkos_${language}_ARCHITECTURES})
  enable_language(${language})
endif()

add_library(product OBJECT ${CMAKE_CURRENT_LIST_DIR}/product.cpp)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/product.cpp PROPERTIES LANGUAGE ${language})
set_target_properties(product PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(product PUBLIC viewkit::viewkit)

add_executable(program ${CMAKE_CURRENT_LIST_DIR}/main.cpp)
target_link_libraries(program PRIVATE product)
add_test(NAME program COMMAND program)

add_library(shared_product SHARED)
target_link_libraries(shared_product PRIVATE product)
add_executable(shared_library ${CMAKE_CURRENT_LIST_DIR}/main.cpp)
target_link_libraries(shared_library PRIVATE shared_product)
# The Kokkos 5 that ./dev unpacks needs its own loader in any program that loads it.
target_link_options(shared_library PRIVATE $<TARGET_PROPERTY:Kokkos::kokkos,INTERFACE_LINK_OPTIONS>)
add_test(NAME shared_library COMMAND shared_library)

foreach(property IN ITEMS COMPILE_OPTIONS COMPILE_DEFINITIONS LINK_OPTIONS)
  get_target_property(leaked viewkit::viewkit INTERFACE_${property})
  if(leaked)
    message(FATAL_ERROR "viewkit hands on ${property}: ${leaked}")
  endif()
endforeach()
