# libmote: every folder here but io/, gl/ and the C generator. It needs only libc.

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(FILTER sources EXCLUDE REGEX "^(io/|gl/|codegen/c_)")
mote_add_library(mote "An engine for millions of particles and crowd agents" SOURCES ${sources})

# libmote.so has 1.5 MB to live in. What only compiles a scene is built for size; solver*.c step too.
list(FILTER sources INCLUDE REGEX "^(glsl|effect|codegen)/")
list(FILTER sources EXCLUDE REGEX "/solver")
set_property(SOURCE ${sources} PROPERTY COMPILE_OPTIONS ${MOTE_SMALL_FLAG})

# So are the copies that few machines run. SSE2's noise would take 125 KB more. Where there are
# vectors, the scalar copies are only a reference, apart from single samples of noise.
function(mote_compact_copy lanes file)
  set(is_that_copy $<STREQUAL:$<TARGET_PROPERTY:NAME>,mote_${lanes}>)
  set_property(SOURCE ${file} PROPERTY COMPILE_DEFINITIONS $<${is_that_copy}:MOTE_COMPACT>)
  # GCC can no longer see that a loop over the axes runs at all.
  set_property(SOURCE ${file} PROPERTY COMPILE_OPTIONS
    $<$<AND:${is_that_copy},$<C_COMPILER_ID:GNU>>:-Wno-maybe-uninitialized>)
endfunction()

if(NOT MOTE_LANE_SETS STREQUAL "scalar")
  mote_compact_copy(sse2 noise/basis_lanes.c)
  mote_compact_copy(scalar vm/sweeps_lanes.c)
  target_compile_options(mote_scalar PRIVATE ${MOTE_SMALL_FLAG})
endif()

file(GLOB library_texts CONFIGURE_DEPENDS glsl/library/*.glsl)
file(GLOB_RECURSE operator_texts CONFIGURE_DEPENDS ../ops/*.glsl)
mote_embed(mote source base/embedded.h mote_embedded_library ${library_texts})
mote_embed(mote source base/embedded.h mote_embedded_operators ${operator_texts})

# clang-tidy goes through a file once for each of its commands. To it, the SSE2 copies are the same
# lines as the AVX2 ones, and it meets lanes_sse2.h in the tests.
if(TARGET mote_sse2)
  set_property(TARGET mote_sse2 PROPERTY EXPORT_COMPILE_COMMANDS OFF)
endif()

# The one flag that a host gets: the inline maths of the public headers must not be contracted.
target_compile_options(mote PUBLIC ${MOTE_EXACT_FLAG})
target_link_libraries(mote PUBLIC ${MOTE_MATH_LIBRARY})

if(UNIX AND NOT MOTE_CPU_WASM)
  find_package(Threads REQUIRED)
  target_link_libraries(mote PRIVATE ${CMAKE_THREAD_LIBS_INIT})
  mote_needs_flags(mote ${CMAKE_THREAD_LIBS_INIT})
endif()
