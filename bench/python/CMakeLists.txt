add_executable(bench_python main.c ../peers/remote.c)
target_compile_definitions(bench_python PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}"
  PACKAGE_FOLDER="${PROJECT_BINARY_DIR}/python")
target_link_libraries(bench_python PRIVATE bench_support)

# Debian's NumPy is for its own Python.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
target_compile_definitions(bench_python PRIVATE PYTHON="${SYSTEM_PYTHON}")
if(MOTE_PYTHON)
  add_dependencies(bench_python mote_python)
endif()
