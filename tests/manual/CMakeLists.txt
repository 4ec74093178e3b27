file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
list(TRANSFORM pages PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
set(fragments ${CMAKE_CURRENT_BINARY_DIR}/fragments.c)

add_custom_command(OUTPUT ${fragments} DEPENDS extract.awk ${paths}
  COMMAND awk -v root=${PROJECT_SOURCE_DIR} -v output=${fragments}
          -f ${CMAKE_CURRENT_SOURCE_DIR}/extract.awk ${pages}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)

add_custom_command(OUTPUT fountain.c DEPENDS mote_cli ${PROJECT_SOURCE_DIR}/examples/fountain.yaml
  COMMAND mote_cli bake ${PROJECT_SOURCE_DIR}/examples/fountain.yaml -o fountain.c VERBATIM)

# A fragment declares names that the host has too, and leaves results unused and memory taken.
add_executable(manual_code main.c ${fragments} fountain.c)
set_source_files_properties(${fragments} PROPERTIES COMPILE_OPTIONS
  "-Wno-shadow;-Wno-unused;-Wno-conversion;-Wno-float-conversion;-Wno-missing-prototypes")
target_include_directories(manual_code PRIVATE .)
target_link_libraries(manual_code PRIVATE mote_io)
if(TARGET PkgConfig::mote_gl_packages) # it has OpenGL
  pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET epoxy)
  target_sources(manual_code PRIVATE window.c)
  target_compile_definitions(manual_code PRIVATE MOTE_HAS_GL)
  target_link_libraries(manual_code PRIVATE mote_gl PkgConfig::EPOXY)
endif()

if(TARGET wgpu_native)
  target_compile_definitions(manual_code PRIVATE MOTE_HAS_WEBGPU)
endif()

add_test(NAME manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh $<TARGET_FILE:mote_cli>
         $<TARGET_FILE:manual_code> ${PROJECT_SOURCE_DIR})
set_tests_properties(manual PROPERTIES
  ENVIRONMENT "GALLIVM_PERF=nopt;ASAN_OPTIONS=detect_leaks=0")
