# The viewer, in a real window. The test exits with 77, and says so, where there can be none.

if(TARGET mote_viewer)
  add_test(NAME viewer COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/window.sh $<TARGET_FILE:mote_cli>)
else()
  add_skipped_test(viewer "this build has no viewer")
endif()

# The GL driver is unloaded with memory in hand, which then cannot be told from a leak by its name.
set_tests_properties(viewer PROPERTIES SKIP_RETURN_CODE 77
  ENVIRONMENT "GALLIVM_PERF=nopt;ASAN_OPTIONS=detect_leaks=0")
