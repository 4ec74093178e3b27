# The test that runs shaders on Mesa too. ThreadSanitizer cannot see into Mesa's threads.
pkg_check_modules(EPOXY IMPORTED_TARGET epoxy)
if(NOT EPOXY_FOUND OR MOTE_SANITIZE MATCHES thread)
  add_skipped_test(glsl_mesa "Mesa is out of reach of this build")
else()
  add_executable(test_glsl_mesa test_mesa.c mesa.c)
  target_link_libraries(test_glsl_mesa PRIVATE test_glsl_helpers PkgConfig::EPOXY)
  add_test(NAME glsl_mesa COMMAND test_glsl_mesa)
endif()

# Mesa keeps memory until the process ends. The test itself counts mote's allocations.
set_tests_properties(glsl_mesa PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
