pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
add_executable(bench_files files.c)
target_include_directories(bench_files PRIVATE ../../src)
target_link_libraries(bench_files PRIVATE bench_support PkgConfig::STB)
