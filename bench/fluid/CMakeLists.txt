add_executable(bench_fluid main.c)
target_link_libraries(bench_fluid PRIVATE bench_support bench_cell_list)
target_compile_definitions(bench_fluid PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
