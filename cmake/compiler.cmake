# The language, warnings and floating-point rules of every target in the project. None of this
# reaches a project that includes mote.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
if(UNIX)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(MOTE_MATH_LIBRARY m)
endif()

# shared.cmake has the linker hide what is internal, which it can do only for visible symbols.
set(CMAKE_C_VISIBILITY_PRESET default)

if(MSVC)
  # Since Visual Studio 2022, /fp:precise does not contract.
  set(MOTE_EXACT_FLAG "")
  add_compile_options(/fp:precise /utf-8 $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>
                      $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
  return()
endif()

set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
add_compile_definitions(_POSIX_C_SOURCE=200809L)
if(APPLE)
  add_compile_definitions(_DARWIN_C_SOURCE) # or the line above would hide the count of cores
endif()

# A fused multiply-add rounds once where other CPUs round twice, so contraction stays off. The
# first flag undoes a host's -ffast-math.
set(MOTE_EXACT_FLAG -ffp-contract=off)
add_compile_options(-fno-fast-math ${MOTE_EXACT_FLAG} -fno-math-errno)

if(UNIX AND NOT APPLE)
  add_compile_options(-fno-semantic-interposition)
endif()

# Threads share the module's memory. wasi-libc is built without them, so its errno is a plain global.
if(MOTE_WEB)
  add_compile_options(-msimd128 -matomics -mbulk-memory -mmutable-globals -mnontrapping-fptoint
                      -msign-ext -D_Thread_local=)
endif()

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef -Wformat=2 -Wwrite-strings)
if(MINGW)
  list(APPEND warnings -Wno-float-conversion) # its own isinf and isfinite set that off
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>"
                    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wconversion;-Wno-sign-conversion>")
if(MOTE_WERROR)
  add_compile_options(-Werror)
endif()

if(MOTE_SANITIZE)
  add_compile_definitions(MOTE_SANITIZED)
  add_compile_options(-fsanitize=${MOTE_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=${MOTE_SANITIZE})
endif()
