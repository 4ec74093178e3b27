# Fits the staged files to Debian's ways, before CPack packs them.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(data ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
file(RENAME ${data}/zsh/site-functions ${data}/zsh/vendor-completions)
execute_process(COMMAND gzip -9n ${data}/man/man1/mote.1)
