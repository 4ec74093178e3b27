# Links a shared library, TARGET_shared, from the objects of each static one.
#
# libmote_io and libmote_gl need code of libmote's that is not public. Of the stateless helpers, each
# takes a hidden copy. The few calls into the engine itself are marked MOTE_PRIVATE_API. As glibc does
# with GLIBC_PRIVATE, those are exported under a symbol version that names this very release, so the
# loader refuses a mix of releases, and a program that calls one breaks loudly.

get_property(libraries GLOBAL PROPERTY MOTE_LIBRARIES)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.h src/*.h)

# Changes when the ABI breaks (see scripts/abi).
set(MOTE_ABI_VERSION 0)

function(mote_limit_exports target)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.cmake)
  set(map ${PROJECT_BINARY_DIR}/generated/${target}.map)
  add_custom_command(OUTPUT ${map}
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:${target}>
            "-DHEADERS=${headers}" -DOUTPUT=${map}
            -DPUBLIC=mote_${MOTE_ABI_VERSION} -DPRIVATE=mote_private_${PROJECT_VERSION} -P ${script}
    DEPENDS ${target} ${headers} ${script}
    VERBATIM)

  target_sources(${target}_shared PRIVATE ${map})
  set_property(TARGET ${target}_shared PROPERTY LINK_DEPENDS ${map})
  target_link_options(${target}_shared PRIVATE
    LINKER:--version-script=${map},-Bsymbolic-functions,--no-undefined,--as-needed,--gc-sections,-O1)
endfunction()

function(mote_add_shared target)
  get_property(lane_objects TARGET ${target} PROPERTY MOTE_LANE_OBJECTS)
  get_property(uses TARGET ${target} PROPERTY MOTE_USES)
  get_property(needs TARGET ${target} PROPERTY LINK_LIBRARIES)
  list(REMOVE_ITEM needs ${libraries})
  list(TRANSFORM uses APPEND _shared)

  set(shared ${target}_shared)
  add_library(${shared} SHARED $<TARGET_OBJECTS:${target}> ${lane_objects})
  add_dependencies(${shared} ${target})
  add_dependencies(mote_shared_libraries ${shared})
  target_include_directories(${shared} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_options(${shared} INTERFACE ${MOTE_EXACT_FLAG})
  target_link_libraries(${shared} PUBLIC ${uses} ${MOTE_MATH_LIBRARY} PRIVATE ${needs})

  set(folder ${PROJECT_BINARY_DIR}/shared)
  set_target_properties(${shared} PROPERTIES
    OUTPUT_NAME ${target} LINKER_LANGUAGE C VERSION ${PROJECT_VERSION} SOVERSION ${MOTE_ABI_VERSION}
    LIBRARY_OUTPUT_DIRECTORY ${folder} ARCHIVE_OUTPUT_DIRECTORY ${folder}
    RUNTIME_OUTPUT_DIRECTORY ${folder})
  if(uses)
    target_link_libraries(${shared} PRIVATE mote_helpers)
    set_property(TARGET ${shared} PROPERTY INSTALL_RPATH $ORIGIN)
  endif()

  if(WIN32)
    target_compile_definitions(${target} PRIVATE MOTE_BUILDING_DLL)
    set_property(TARGET ${shared} PROPERTY ARCHIVE_OUTPUT_NAME ${target}_dll)
  elseif(NOT APPLE)
    mote_limit_exports(${target})
  endif()
endfunction()

if(MOTE_SHARED)
  add_custom_target(mote_shared_libraries)

  file(GLOB helpers CONFIGURE_DEPENDS src/base/*.c)
  list(FILTER helpers EXCLUDE REGEX "/context\\.c$")
  add_library(mote_helpers STATIC EXCLUDE_FROM_ALL ${helpers}
    src/math/color.c src/data/map_rows.c src/compiler/ir/pack.c src/effect/parse/node.c)
  target_include_directories(mote_helpers PRIVATE include src)
  set_target_properties(mote_helpers PROPERTIES C_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)
endif()

# mote::mote, mote::io and mote::gl are the shared libraries once installed, if there are any, and
# otherwise follow BUILD_SHARED_LIBS. The suffix _static always gives the static one.
foreach(target ${libraries})
  string(REGEX REPLACE "^mote_" "" name ${target})
  add_library(mote::${name}_static ALIAS ${target})
  set_property(TARGET ${target} PROPERTY EXPORT_NAME ${name}_static)

  if(MOTE_SHARED)
    mote_add_shared(${target})
    set_property(TARGET ${target}_shared PROPERTY EXPORT_NAME ${name})
  endif()
  if(MOTE_SHARED AND BUILD_SHARED_LIBS)
    add_library(mote::${name} ALIAS ${target}_shared)
  else()
    add_library(mote::${name} ALIAS ${target})
  endif()
endforeach()
