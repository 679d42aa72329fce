# What `cmake --install` and `cpack` deliver: the libraries, the headers, the package for
# find_package(viewkit) and the command.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/viewkit)

# Each library has an export file of its own, so that viewkit::viewkit needs only Kokkos.
foreach(target IN ITEMS viewkit viewkit_catch2 viewkit_gtest viewkit_mpi viewkit_npz)
  if(TARGET ${target})
    install(TARGETS ${target} EXPORT ${target}_targets)
    install(EXPORT ${target}_targets NAMESPACE viewkit:: DESTINATION ${package_folder})
  endif()
endforeach()
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

# Before 1.0, a new minor version may change the compiled interface.
foreach(target IN ITEMS viewkit viewkit_npz)
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES
      VERSION ${PROJECT_VERSION}
      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
      INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endforeach()

if(TARGET viewkit_driver)
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET viewkit_driver APPEND PROPERTY INSTALL_RPATH
               "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_libraries}")
  set_target_properties(viewkit_driver PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS viewkit_driver)
endif()

configure_file(cmake/viewkit-config.cmake.in viewkit-config.cmake @ONLY)
# Source that was written for an earlier release still compiles.
write_basic_package_version_file(viewkit-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/viewkit-config.cmake
              ${PROJECT_BINARY_DIR}/viewkit-config-version.cmake
        DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.](git|deps)(/|$)" "^${PROJECT_SOURCE_DIR}/build/")
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  include(CPack)
endif()
