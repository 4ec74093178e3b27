# Writes the linker's version script for one library; shared.cmake runs this at build time.
#
# Of the functions that LIBRARY defines, those that the HEADERS mark MOTE_API get the version PUBLIC,
# and those marked MOTE_PRIVATE_API get the version PRIVATE. The rest is hidden.
cmake_minimum_required(VERSION 3.18)

execute_process(COMMAND ${NM} -P -g --defined-only ${LIBRARY}
  OUTPUT_VARIABLE symbols RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "${NM} cannot read ${LIBRARY}")
endif()

function(list_marked result marker)
  set(lines "")
  foreach(header ${HEADERS})
    file(READ ${header} text)
    string(REGEX MATCHALL "\n${marker}[^(;]*\\(" names "${text}")
    list(TRANSFORM names REPLACE ".*[ *\n](mote_[a-z0-9_]+)\\($" "\\1")
    foreach(name ${names})
      if(symbols MATCHES "\n${name} ")
        string(APPEND lines "    ${name};\n")
      endif()
    endforeach()
  endforeach()
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

list_marked(public MOTE_API)
list_marked(private MOTE_PRIVATE_API)

file(WRITE ${OUTPUT} "${PUBLIC} {\n  global:\n${public}  local:\n    *;\n};\n")
if(private)
  file(APPEND ${OUTPUT} "${PRIVATE} {\n  global:\n${private}};\n")
endif()
