# Each NAME.test.js is the CTest test web_NAME. They run what scripts/build-web has built, which no
# sanitizer can see into.
if(MOTE_SANITIZE)
  return()
endif()

file(GLOB files CONFIGURE_DEPENDS *.test.js)
foreach(file ${files})
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME web_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/..
    COMMAND sh -c "[ -d playground/dist ] || exit 77; exec node --test-reporter=spec \"$0\"" ${file})
  set_tests_properties(web_${name} PROPERTIES SKIP_RETURN_CODE 77 COST 50 TIMEOUT 600
    ENVIRONMENT MOTE=$<TARGET_FILE:mote_cli>)
endforeach()
