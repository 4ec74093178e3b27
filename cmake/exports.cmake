# Writes the linker's version script for one library; shared.cmake runs this at build time.
#
# What the HEADERS declare with MOTE_API gets the version PUBLIC. What else the OTHERS of mote's
# libraries use gets the version PRIVATE. The rest is hidden.
cmake_minimum_required(VERSION 3.18)

function(list_symbols result flag)
  set(${result} "" PARENT_SCOPE)
  if(NOT ARGN)
    return()
  endif()

  execute_process(COMMAND ${NM} -P -g ${flag} ${ARGN} OUTPUT_VARIABLE text RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${NM} cannot read ${ARGN}")
  endif()
  string(REGEX MATCHALL "\nmote_[A-Za-z0-9_]+ " names "${text}")
  list(TRANSFORM names STRIP)
  set(${result} ${names} PARENT_SCOPE)
endfunction()

list_symbols(defined --defined-only ${LIBRARY})
list_symbols(used --undefined-only ${OTHERS})

set(declared "")
foreach(header ${HEADERS})
  file(READ ${header} text)
  string(REGEX MATCHALL "\nMOTE_API[^(;]*\\(" names "${text}")
  list(TRANSFORM names REPLACE ".*[ *\n](mote_[a-z0-9_]+)\\($" "\\1")
  list(APPEND declared ${names})
endforeach()

set(public "")
set(private "")
foreach(name ${defined})
  if(name IN_LIST declared)
    string(APPEND public "    ${name};\n")
  elseif(name IN_LIST used)
    string(APPEND private "    ${name};\n")
  endif()
endforeach()

file(WRITE ${OUTPUT} "${PUBLIC} {\n  global:\n${public}  local:\n    *;\n};\n")
if(private)
  file(APPEND ${OUTPUT} "${PRIVATE} {\n  global:\n${private}};\n")
endif()
