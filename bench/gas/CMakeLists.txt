add_executable(bench_gas main.c)
target_compile_definitions(bench_gas PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(bench_gas PRIVATE bench_support)
