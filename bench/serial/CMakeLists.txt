add_executable(bench_serial main.c)
target_compile_definitions(bench_serial PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(bench_serial PRIVATE bench_support)
