# A project of its own, which finds an installed mote, and SDL2.
cmake_minimum_required(VERSION 3.18)
project(horde C)

if(NOT TARGET mote)
  find_package(mote REQUIRED)
endif()
find_package(SDL2 2.0.18 REQUIRED)

add_executable(horde main.c draw.c effects.c game.c)
target_link_libraries(horde PRIVATE mote::io SDL2::SDL2)
