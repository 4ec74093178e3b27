# The libraries that read files, from the sources that scripts/fetch-source unpacks. Their own builds
# want programs, shared libraries and setjmp, so this lists the files that read.

set(sources ${PROJECT_BINARY_DIR}/sources)
set(configured ${PROJECT_BINARY_DIR}/configured)

function(mote_add_reader name folder globs)
  list(TRANSFORM globs PREPEND ${sources}/${folder}/)
  file(GLOB files ${globs})
  add_library(${name} STATIC ${files})
  target_compile_options(${name} PRIVATE -w -Oz)
  target_compile_definitions(${name} PRIVATE NDEBUG ${ARGN})
  target_include_directories(${name} SYSTEM PUBLIC ${sources}/${folder} ${configured} include)
endfunction()

mote_add_reader(yaml libyaml/include "../src/api.c;../src/parser.c;../src/reader.c;../src/scanner.c"
  YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=0 YAML_VERSION_PATCH=0 YAML_VERSION_STRING="")

file(CONFIGURE OUTPUT ${configured}/jansson_private_config.h CONTENT "")
set(json_inline inline)
set(json_have_long_long 1)
set(json_have_localeconv 0)
set(json_have_atomic_builtins 0)
set(json_have_sync_builtins 0)
configure_file(${sources}/jansson/src/jansson_config.h.in ${configured}/jansson_config.h)
mote_add_reader(jansson jansson/src "*.c" HAVE_STDINT_H HAVE_UNISTD_H)

mote_add_reader(z zlib "adler32.c;crc32.c;inf*.c;zutil.c" DYNAMIC_CRC_TABLE Z_TESTN=1)

# mote skips a PNG's metadata, and asks for few of libpng's transforms.
file(STRINGS ${sources}/libpng1.6/scripts/pnglibconf.h.prebuilt options REGEX "^#")
list(FILTER options EXCLUDE REGEX "WRITE|SAVE_INT|SIMPLIFIED|PROGRESSIVE|STDIO|CONSOLE|TIME|TEXT_S|_TEXT|MNG|\
GAMMA_S|SHIFT_S|COLORSPACE|BACKGROUND|ALPHA_MODE|QUANTIZE_S|TO_GRAY|ZLIB_VERNUM|_[a-z][A-Z][A-Z][A-Za-z]_S")
list(APPEND options "#define PNG_tRNS_SUPPORTED" "#define PNG_READ_tRNS_SUPPORTED")
list(JOIN options "\n" options)
file(CONFIGURE OUTPUT ${configured}/pnglibconf.h CONTENT "${options}\n#define PNG_ZLIB_VERNUM 0\n")
mote_add_reader(png libpng1.6 "png.c;pngerror.c;pngget.c;pngmem.c;pngr*.c;pngset.c;pngtrans.c")
target_link_libraries(png PRIVATE z)
