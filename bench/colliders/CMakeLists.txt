add_executable(bench_colliders main.c)
target_compile_definitions(bench_colliders PRIVATE FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(bench_colliders PRIVATE bench_support)
