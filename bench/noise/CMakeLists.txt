# stb_perlin is several times faster from clang than from GCC, so clang builds it for the race.
find_program(CLANG clang)
find_path(STB_INCLUDE_DIR stb/stb_perlin.h)
if(NOT CLANG OR NOT STB_INCLUDE_DIR)
  message(STATUS "bench_noise needs clang and libstb-dev, and is left out")
  return()
endif()

set(peer ${CMAKE_CURRENT_SOURCE_DIR}/stb_peer.c)
add_custom_command(OUTPUT stb_peer.o
  COMMAND ${CLANG} -O2 -fPIE -isystem ${STB_INCLUDE_DIR} -c ${peer} -o stb_peer.o
  DEPENDS stb_peer.c stb_peer.h)

add_executable(bench_noise noise.c ${CMAKE_CURRENT_BINARY_DIR}/stb_peer.o)
target_link_libraries(bench_noise PRIVATE bench_support)
