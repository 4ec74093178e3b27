# mote.wasm: the core, the readers of libmote_io, and libmote_gl over a browser's WebGPU.

include(libraries.cmake)

set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB own CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE all CONFIGURE_DEPENDS ${src}/*.c)

set(parts ${all})
list(FILTER parts INCLUDE REGEX "/src/(io/|device/[^/]*$|device/webgpu/translate|.*/gpu/)")
list(FILTER parts EXCLUDE REGEX "/src/io/(export/|snapshot_file|image/(.*_write|image_save|video|\
jpeg_|exr_|hdr_)|mesh/fbx|os/(posix/|windows/|escape|process|output|cleanup))")

add_executable(mote_web)
mote_add_sources(mote_web ${own} ${parts})
target_include_directories(mote_web PRIVATE ${src})
target_compile_definitions(mote_web PRIVATE MOTE_HAS_WEBGPU MOTE_HAS_JPEG MOTE_HAS_TMX)
target_link_libraries(mote_web PRIVATE mote yaml jansson z expat png)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${src}/*.glsl ${src}/*.comp ${src}/*.wgsl)
list(FILTER shaders INCLUDE REGEX "/src/(device/|.*/gpu/|collide/parts/)")
list(FILTER shaders EXCLUDE REGEX "/src/device/gl/")
mote_embed(mote_web source device/shader_text.h mote_embedded_shaders NO_COMMENTS ${shaders})

# Only what runs for each particle or pixel is worth its size.
target_compile_options(mote_web PRIVATE -Oz)
target_compile_options(mote_scalar PRIVATE -Oz -DMOTE_COMPACT -Dalways_inline=)
list(FILTER all INCLUDE REGEX "/src/(compiler/|effect/|sim/snapshot/|solvers/.*/operator)")
set_property(SOURCE ${all} TARGET_DIRECTORY mote APPEND PROPERTY COMPILE_OPTIONS -Oz)

# The module exports the functions that the TypeScript names.
set(exports ${PROJECT_BINARY_DIR}/exports.txt)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/../tools/bindings.js)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ../src/*.ts *.h ${PROJECT_SOURCE_DIR}/include/*.h)
list(FILTER inputs EXCLUDE REGEX "/generated/")
add_custom_command(OUTPUT ${exports} BYPRODUCTS ${CMAKE_CURRENT_SOURCE_DIR}/../src/generated/c.ts
  COMMAND node ${generator} ${CMAKE_C_COMPILER} ${exports} DEPENDS ${generator} ${inputs} VERBATIM)
target_sources(mote_web PRIVATE ${exports})

# With any other level than -O0, clang would run whichever wasm-opt it finds.
set_target_properties(mote_web PROPERTIES OUTPUT_NAME mote SUFFIX .wasm LINK_DEPENDS ${exports}
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_options(mote_web PRIVATE -O0 -nostartfiles @${exports} LINKER:--export=__stack_pointer
  LINKER:--no-entry,--import-memory,--shared-memory,--no-check-features
  LINKER:--initial-memory=4194304,--max-memory=2147483648,--strip-all,--compress-relocations)
