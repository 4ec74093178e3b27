# mote.wasm: the core, the readers of libmote_io, and libmote_gl over a browser's WebGPU.

include(libraries.cmake)

set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB own CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE all CONFIGURE_DEPENDS ${src}/*.c)

set(parts ${all})
list(FILTER parts INCLUDE REGEX "/src/(io/|device/[^/]*$|device/webgpu/translate|.*/gpu/)")
list(FILTER parts EXCLUDE REGEX "/src/io/(export/|snapshot_file|image/(.*_write|image_save|video|\
freetype|jpeg_|exr_|hdr_)|audio/decode|map/tmx|mesh/fbx|os/(posix/|windows/|cache_|escape|process|output|cleanup))")

add_executable(mote_web)
mote_add_sources(mote_web ${own} ${parts})
target_include_directories(mote_web PRIVATE ${src})
target_compile_definitions(mote_web PRIVATE MOTE_HAS_WEBGPU MOTE_HAS_JPEG MOTE_HAS_SOUND
  MOTE_HAS_FONTS MOTE_FETCHES_SHADERS)

# As objects, the core keeps its paths in the linker's map, by which split.js divides it. It also keeps
# the order of its folders, so like code is close, and compresses better.
target_link_libraries(mote_web PRIVATE $<TARGET_OBJECTS:mote> $<TARGET_OBJECTS:mote_wasm> mote
  yaml jansson z png)

# The download should be small, so only the SIMD copies are built for speed alone, and only what else
# runs for each particle or pixel minds speed at all. The scalar copies are never linked.
target_compile_options(mote PRIVATE -Oz)
target_compile_options(mote_web PRIVATE -Oz)
target_compile_options(mote_scalar PRIVATE -O0)
list(FILTER all INCLUDE REGEX "/src/(backend/vm/run|sim/(lifecycle/|interpolate|stage|state)|\
render/(software/|geometry/|sort|point_set)|solvers/)")
list(FILTER all EXCLUDE REGEX "_lanes|/gpu/|/operator|check|serialize|models")
set_property(SOURCE ${all} TARGET_DIRECTORY mote APPEND PROPERTY COMPILE_OPTIONS -Os)

# The module exports the functions that the TypeScript names.
set(exports ${PROJECT_BINARY_DIR}/exports.txt)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/../tools/bindings.js)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ../src/*.ts *.h ${PROJECT_SOURCE_DIR}/include/*.h)
list(FILTER inputs EXCLUDE REGEX "/generated/")
add_custom_command(OUTPUT ${exports} BYPRODUCTS ${CMAKE_CURRENT_SOURCE_DIR}/../src/generated/c.ts
  COMMAND node ${generator} ${CMAKE_C_COMPILER} ${exports} DEPENDS ${generator} ${inputs} VERBATIM)
target_sources(mote_web PRIVATE ${exports})

# With any other level than -O0, clang would run wasm-opt itself, without the flags of split.js.
set_target_properties(mote_web PROPERTIES OUTPUT_NAME whole SUFFIX .wasm LINK_DEPENDS ${exports}
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_options(mote_web PRIVATE -O0 -nostartfiles @${exports} LINKER:--export=__stack_pointer
  LINKER:--no-entry,--growable-table,--import-memory,--shared-memory,--no-check-features
  LINKER:--initial-memory=4194304,--max-memory=2147483648,--strip-all,--compress-relocations
  LINKER:-Map=${PROJECT_BINARY_DIR}/whole.map)

set(splitter ${CMAKE_CURRENT_SOURCE_DIR}/../tools/split.js)
set_property(TARGET mote_web APPEND PROPERTY LINK_DEPENDS ${splitter})
add_custom_command(TARGET mote_web POST_BUILD COMMAND node ${splitter} ${PROJECT_BINARY_DIR} VERBATIM)
