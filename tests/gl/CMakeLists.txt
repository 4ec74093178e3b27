# The tests of libmote_gl, laid out as those of the other areas. Each exits with 77, and says so,
# where there is no OpenGL. ThreadSanitizer cannot see into a driver's threads.
if(NOT TARGET mote_gl OR MOTE_SANITIZE MATCHES thread)
  add_skipped_test(gl "OpenGL is out of reach of this build")
  return()
endif()

pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET epoxy)
file(GLOB programs CONFIGURE_DEPENDS test_*.c)
file(GLOB helpers CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM helpers ${programs})

add_library(test_gl_helpers STATIC ${helpers})
target_link_libraries(test_gl_helpers PUBLIC test_glsl_helpers mote_gl PkgConfig::EPOXY)

if(TARGET wgpu_native)
  target_compile_definitions(test_gl_helpers PUBLIC HAS_WEBGPU)
  target_link_libraries(test_gl_helpers PUBLIC wgpu_native)
endif()

# Most of the time goes into llvmpipe's compiler, which is quicker unoptimised and without a record
# of each allocation. Drivers keep memory to the end; the tests themselves count mote's.
set(environment GALLIVM_PERF=nopt ASAN_OPTIONS=detect_leaks=0:malloc_context_size=0)

foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  string(REGEX REPLACE "^test" gl name ${name})
  add_executable(test_${name} ${program})
  target_link_libraries(test_${name} PRIVATE test_gl_helpers)
  add_test(NAME ${name} COMMAND test_${name})

  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endforeach()
set_tests_properties(gl_examples PROPERTIES COST 200) # the slowest of all starts first
