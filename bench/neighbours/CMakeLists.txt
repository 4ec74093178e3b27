add_executable(bench_neighbours main.c cell_list.c)
target_link_libraries(bench_neighbours PRIVATE bench_support)

# The peer gets all that the compiler can do for this very machine.
set_source_files_properties(cell_list.c PROPERTIES
  COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")
