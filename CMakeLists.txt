cmake_minimum_required(VERSION 3.18)
project(mote VERSION 0.1.0 LANGUAGES C)

option(MOTE_TESTS "Build the tests" OFF)
option(MOTE_BENCHMARKS "Build the benchmarks" OFF)
option(MOTE_WERROR "Treat warnings as errors" OFF)
set(MOTE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/compiler.cmake)
include(cmake/lanes.cmake)

find_package(Threads REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

file(GLOB core_sources CONFIGURE_DEPENDS src/*/*.c)
file(GLOB io_sources CONFIGURE_DEPENDS src/io/*.c)
list(REMOVE_ITEM core_sources ${io_sources} "")

# libmote: everything that needs only libc.
add_library(mote STATIC)
mote_add_sources(mote ${core_sources})
target_include_directories(mote PUBLIC include PRIVATE src)
target_link_libraries(mote PUBLIC Threads::Threads m)
# The inline maths of the public headers needs this in the host's build too.
target_compile_options(mote PUBLIC -ffp-contract=off)

# libmote_io: scenes, point clouds, images and video.
if(io_sources)
  add_library(mote_io STATIC ${io_sources})
  target_include_directories(mote_io PRIVATE src)
  target_link_libraries(mote_io PUBLIC mote PRIVATE PNG::PNG PkgConfig::YAML)
else()
  add_library(mote_io ALIAS mote)
endif()

file(GLOB example_sources CONFIGURE_DEPENDS examples/*.c)
foreach(source ${example_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE mote_io)
endforeach()

if(MOTE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(MOTE_BENCHMARKS)
  add_subdirectory(bench)
endif()
