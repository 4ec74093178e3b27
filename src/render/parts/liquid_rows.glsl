// Makes a liquid's splats for the software renderer, as an image pass over one row of particles.
// RESULT is the part of a splat that is wanted.
#include "parts/liquid_splat.glsl"

uniform sampler2D positions; // and scales
uniform sampler2D all_extras;

vec4 shade(ivec2 row) {
    vec4 position = fetch(positions, row);
    Splat made = splat_of(position.xyz, position.w, fetch(all_extras, row));
    return RESULT;
}
