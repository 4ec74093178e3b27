// The grid of optical depths that volumes cast, as in render/geometry/volume.c. Positions along its
// axes are measured from the camera.
#include "card_batch.glsl"

const int SIDE = GRID_SIDE;
const float SCATTERED = 0.7;

// The words of `grid_fit`. Each group's sums follow them.
const uint FIT_LOW = 0u, FIT_PER_METRE = 3u, FIT_RADIUS = 6u, FIT_TOTAL = 7u, FIT_WORDS = 8u;

vec3 fitted(uint word) {
    return load_vec3(uvec3(grid_fit + word) + uvec3(0u, 1u, 2u), 0u);
}

vec3 along_grid(vec3 position) {
    return (position - eye_position) * mat3(grid_x, grid_y, grid_z);
}

uint cell_at(ivec3 cell) {
    return uint(cell.x + SIDE * (cell.y + SIDE * cell.z));
}

// `at` is in cells. False for a position to the grid's side, or if nothing casts a shadow.
bool locate(vec3 position, out vec3 at) {
    at = (along_grid(position) - fitted(FIT_LOW)) * fitted(FIT_PER_METRE);
    bool is_inside = min(at.x, at.y) >= 0.0 && max(at.x, at.y) < float(SIDE - 1);
    at = clamp(at, 0.0, float(SIDE) - 1.001);
    return is_inside && load_float(grid_fit, FIT_RADIUS) > 0.0;
}

uint corner_cell(vec3 at, int corner) {
    return cell_at(ivec3(at) + (ivec3(corner) >> ivec3(0, 1, 2) & 1));
}

float corner_weight(vec3 at, int corner) {
    vec3 weights = mix(1.0 - fract(at), fract(at), bvec3(ivec3(corner) >> ivec3(0, 1, 2) & 1));
    return weights.x * weights.y * weights.z;
}

vec3 volume_light(vec3 position) {
    vec3 at;
    float depth = 0.0;
    if (locate(position, at))
        for (int corner = 0; corner < 8; corner++)
            depth += load_float(grid, corner_cell(at, corner)) * corner_weight(at, corner);

    float diffuse = exp(-min(depth * shadow_strength, 60.0) / 4.0);
    float direct = diffuse * diffuse * diffuse * diffuse;
    return ambient * (0.5 + diffuse) + light_color * (SCATTERED * direct);
}
