# `mote view`. It draws with GL too if libmote_gl is built.

mote_optional_part(MOTE_VIEWER sdl2)
pkg_check_modules(SDL REQUIRED IMPORTED_TARGET sdl2)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(mote_viewer OBJECT ${sources})
target_include_directories(mote_viewer PRIVATE ../cli ../../src)
# SDL.h would bring in every x86 intrinsic, which takes longer to parse than the viewer itself.
target_compile_definitions(mote_viewer PRIVATE SDL_MAIN_HANDLED SDL_DISABLE_IMMINTRIN_H)
target_link_libraries(mote_viewer PRIVATE mote_io PkgConfig::SDL)
if(TARGET mote_gl)
  target_compile_definitions(mote_viewer PRIVATE MOTE_HAS_GL)
  target_link_libraries(mote_viewer PRIVATE mote_gl)
endif()

set(MOTE_OSC AUTO CACHE STRING "Let the viewer listen for OSC, with liblo: ON, OFF or AUTO")
if(MOTE_OSC AND UNIX)
  pkg_check_modules(LIBLO QUIET IMPORTED_TARGET liblo)
endif()
if(MOTE_OSC AND LIBLO_FOUND)
  target_compile_definitions(mote_viewer PRIVATE MOTE_HAS_OSC)
  target_link_libraries(mote_viewer PRIVATE PkgConfig::LIBLO)
elseif(MOTE_OSC AND NOT MOTE_OSC STREQUAL "AUTO")
  message(FATAL_ERROR "MOTE_OSC needs pkg-config's liblo, and a POSIX system")
else()
  message(STATUS "MOTE_OSC is left out: it needs pkg-config's liblo")
endif()

target_link_libraries(mote_cli PRIVATE mote_viewer)
target_compile_definitions(mote_cli PRIVATE MOTE_HAS_VIEWER)
