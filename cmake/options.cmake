# What to build. By itself mote builds all that it can; inside another project, only the core.

include(CMakeDependentOption)

set(alone OFF)
set(if_found OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(alone ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
endif()

# A cross build seldom has the libraries that all but the core need.
set(whole OFF)
if(alone AND NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
  set(whole ON)
  set(if_found AUTO)
endif()

option(MOTE_IO "Build libmote_io: scenes, meshes, images and video" ${whole})
set(MOTE_GL ${if_found} CACHE STRING "Build libmote_gl: ON, OFF, or AUTO if its packages are there")
set(MOTE_VIEWER ${if_found} CACHE STRING "Build `mote view`: ON, OFF or AUTO")
cmake_dependent_option(MOTE_PROGRAM "Build the mote program" ${whole} MOTE_IO OFF)
cmake_dependent_option(MOTE_EXAMPLES "Build the examples in C" ${whole} MOTE_IO OFF)

set(shared OFF)
get_property(has_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if((alone OR BUILD_SHARED_LIBS) AND has_shared AND NOT MOTE_SANITIZE)
  set(shared ON)
endif()
option(MOTE_SHARED "Link shared libraries as well as static ones" ${shared})
option(MOTE_INSTALL "Add mote to what is installed" ${alone})

option(MOTE_WEB "Build the npm package's WebAssembly, as scripts/build-web does" OFF)
option(MOTE_TESTS "Build the tests" OFF)
option(MOTE_PLATFORM_TESTS "Build what scripts/platforms runs, which needs only the core" OFF)
option(MOTE_BENCHMARKS "Build the benchmarks" OFF)
cmake_dependent_option(MOTE_PYTHON "Lay out the Python package, which scripts/dist packs" OFF
  "MOTE_IO;NOT MOTE_SANITIZE" OFF)
option(MOTE_WERROR "Treat warnings as errors" OFF)
set(MOTE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if((MOTE_TESTS OR MOTE_BENCHMARKS) AND NOT (MOTE_PROGRAM AND MOTE_EXAMPLES))
  message(FATAL_ERROR "The tests and benchmarks need MOTE_IO, MOTE_PROGRAM and MOTE_EXAMPLES")
endif()
if(MOTE_IO OR MOTE_GL)
  find_package(PkgConfig REQUIRED)
endif()

# Draco and OpenEXR are C++. Without a compiler for it, they are left out.
if(MOTE_IO)
  include(CheckLanguage)
  check_language(CXX)
  if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
  endif()
endif()

# Starts the file of an optional part. If one of these pkg-config packages is missing, it leaves
# that file when the option is AUTO, and fails when it is ON.
#
#     mote_optional_part(MOTE_VIEWER sdl2)
macro(mote_optional_part option)
  pkg_check_modules(${option}_PACKAGES QUIET ${ARGN})
  if(NOT ${option}_PACKAGES_FOUND)
    string(JOIN ", " wanted ${ARGN})
    if(NOT ${option} STREQUAL "AUTO")
      message(FATAL_ERROR "${option} needs these pkg-config packages: ${wanted}")
    endif()
    message(STATUS "${option} is left out: it needs ${wanted}")
    return()
  endif()
endmacro()
