# The language, warnings and floating-point rules of every target in the project.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_POSIX_C_SOURCE=200809L)

# A fused multiply-add rounds once where other CPUs round twice, so contraction stays off.
add_compile_options(-ffp-contract=off -fno-math-errno)

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef -Wformat=2 -Wwrite-strings)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")
if(MOTE_WERROR)
  add_compile_options(-Werror)
endif()

if(MOTE_SANITIZE)
  add_compile_definitions(MOTE_SANITIZED)
  add_compile_options(-fsanitize=${MOTE_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=${MOTE_SANITIZE})
endif()
