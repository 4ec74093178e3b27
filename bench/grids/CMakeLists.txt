add_executable(bench_grids main.c plain_slime.c)
target_compile_definitions(bench_grids PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(bench_grids PRIVATE bench_support)

find_program(ISPC_PROGRAM ispc HINTS ${MOTE_PEERS}/bin)
if(ISPC_PROGRAM AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  foreach(width 8 16)
    add_custom_command(OUTPUT gray_scott_${width}.o DEPENDS gray_scott.ispc
      COMMAND ${ISPC_PROGRAM} -O2 --pic --target=${ISPC_TARGET_${width}} -DNAME=ispc_gray_scott_${width}
              ${CMAKE_CURRENT_SOURCE_DIR}/gray_scott.ispc -o gray_scott_${width}.o)
    target_sources(bench_grids PRIVATE gray_scott_${width}.o)
  endforeach()
  target_compile_definitions(bench_grids PRIVATE HAS_ISPC)
endif()
