if(NOT TARGET mote_gl)
  message(WARNING "bench_gpu is left out: it needs libmote_gl")
  return()
endif()

add_executable(bench_gpu main.c blocks.c)
target_include_directories(bench_gpu PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(bench_gpu PRIVATE bench_support mote_gl)
