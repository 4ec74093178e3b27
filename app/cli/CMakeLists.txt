# The program. Of the libraries it sees the public headers, and the operating system's layer.

find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(mote_cli ${sources})
target_include_directories(mote_cli PRIVATE . ../../src)
target_link_libraries(mote_cli PRIVATE mote_io Threads::Threads)
set_target_properties(mote_cli PROPERTIES
  OUTPUT_NAME mote RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.yaml)
mote_embed(mote_cli scene_template templates.h scene_templates ${templates})
mote_embed(mote_cli scene_template templates.h scene_schema ${CMAKE_CURRENT_SOURCE_DIR}/schema.json)

if(TARGET mote_gl)
  target_link_libraries(mote_cli PRIVATE mote_gl)
  target_compile_definitions(mote_cli PRIVATE MOTE_HAS_GL)
endif()
