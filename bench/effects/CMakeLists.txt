add_executable(bench_effects main.c battle.c by_hand.c)
target_compile_definitions(bench_effects PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(bench_effects PRIVATE bench_support)
