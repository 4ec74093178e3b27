# MOTE_PEERS names the environment in which scripts/bench has installed the peers. Without it, the
# C is still compiled, so that it is checked.
pkg_check_modules(EPOXY IMPORTED_TARGET epoxy)
if(NOT EPOXY_FOUND OR NOT "avx2" IN_LIST MOTE_LANE_SETS)
  return()
endif()

set(mesa ${PROJECT_SOURCE_DIR}/tests/glsl/mesa)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(bench_peers_objects OBJECT ${sources} ${mesa}/mesa.c)
target_include_directories(bench_peers_objects PRIVATE ${PROJECT_SOURCE_DIR}/src ${mesa})
target_compile_definitions(bench_peers_objects PRIVATE
  PROJECT_ROOT="${PROJECT_SOURCE_DIR}" MOTE_PEERS="${MOTE_PEERS}")
target_link_libraries(bench_peers_objects PUBLIC bench_support PkgConfig::EPOXY)
if(NOT MOTE_PEERS)
  return()
endif()

add_executable(bench_peers)
target_link_libraries(bench_peers PRIVATE bench_peers_objects)

set(flags_plain_ --opt=disable-fma)
foreach(kind "" plain_)
  foreach(width 8 16 512)
    add_custom_command(OUTPUT kernels_${kind}${width}.o DEPENDS kernels.ispc
      COMMAND ${MOTE_PEERS}/bin/ispc -O2 --pic --target=${ISPC_TARGET_${width}} ${flags_${kind}}
              -DVARIANT=${kind}${width} ${CMAKE_CURRENT_SOURCE_DIR}/kernels.ispc
              -o kernels_${kind}${width}.o)
    target_sources(bench_peers PRIVATE kernels_${kind}${width}.o)
  endforeach()
endforeach()

# Node looks for packages beside the script.
configure_file(quarks.mjs ${MOTE_PEERS}/quarks/quarks.mjs COPYONLY)
