# Embeds text files in a target, as a C array of {name, text, length} that ends with a zeroed one.
# Each name is a path from the root, and the array is sorted by the last part of that.
#
#     mote_embed(target "source" "base/embedded.h" array_name file...)
#
# For the npm package, comments and indents are cut.
#
# The function runs this same file as a script at build time.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(mote_embed target type header array)
    set(output ${PROJECT_BINARY_DIR}/generated/${array}.c)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DTYPE=${type} -DHEADER=${header}
              -DARRAY=${array} -DOUTPUT=${output} "-DFILES=${ARGN}"
              -DMINIFY=${MOTE_WEB} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

list(TRANSFORM FILES REPLACE "^.*/([^/]+)$" "\\1 \\0")
list(SORT FILES)
list(TRANSFORM FILES REPLACE "^[^ ]+ (.*)$" "\\1")

set(texts "")
set(entries "")
set(number 0)
foreach(path ${FILES})
  file(RELATIVE_PATH name ${ROOT} ${path})
  file(READ ${path} text)
  if(MINIFY) # lines keep their numbers, and operators their /// help
    string(REGEX REPLACE "(^|[ \n])// [^\n]*" "\\1" text "${text}")
    string(REGEX REPLACE "\n +" "\n " text "${text}")
  endif()
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND texts "static const char text_${number}[] = {${bytes}0};\n")
  string(APPEND entries
         "{.name = \"${name}\", .text = text_${number}, .length = sizeof text_${number} - 1},\n")
  math(EXPR number "${number} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"\n${texts}const ${TYPE} ${ARRAY}[] = {\n${entries}{0}};\n")
