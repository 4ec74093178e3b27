# ISPC and REBOUND are both on conda-forge. MOTE_PEERS names the environment that holds them.
add_executable(bench_nbody main.c rebound.c)
target_link_libraries(bench_nbody PRIVATE bench_support)

find_program(ISPC_PROGRAM ispc HINTS ${MOTE_PEERS}/bin)
if(ISPC_PROGRAM AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  foreach(width 8 16)
    add_custom_command(OUTPUT direct_${width}.o DEPENDS direct.ispc
      COMMAND ${ISPC_PROGRAM} -O2 --pic --target=${ISPC_TARGET_${width}} -DNAME=ispc_direct_${width}
              ${CMAKE_CURRENT_SOURCE_DIR}/direct.ispc -o direct_${width}.o)
    target_sources(bench_nbody PRIVATE direct_${width}.o)
  endforeach()
  target_compile_definitions(bench_nbody PRIVATE HAS_ISPC)
endif()

# REBOUND's Python package holds its plain C library, and that library's headers.
if(MOTE_PEERS)
  file(GLOB rebound_library ${MOTE_PEERS}/lib/python3.??/site-packages/librebound*.so)
endif()
if(rebound_library)
  get_filename_component(packages ${rebound_library} DIRECTORY)
  target_include_directories(bench_nbody SYSTEM PRIVATE ${packages}/src)
  target_link_libraries(bench_nbody PRIVATE ${rebound_library})
  target_compile_definitions(bench_nbody PRIVATE HAS_REBOUND)
endif()
