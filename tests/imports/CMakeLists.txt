# The program reads files that Python and other programs write.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)

file(GLOB programs CONFIGURE_DEPENDS test_*.py)
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  string(REGEX REPLACE "^test" imports name ${name})
  add_test(NAME ${name} COMMAND ${SYSTEM_PYTHON} -B ${program} $<TARGET_FILE:mote_cli>)
endforeach()
