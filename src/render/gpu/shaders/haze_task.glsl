// What the shaders that fill the haze's table share: its arrays, and render/lighting/haze.h's task.
#include "parts/light_dialect.glsl"
#include "parts/haze_layout.glsl"

uniform uint haze_table, deposits;
uniform int which, group, is_first;
uniform vec3 stage_centre, splat_gain;
uniform float splat_area;
uniform int ignores_alpha, shading, lamp_count, lights_smoke;

#define Splats int
#define task(splats, name) name
#define hazeAt(haze, word) load_float(haze_table, uint(word))
#define storeHaze(haze, word, value) store_float(haze_table, uint(word), value)
#define addDeposit(splats, cell, units) atomic_add(deposits, uint(cell), uint(units))
#define depositAt(haze, cell) float(load(deposits, uint(cell)))

#include "parts/haze_lookup.glsl"
