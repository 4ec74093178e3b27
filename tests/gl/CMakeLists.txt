# The tests of libmote_gl, laid out as those of the other areas. Each runs as gl_NAME on OpenGL
# and as webgpu_NAME on WebGPU, and exits with 77, saying so, where it has no device. ThreadSanitizer
# cannot see into a driver's threads. The tests need a build with OpenGL.
if(NOT TARGET PkgConfig::mote_gl_packages OR MOTE_SANITIZE MATCHES thread)
  add_skipped_test(gl "OpenGL is out of reach of this build")
  return()
endif()

pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET epoxy)
file(GLOB programs CONFIGURE_DEPENDS test_*.c)
file(GLOB helpers CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM helpers ${programs})
if(NOT TARGET wgpu_native)
  list(FILTER programs EXCLUDE REGEX "/test_webgpu_host.c$")
endif()

add_library(test_gl_helpers STATIC ${helpers})
target_link_libraries(test_gl_helpers PUBLIC test_glsl_helpers mote_gl PkgConfig::EPOXY)

if(TARGET wgpu_native)
  target_compile_definitions(test_gl_helpers PUBLIC HAS_WEBGPU)
  target_link_libraries(test_gl_helpers PUBLIC wgpu_native)
endif()

# Most of the time goes into llvmpipe's compiler, which is quicker unoptimised and without a record
# of each allocation. Drivers keep memory to the end; the tests themselves count mote's.
set(environment GALLIVM_PERF=nopt ASAN_OPTIONS=detect_leaks=0:malloc_context_size=0)

add_custom_target(gpu_tests DEPENDS mote_cli)
set(wgsl_folder ${CMAKE_CURRENT_BINARY_DIR}/wgsl)

set(webgpu_environment MOTE_TEST_WEBGPU=1 MOTE_TEST_WGSL_FOLDER=${wgsl_folder})
set(only_opengl draw_33 draw_host opengl_host)
set(only_webgpu webgpu_host)

# These take no C of mote's on WebGPU that the others do not.
if(MOTE_SANITIZE)
  list(APPEND only_opengl constraints crowd dispatches draw_styles events examples nbody neighbours)
endif()

foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  string(REGEX REPLACE "^test_" "" name ${name})
  add_executable(test_gl_${name} ${program})
  target_link_libraries(test_gl_${name} PRIVATE test_gl_helpers)
  add_dependencies(gpu_tests test_gl_${name})

  if(NOT name IN_LIST only_webgpu)
    add_test(NAME gl_${name} COMMAND test_gl_${name})
    set_tests_properties(gl_${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
  endif()

  if(TARGET wgpu_native AND NOT name IN_LIST only_opengl)
    add_test(NAME webgpu_${name} COMMAND test_gl_${name})
    set_tests_properties(webgpu_${name} PROPERTIES SKIP_RETURN_CODE 77 FIXTURES_REQUIRED wgsl_folder
      ENVIRONMENT "${environment};${webgpu_environment}")
    list(APPEND on_webgpu webgpu_${name})
  endif()
endforeach()

# The slowest of all starts first. It runs its shaders for long enough to repay their optimisation.
list(REMOVE_ITEM environment GALLIVM_PERF=nopt)
set_tests_properties(gl_examples PROPERTIES COST 200 ENVIRONMENT "${environment}")

if(NOT TARGET wgpu_native)
  add_skipped_test(webgpu "this build has no wgpu-native")
  return()
endif()
if(NOT MOTE_SANITIZE)
  set_tests_properties(webgpu_examples PROPERTIES COST 200)
endif()

# Dawn checks the shaders that the tests above save.
add_test(NAME wgsl_folder COMMAND sh -c "rm -rf '${wgsl_folder}' && mkdir '${wgsl_folder}'")
set_tests_properties(wgsl_folder PROPERTIES FIXTURES_SETUP wgsl_folder)

set(dawn ${PROJECT_SOURCE_DIR}/build/dawn)
if(EXISTS ${dawn}/node_modules/webgpu)
  add_test(NAME webgpu_dawn COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/dawn.mjs ${dawn} ${wgsl_folder})
  set_tests_properties(webgpu_dawn PROPERTIES DEPENDS "${on_webgpu}")
else()
  add_skipped_test(webgpu_dawn "Dawn is not installed")
endif()
