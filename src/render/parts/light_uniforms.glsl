// The uniforms of render/lighting/lighting.h, which describes them, and the GLSL side of
// render/lighting/dialect.h.
#include "parts/light_dialect.glsl"

uniform vec3 eye_position, eye_right, eye_up, eye_forward;
uniform float perspective, pixels_per_metre, focus;
uniform vec2 picture_centre, lens_offset;

uniform vec3 ambient, floor_light, sky, sky_side;
uniform float environment_gain;

uniform vec3 light_places[6], light_colors[6], light_aims[6];
uniform float light_sizes[6], cone_edges[6], cone_slopes[6];
uniform int light_count, local_lights, casting_lights;

uniform vec3 shadow_origins[3], shadow_rights[3], shadow_ups[3], shadow_forwards[3];
uniform float shadow_zooms[3], shadow_ends[3];
uniform int cube_shadows;
uniform float shadow_side;

#define Lights int
#define lit(lights, name) name
