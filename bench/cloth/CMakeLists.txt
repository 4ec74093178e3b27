add_executable(bench_cloth main.c plain_xpbd.c)
target_compile_definitions(bench_cloth PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(bench_cloth PRIVATE bench_support)

# The peer gets all that the compiler can do for this very machine.
set_source_files_properties(plain_xpbd.c PROPERTIES
  COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")
