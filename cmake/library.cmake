# Declares one of mote's libraries. The target is static; shared.cmake links its objects a second
# time, and install.cmake installs and describes both.
#
#     mote_add_library(mote_io "Scenes and files" SOURCES file... USES mote PACKAGES yaml-0.1)
#
# USES names others of mote's libraries, and PACKAGES those of pkg-config.

# What a program must pass to the linker after the installed static library.
function(mote_needs_flags target)
  foreach(flag ${ARGN})
    target_link_libraries(${target} INTERFACE $<INSTALL_INTERFACE:$<LINK_ONLY:${flag}>>)
  endforeach()
  set_property(TARGET ${target} APPEND PROPERTY MOTE_LINK_FLAGS ${ARGN})
endfunction()

function(mote_add_library target description)
  cmake_parse_arguments(its "" "" "SOURCES;USES;PACKAGES" ${ARGN})

  add_library(${target} STATIC)
  mote_add_sources(${target} ${its_SOURCES})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PUBLIC ${its_USES})

  if(its_PACKAGES)
    pkg_check_modules(${target}_packages REQUIRED IMPORTED_TARGET GLOBAL ${its_PACKAGES})
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:PkgConfig::${target}_packages>)
    mote_needs_flags(${target} ${${target}_packages_LDFLAGS})
  endif()

  set_target_properties(${target} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    MOTE_DESCRIPTION "${description}" MOTE_USES "${its_USES}")
  set_property(GLOBAL APPEND PROPERTY MOTE_LIBRARIES ${target})
endfunction()
