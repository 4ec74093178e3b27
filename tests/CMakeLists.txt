# Each tests/AREA/test_NAME.c is a program of its own, and the CTest test AREA_NAME. The other
# C files of its folder, and those of support/, are linked into it.

pkg_check_modules(PNG_PEERS REQUIRED IMPORTED_TARGET spng zlib)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../src)
target_link_libraries(test_support PUBLIC mote_io PkgConfig::CMOCKA PkgConfig::PNG_PEERS)
string(COMPARE EQUAL "${MOTE_SANITIZE}" thread looks_for_races)
set(MOTE_TEST_ROOT ${PROJECT_SOURCE_DIR} CACHE STRING "Where test programs find the project's files")
target_compile_definitions(test_support PUBLIC PROJECT_ROOT="${MOTE_TEST_ROOT}"
  LOOKS_FOR_RACES=${looks_for_races})

# scripts/races runs all of these programs and areas under ThreadSanitizer. Of any other, it runs the
# tests with "threads" in their names: see thread_guard.c.
set(threaded base_parallel collide_same_bits crowd_flow crowd_same_bits faults_threads io
  native_bake native_kernels solvers_neighbours solvers_same_bits)
add_custom_target(threaded_tests DEPENDS mote_cli example_embed)
add_library(thread_guard OBJECT thread_guard.c)
target_link_libraries(thread_guard PRIVATE test_support INTERFACE -Wl,--wrap=pthread_create)

if(MOTE_SANITIZE MATCHES address)
  target_sources(mote_cli PRIVATE started_threads.c)
  target_link_options(mote_cli PRIVATE LINKER:--wrap=pthread_create)
endif()

# Parsing this header is most of the work of compiling a small file of lanes.
if(TARGET mote_avx2)
  target_precompile_headers(mote_avx2 PRIVATE <immintrin.h>)
endif()

# Stands in for a test that this build cannot have.
function(add_skipped_test name reason)
  add_test(NAME ${name} COMMAND sh -c "echo 'skipped: ${reason}'; exit 77")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
list(TRANSFORM areas REPLACE "/.*" "")
list(REMOVE_DUPLICATES areas)
list(REMOVE_ITEM areas gl)

foreach(area ${areas})
  file(GLOB programs CONFIGURE_DEPENDS ${area}/test_*.c)
  file(GLOB helpers CONFIGURE_DEPENDS ${area}/*.c)
  list(REMOVE_ITEM helpers ${programs})

  set(library test_support)
  if(helpers)
    set(library test_${area}_helpers)
    add_library(${library} STATIC)
    mote_add_sources(${library} ${helpers})
    target_link_libraries(${library} PUBLIC test_support)
  endif()

  foreach(program ${programs})
    get_filename_component(name ${program} NAME_WE)
    string(REGEX REPLACE "^test" ${area} name ${name})
    add_executable(test_${name} ${program})
    target_link_libraries(test_${name} PRIVATE ${library})
    add_test(NAME ${name} COMMAND test_${name})

    set(has_threads ON)
    if(NOT name IN_LIST threaded AND NOT area IN_LIST threaded)
      target_link_libraries(test_${name} PRIVATE thread_guard)
      file(STRINGS ${program} has_threads REGEX "^TEST.*threads")
    endif()
    if(has_threads AND NOT name STREQUAL io_sound) # whose folder's threads it leaves idle
      set_tests_properties(${name} PROPERTIES LABELS threads)
      add_dependencies(threaded_tests test_${name})
    endif()
  endforeach()
endforeach()

set_tests_properties(glsl_glslang PROPERTIES SKIP_RETURN_CODE 77)
add_subdirectory(glsl/mesa)
add_subdirectory(abi)
add_subdirectory(manual)
add_subdirectory(readers)
add_subdirectory(imports)
add_subdirectory(gl)
add_subdirectory(viewer)
add_subdirectory(../web/tests web)
add_subdirectory(../python/tests python)

add_executable(skipping skips/skipping.c)
target_link_libraries(skipping PRIVATE test_support)
add_test(NAME skips COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/skips/skips.sh
         ${PROJECT_SOURCE_DIR}/scripts/run-tests $<TARGET_FILE:skipping>)

add_test(NAME cli
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/cli.sh $<TARGET_FILE:mote_cli> ${PROJECT_SOURCE_DIR})

add_test(NAME cli_farm
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/farm.sh $<TARGET_FILE:mote_cli> ${PROJECT_SOURCE_DIR})

add_test(NAME cli_safety
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/safety.sh $<TARGET_FILE:mote_cli> ${PROJECT_SOURCE_DIR})

# CTest ignores the exit status of a test that passes by its output.
set(sanitizer_report "Sanitizer|runtime error")

add_test(NAME example_embed COMMAND example_embed ${PROJECT_SOURCE_DIR}/examples/fountain.yaml)
set_tests_properties(example_embed PROPERTIES PASS_REGULAR_EXPRESSION "\n 20000 sparks"
  FAIL_REGULAR_EXPRESSION "${sanitizer_report}")

if(TARGET horde)
  add_test(NAME example_game COMMAND horde --demo 600)
  set_tests_properties(example_game PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=dummy
    PASS_REGULAR_EXPRESSION "^[1-9][0-9]+ kills, [1-9][0-9]+ agents left, [1-9][0-9]+ sparks"
    FAIL_REGULAR_EXPRESSION "${sanitizer_report}")
else()
  add_skipped_test(example_game "this build has no SDL")
endif()

# The program and the library start a thread for each core, unless they are told otherwise.
get_directory_property(program_tests TESTS)
list(FILTER program_tests INCLUDE REGEX "^cli")
set_tests_properties(${program_tests} example_embed PROPERTIES LABELS threads)

# The slowest start first, so that no core is left alone with one at the end.
set_tests_properties(cli cli_farm native_bake native_kernels PROPERTIES COST 100)
