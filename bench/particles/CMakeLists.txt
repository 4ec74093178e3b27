# The hand-written peer is AVX2, so this one is for x86-64 alone.
if("avx2" IN_LIST MOTE_LANE_SETS)
  add_executable(bench_particles main.c plain_orbit.c plain_swarm.c by_hand.c)
  set_source_files_properties(by_hand.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
  target_compile_definitions(bench_particles PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
  target_link_libraries(bench_particles PRIVATE bench_support)
endif()
