# Each NAME.c here is the program example_NAME.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE mote_io)
endforeach()

find_package(SDL2 2.0.18 QUIET)
if(SDL2_FOUND AND MOTE_VIEWER)
  add_subdirectory(game)
endif()
