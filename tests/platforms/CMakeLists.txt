# The programs of scripts/platforms. platform_hashes needs only the core, and so builds anywhere.

add_executable(platform_hashes)
mote_add_sources(platform_hashes hashes.c maths.c tape.c operations.c operations_lanes.c)
target_include_directories(platform_hashes PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(platform_hashes PRIVATE mote)

if(WIN32 AND MOTE_SHARED)
  add_executable(platform_dll ../packaging/host/core.c)
  target_link_libraries(platform_dll PRIVATE mote_shared)
  set_property(TARGET platform_dll PROPERTY RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/shared)
endif()

if(TARGET mote_io)
  add_executable(platform_record record.c tape.c)
  target_include_directories(platform_record PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(platform_record PRIVATE mote_io)
  add_dependencies(platform_record platform_hashes)
endif()
