# Each test_NAME.py is the CTest test python_NAME, of the package that this build lays out. No
# sanitizer can run inside Python.
if(MOTE_SANITIZE)
  return()
elseif(NOT MOTE_PYTHON)
  add_skipped_test(python "this build has no MOTE_PYTHON")
  return()
endif()

find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  get_filename_component(name ${file} NAME_WE)
  string(REGEX REPLACE "^test" python test ${name})
  add_test(NAME ${test} COMMAND ${SYSTEM_PYTHON} -B -W error -m unittest ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${test} PROPERTIES TIMEOUT 300
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;MOTE=$<TARGET_FILE:mote_cli>")
endforeach()
