# macOS on Apple silicon, from Zig's C compiler, which brings the system's headers.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER zig cc -target aarch64-macos)

set(CMAKE_AR zig)
set(CMAKE_RANLIB true) # the archiver writes the index
set(CMAKE_INSTALL_NAME_TOOL false)
set(CMAKE_USER_MAKE_RULES_OVERRIDE ${CMAKE_CURRENT_LIST_DIR}/zig_archives.cmake)
