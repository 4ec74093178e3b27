# Compiles each *_lanes.c once for every instruction set of the target CPU (see src/base/simd/lanes.h).

# dispatch.h says which CPU that is. CMAKE_SYSTEM_PROCESSOR has many spellings, and is wrong for a
# 32-bit build.
function(mote_find_lane_sets)
  include(CheckSymbolExists)
  set(CMAKE_REQUIRED_INCLUDES ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  set(CMAKE_REQUIRED_QUIET ON)
  set(sets_X86_64 sse2 avx2 avx512)
  set(sets_AARCH64 neon)
  set(sets_WASM wasm)
  foreach(cpu X86_64 AARCH64 WASM other)
    check_symbol_exists(CPU_${cpu} base/simd/dispatch.h MOTE_CPU_${cpu})
    set(MOTE_LANE_SETS scalar ${sets_${cpu}} PARENT_SCOPE)
    if(MOTE_CPU_${cpu})
      return()
    endif()
  endforeach()
endfunction()
mote_find_lane_sets()

set(MOTE_LANE_FLAGS_sse2 -DLANES_SSE2)
set(MOTE_LANE_FLAGS_neon -DLANES_NEON)
set(MOTE_LANE_FLAGS_wasm -DLANES_WASM -msimd128)
if(MSVC)
  set(MOTE_LANE_FLAGS_avx2 -DLANES_AVX2 /arch:AVX2)
  set(MOTE_LANE_FLAGS_avx512 -DLANES_AVX512 /arch:AVX512)
else()
  set(MOTE_LANE_FLAGS_avx2 -DLANES_AVX2 -mavx2)
  set(MOTE_LANE_FLAGS_avx512 -DLANES_AVX512 -mavx512dq)
  # See run_sweeps in src/backend/vm/sweeps_lanes.c for why there are no jump tables. Without the
  # alignment, a hot loop's speed shifts by a quarter with where the linker happens to put it.
  if(NOT MOTE_CPU_WASM)
    set(MOTE_LANE_FLAGS -fno-jump-tables -falign-functions=64)
  endif()
endif()

# On Windows, GCC spills 32-byte vectors as if the stack were aligned for them (GCC bug 54412).
if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  list(APPEND MOTE_LANE_FLAGS_avx2 -Wa,-muse-unaligned-vector-move)
  list(APPEND MOTE_LANE_FLAGS_avx512 -Wa,-muse-unaligned-vector-move)
endif()

# The scalar copy of the same lines has all of a sanitizer's checks. The others do without those that
# double their cost and add least to ASan's check of each access.
if(MOTE_SANITIZE MATCHES address)
  foreach(lanes sse2 avx2 avx512 neon)
    list(APPEND MOTE_LANE_FLAGS_${lanes} -fno-sanitize=null,object-size,pointer-overflow,alignment
         -fno-sanitize-address-use-after-scope)
  endforeach()
endif()

# Adds sources to a target, whose property MOTE_LANE_OBJECTS then lists the copies.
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
    set(files ${wide})
    if(lanes STREQUAL "avx512")
      list(FILTER files INCLUDE REGEX "(vm/sweeps|noise/basis|nbody/nbody|^operations)_lanes")
    elseif(lanes MATCHES "scalar|avx2")
      list(FILTER files EXCLUDE REGEX "noise/cube_lanes")
    endif()
    if(NOT files)
      continue()
    endif()

    set(copy ${target}_${lanes})
    add_library(${copy} OBJECT ${files})
    target_compile_options(${copy} PRIVATE ${MOTE_LANE_FLAGS} ${MOTE_LANE_FLAGS_${lanes}})
    target_compile_definitions(${copy} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
    target_include_directories(${copy} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${copy}>)
    set_property(TARGET ${target} APPEND PROPERTY MOTE_LANE_OBJECTS $<TARGET_OBJECTS:${copy}>)
  endforeach()
endfunction()
