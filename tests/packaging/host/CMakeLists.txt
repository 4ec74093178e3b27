# A game's project, which takes mote from a git URL if one is given, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.18)
project(host C CXX)

if(MOTE_URL)
  include(FetchContent)
  FetchContent_Declare(mote GIT_REPOSITORY ${MOTE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(mote)
else()
  find_package(mote 0.1 REQUIRED COMPONENTS io)
endif()

add_executable(core core.c)
target_link_libraries(core PRIVATE mote::mote)

if(TARGET mote::io)
  configure_file(effect.c effect.cpp COPYONLY)
  add_executable(effect_c effect.c)
  add_executable(effect_cpp ${CMAKE_CURRENT_BINARY_DIR}/effect.cpp)
  add_executable(effect_static effect.c)
  target_link_libraries(effect_c PRIVATE mote::io)
  target_link_libraries(effect_cpp PRIVATE mote::io)
  target_link_libraries(effect_static PRIVATE mote::io_static)
endif()
