# Binds the shared libraries from Python, as docs/bindings.md describes.
if(MOTE_SHARED)
  find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
  add_test(NAME abi_ctypes COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_ctypes.py
           $<TARGET_FILE:mote_shared> $<TARGET_FILE:mote_io_shared>)
endif()
