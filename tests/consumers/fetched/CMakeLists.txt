cmake_minimum_required(VERSION 3.22)
project(fetched LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

# The parent brings Kokkos, and viewkit must not look for another.
find_package(Kokkos REQUIRED)
set(CMAKE_DISABLE_FIND_PACKAGE_Kokkos ON)

include(FetchContent)
FetchContent_Declare(viewkit GIT_REPOSITORY ${URL} GIT_TAG main)
set(CMAKE_UNITY_BUILD ON)  # A quicker build, and a larger program.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)
FetchContent_MakeAvailable(viewkit)
unset(CMAKE_UNITY_BUILD)
include(../application.cmake)

function(require_only_libraries folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(NOT target MATCHES "^viewkit" OR NOT type MATCHES "_LIBRARY$")
      message(FATAL_ERROR "viewkit adds the ${type} ${target} to its parent")
    endif()
  endforeach()
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    require_only_libraries(${subfolder})
  endforeach()
endfunction()
require_only_libraries(${viewkit_SOURCE_DIR})

foreach(variable IN ITEMS CMAKE_POSITION_INDEPENDENT_CODE CMAKE_BUILD_TYPE BUILD_TESTING
                          BUILD_SHARED_LIBS CPACK_GENERATOR)
  if(${variable})
    message(FATAL_ERROR "viewkit sets ${variable} in its parent")
  endif()
endforeach()
