# Each folder here with a CMakeLists.txt builds one benchmark, bench_FOLDER, beside its peers.

add_library(bench_support STATIC support/race.c support/engine.c support/serial.c)
target_include_directories(bench_support PUBLIC . PRIVATE ../src)
target_link_libraries(bench_support PUBLIC mote_io)

set(ISPC_TARGET_8 avx2-i32x8)
set(ISPC_TARGET_16 avx2-i32x16)
set(ISPC_TARGET_512 avx512skx-i32x16)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(cpu_benchmarks)
file(GLOB benchmarks CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(benchmark ${benchmarks})
  get_filename_component(folder ${benchmark} DIRECTORY)
  get_filename_component(name ${folder} NAME)
  add_subdirectory(${folder})
  if(TARGET bench_${name} AND NOT name STREQUAL "gpu")
    add_dependencies(cpu_benchmarks bench_${name})
  endif()
endforeach()
