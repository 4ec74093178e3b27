# The language, warnings and floating-point rules of every target in the project.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_definitions(_POSIX_C_SOURCE=200809L)

# A fused multiply-add rounds once where other CPUs round twice, so contraction stays off.
# The first flag undoes a host's -ffast-math.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno)

# The linker hides what is internal (see shared.cmake), so calls need not allow for interposition.
if(UNIX AND NOT APPLE)
  add_compile_options(-fno-semantic-interposition)
endif()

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

# What the core takes from the system, and the one flag that it asks of its host: the inline maths
# of the public headers must not be contracted either.
function(mote_use_platform target)
  find_package(Threads REQUIRED)
  target_link_libraries(${target} PUBLIC Threads::Threads m)
  target_compile_options(${target} PUBLIC -ffp-contract=off)
endfunction()
