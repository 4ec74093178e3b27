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
include(cmake/embed.cmake)
include(cmake/lanes.cmake)

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)

file(GLOB core_sources CONFIGURE_DEPENDS src/*/*.c)
file(GLOB io_sources CONFIGURE_DEPENDS src/io/*.c)
list(REMOVE_ITEM core_sources ${io_sources})

# libmote: everything that needs only libc.
add_library(mote STATIC)
mote_add_sources(mote ${core_sources})
target_include_directories(mote PUBLIC include PRIVATE src)
target_link_libraries(mote PUBLIC Threads::Threads m)
# The inline maths of the public headers needs this in the host's build too.
target_compile_options(mote PUBLIC -ffp-contract=off)

file(GLOB library_texts CONFIGURE_DEPENDS src/glsl/library/*.glsl)
file(GLOB_RECURSE operator_texts CONFIGURE_DEPENDS ops/*.glsl)
mote_embed(mote source base/embedded.h mote_embedded_library ${library_texts})
mote_embed(mote source base/embedded.h mote_embedded_operators ${operator_texts})

# libmote_io: scenes, point clouds, meshes, images and video.
add_library(mote_io STATIC ${io_sources})
target_include_directories(mote_io PRIVATE src)
target_link_libraries(mote_io PUBLIC mote PRIVATE ZLIB::ZLIB PkgConfig::YAML PkgConfig::ASSIMP)

# The program, which sees only the public headers.
file(GLOB cli_sources CONFIGURE_DEPENDS app/cli/*.c)
file(GLOB template_texts CONFIGURE_DEPENDS examples/*.yaml)
add_executable(mote_cli ${cli_sources})
mote_embed(mote_cli scene_template templates.h scene_templates ${template_texts})
target_include_directories(mote_cli PRIVATE app/cli)
target_link_libraries(mote_cli PRIVATE mote_io)
set_target_properties(mote_cli PROPERTIES OUTPUT_NAME mote)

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
