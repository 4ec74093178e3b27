# The peer gets all that the compiler can do for this very machine.
add_library(bench_cell_list STATIC cell_list.c)
target_link_libraries(bench_cell_list PRIVATE bench_support)
target_compile_options(bench_cell_list PRIVATE -O3 -march=native -ffp-contract=fast)

add_executable(bench_neighbours main.c)
target_link_libraries(bench_neighbours PRIVATE bench_support bench_cell_list)
