# Each tests/AREA/test_NAME.c is a program of its own, and the CTest test AREA_NAME. The other
# C files of its folder, and those of support/, are linked into it.

pkg_check_modules(PNG_PEERS REQUIRED IMPORTED_TARGET spng zlib)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../src)
target_link_libraries(test_support PUBLIC mote_io PkgConfig::CMOCKA PkgConfig::PNG_PEERS)
target_compile_definitions(test_support PUBLIC PROJECT_ROOT="${PROJECT_SOURCE_DIR}")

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
  endforeach()
endforeach()

# These run on several threads. scripts/races builds them with ThreadSanitizer.
set(threaded base_parallel collide_kinds crowd_flow crowd_same_bits crowd_scenes effect_forces
  glsl_points io_image io_points_write render_looks render_renderer render_solids render_sprites
  sim_births sim_determinism sim_events sim_host snapshot_continue solve_constraint_scenes
  solve_nbody solve_nbody_scenes solve_neighbour_scenes solve_neighbours)
set_tests_properties(${threaded} PROPERTIES LABELS threads)
list(TRANSFORM threaded PREPEND test_)
add_custom_target(threaded_tests DEPENDS ${threaded})

set_tests_properties(glsl_glslang PROPERTIES SKIP_RETURN_CODE 77)
add_subdirectory(glsl/mesa)
add_subdirectory(manual)
add_subdirectory(readers)
add_subdirectory(gl)
add_subdirectory(viewer)

add_test(NAME cli
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/cli.sh $<TARGET_FILE:mote_cli> ${PROJECT_SOURCE_DIR})

add_test(NAME cli_farm
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/farm.sh $<TARGET_FILE:mote_cli> ${PROJECT_SOURCE_DIR})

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
endif()
