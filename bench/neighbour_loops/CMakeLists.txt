add_executable(bench_neighbour_loops main.c)
target_compile_definitions(bench_neighbour_loops PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(bench_neighbour_loops PRIVATE bench_support)
