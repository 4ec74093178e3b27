# What `cmake --install` puts where, and the .deb that CPack makes of it. All of it can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(generated ${PROJECT_BINARY_DIR}/generated)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mote)

# What a static library's own libraries need goes in Libs.private rather than Requires.private, so
# that users of the shared one need no other development package.
function(mote_install_pkg_config target)
  get_property(description TARGET ${target} PROPERTY MOTE_DESCRIPTION)
  get_property(uses TARGET ${target} PROPERTY MOTE_USES)
  get_property(private TARGET ${target} PROPERTY MOTE_LINK_FLAGS)
  list(TRANSFORM uses APPEND " = ${PROJECT_VERSION}")
  list(JOIN uses ", " uses)

  set(libs -l${target})
  if(MOTE_MATH_LIBRARY AND NOT uses)
    list(APPEND libs -l${MOTE_MATH_LIBRARY})
  endif()
  if(NOT MOTE_SHARED)
    list(APPEND libs ${private})
    set(private "")
  endif()
  list(JOIN libs " " libs)
  list(JOIN private " " private)

  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mote.pc.in ${generated}/${target}.pc @ONLY)
  install(FILES ${generated}/${target}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

get_property(libraries GLOBAL PROPERTY MOTE_LIBRARIES)
set(targets ${libraries})
foreach(target ${libraries})
  mote_install_pkg_config(${target})
  if(MOTE_SHARED)
    list(APPEND targets ${target}_shared)
  endif()
endforeach()

install(TARGETS ${targets} EXPORT mote INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/mote TYPE INCLUDE)
if(TARGET wgpu_native)
  # Few systems package it, so it goes beside the libraries.
  install(FILES ${MOTE_WGPU_LIBRARY} TYPE LIB)
endif()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

list(TRANSFORM libraries REPLACE "^mote_" "" OUTPUT_VARIABLE parts)
configure_file(cmake/mote-config.cmake.in ${generated}/mote-config.cmake @ONLY)
write_basic_package_version_file(${generated}/mote-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(EXPORT mote NAMESPACE mote:: FILE mote-targets.cmake DESTINATION ${package_folder})
install(FILES ${generated}/mote-config.cmake ${generated}/mote-config-version.cmake
  DESTINATION ${package_folder})

if(NOT MOTE_PROGRAM)
  return()
endif()

if(TARGET wgpu_native)
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET mote_cli PROPERTY INSTALL_RPATH $ORIGIN/${to_libraries})
endif()
install(TARGETS mote_cli)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC REGEX examples/CMakeLists.txt$ EXCLUDE)

# These come from running the program, which a cross build cannot do.
if(NOT CMAKE_CROSSCOMPILING)
  set(writer ${PROJECT_SOURCE_DIR}/scripts/describe-program)
  foreach(form man bash zsh)
    add_custom_command(OUTPUT ${generated}/mote.${form}
      COMMAND ${writer} $<TARGET_FILE:mote_cli> ${form} ${generated}/mote.${form}
      DEPENDS mote_cli ${writer} VERBATIM)
  endforeach()
  add_custom_command(OUTPUT ${generated}/scene.schema.json
    COMMAND mote_cli schema > ${generated}/scene.schema.json DEPENDS mote_cli)
  add_custom_target(mote_manual ALL DEPENDS
    ${generated}/mote.man ${generated}/mote.bash ${generated}/mote.zsh ${generated}/scene.schema.json)

  set(data ${CMAKE_INSTALL_DATAROOTDIR})
  install(FILES ${generated}/mote.man DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME mote.1)
  install(FILES ${generated}/mote.bash DESTINATION ${data}/bash-completion/completions RENAME mote)
  install(FILES ${generated}/mote.zsh DESTINATION ${data}/zsh/site-functions RENAME _mote)
  install(FILES ${generated}/scene.schema.json DESTINATION ${data}/mote)
endif()

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  get_target_property(CPACK_PACKAGE_DESCRIPTION_SUMMARY mote MOTE_DESCRIPTION)
  set(CPACK_PACKAGE_DESCRIPTION "The mote program, and the libraries and headers that embed it.")
  set(CPACK_PACKAGE_CONTACT "The mote contributors")
  set(CPACK_GENERATOR DEB)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian.cmake)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

  # Programs that mote starts, for video and `--backend native`; what epoxy opens at run time; and
  # what a static link needs.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, gcc | c-compiler, libc6-dev, libegl1, libopengl0")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libyaml-dev, libpng-dev, libjansson-dev, libjpeg-dev, \
libexif-dev, libstb-dev, libopenexr-dev, libexpat1-dev, libdraco-dev, libassimp-dev, libsndfile1-dev, \
libraqm-dev, libfontconfig-dev, libepoxy-dev")
  include(CPack)
endif()
