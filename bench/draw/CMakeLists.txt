pkg_check_modules(EPOXY IMPORTED_TARGET epoxy)
if(NOT EPOXY_FOUND)
  message(WARNING "bench_draw is left out: it needs libepoxy to reach Mesa")
  return()
endif()

add_executable(bench_draw main.c liquid.c llvmpipe.c styles.c)
target_include_directories(bench_draw PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(bench_draw PRIVATE bench_support PkgConfig::EPOXY)
