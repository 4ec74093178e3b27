# Debian's packages are for its own Python. OpenUSD has one in the environment of scripts/packages.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)
set(python_OpenUsd ${PROJECT_SOURCE_DIR}/build/openusd/bin/python)

foreach(reader Meshio OpenUsd Unchecked)
  if(NOT EXISTS "${python_${reader}}")
    set(python_${reader} ${SYSTEM_PYTHON})
  endif()

  string(TOLOWER readers_${reader} name)
  add_test(NAME ${name} COMMAND ${python_${reader}} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_readers.py
           $<TARGET_FILE:mote_cli> ${reader})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME readers_schema
  COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_schema.py $<TARGET_FILE:mote_cli>)

add_test(NAME readers_delivery
  COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_delivery.py $<TARGET_FILE:mote_cli>)
set_tests_properties(readers_schema readers_delivery PROPERTIES SKIP_RETURN_CODE 77)
