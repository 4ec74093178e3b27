# Compiles each *_lanes.c once for every instruction set of the target CPU (see src/base/lanes.h).

set(MOTE_LANE_SETS scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND MOTE_LANE_SETS sse2 avx2)
endif()
set(MOTE_LANE_FLAGS_sse2 -DLANES_SSE2)
set(MOTE_LANE_FLAGS_avx2 -DLANES_AVX2 -mavx2)

function(mote_add_sources target)
  set(plain ${ARGN})
  set(wide ${ARGN})
  list(FILTER plain EXCLUDE REGEX "_lanes\\.c$")
  list(FILTER wide INCLUDE REGEX "_lanes\\.c$")
  target_sources(${target} PRIVATE ${plain})
  if(NOT wide)
    return()
  endif()

  foreach(lanes ${MOTE_LANE_SETS})
    add_library(${target}_${lanes} OBJECT ${wide})
    # See run_sweeps in src/vm/sweeps_lanes.c for why there are no jump tables. Without the
    # alignment, a hot loop's speed shifts by a quarter with where the linker happens to put it.
    target_compile_options(${target}_${lanes} PRIVATE
      -fno-jump-tables -falign-functions=64 ${MOTE_LANE_FLAGS_${lanes}})
    target_include_directories(${target}_${lanes} PRIVATE
      $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${lanes}>)
  endforeach()
endfunction()
