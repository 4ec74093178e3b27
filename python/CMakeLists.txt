# Lays out the Python package in this folder of the build, as tools/packer.py packs it. Its one library
# is linked from libmote and libmote_io.

find_package(Python3 3.9 REQUIRED)
set(package ${CMAKE_CURRENT_BINARY_DIR}/mote)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} mote/*.py mote/py.typed)
list(REMOVE_ITEM modules mote/_c.py)
foreach(module ${modules})
  add_custom_command(OUTPUT ${module} DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${module} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${module})
endforeach()
list(TRANSFORM modules PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
configure_file(METADATA.in METADATA @ONLY)

set(generator ${CMAKE_CURRENT_SOURCE_DIR}/tools/bindings.py)
set(functions ${CMAKE_CURRENT_BINARY_DIR}/functions.txt)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS host.h ${PROJECT_SOURCE_DIR}/include/*.h)
add_custom_command(OUTPUT ${package}/_c.py ${functions} DEPENDS ${generator} ${headers} ${modules}
  COMMAND Python3::Interpreter ${generator} ${package}/_c.py ${functions} "$<$<PLATFORM_ID:Darwin>:_>"
  VERBATIM)

# The wheel does without the formats that need C++, whose runtime is often older in a host such as
# Anaconda; and without expat, which would raise the glibc that it needs. The few files that ask for
# those are compiled again, so nothing draws their readers out of libmote_io.
set(left_out "MOTE_HAS_(EXR|FBX|DRACO|TMX)")
get_target_property(formats mote_io COMPILE_DEFINITIONS)
list(FILTER formats EXCLUDE REGEX "${left_out}|NOTFOUND")

add_library(mote_python MODULE host.c ${functions})
file(GLOB_RECURSE readers ${PROJECT_SOURCE_DIR}/src/io/*.c)
foreach(reader ${readers})
  file(STRINGS ${reader} asks REGEX "${left_out}")
  if(asks)
    target_sources(mote_python PRIVATE ${reader})
  endif()
endforeach()

target_compile_definitions(mote_python PRIVATE ${formats})
target_include_directories(mote_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(mote_python SYSTEM PRIVATE ${mote_io_packages_INCLUDE_DIRS})
target_link_libraries(mote_python PRIVATE mote_io)
target_link_options(mote_python PRIVATE @${functions})
if(NOT APPLE)
  target_link_options(mote_python PRIVATE LINKER:-Bsymbolic,--no-undefined,--as-needed,-s)
endif()
set_target_properties(mote_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}
  LINK_DEPENDS ${functions})
