// What all of a crowd's shaders share. They follow src/crowd, which gives the reasons for what they
// do. ../crowd_text.c defines the constants, and the places of NOW_* in ../crowd.h's crowd_progress.

// The agents. `masses` and `groups` may be NO_ARRAY.
uniform uint rows;
uniform uvec3 P, vel;
uniform uint speeds, leaving, arrived, masses, groups, scales;

// As in solvers/crowd/navigation/ground.h.
uniform int width, height, stride, origin, grid_size, group_count;
uniform float cell_size, per_cell;
uniform uint words, east_links, south_links, per_links, per_area, targets, builds;

// As in solvers/crowd/motion/pressure.h. A sweep reads `from` and writes `to`.
uniform uint parts, fill, last_fill, crowding, source, values, spare, view, field, from, to;

// With no contacts, `shoves` is NO_ARRAY.
uniform uint keys, sorted_keys, order, starts, discs, shoves;

uniform uint now, relocated, cut_short;
uniform int substep, most_substeps, iterations, margin, view_blurs;
uniform float dt, acceleration, max_density, congestion, limit, view_variance, bin_side;

#include "crowd_cells.glsl"

float now_float(uint place) {
    return load_float(now, place);
}

int now_int(uint place) {
    return int(load(now, place));
}

float node_at(uint grid, int node) {
    return load_float(grid, uint(node));
}

vec2 load_vec2(uvec3 columns, uint row) {
    return vec2(load_float(columns.x, row), load_float(columns.y, row));
}

void store_vec2(uvec3 columns, uint row, vec2 value) {
    store_float(columns.x, row, value.x);
    store_float(columns.y, row, value.y);
}

// A clamp that makes NaN the least, as the CPU's does.
float hold(float value, float least, float most) {
    bool is_nan = (floatBitsToUint(value) & 0x7fffffffu) > 0x7f800000u;
    return is_nan ? least : clamp(value, least, most);
}

float ratio(float a, float b) {
    return a / max(b, 1e-20);
}

// With the same rounding as the CPU's, where mix has another.
#define BLEND(a, b, t) (((b) - (a)) * (t) + (a))

int group_of(uint row) {
    return groups == NO_ARRAY ? 0 : clamp(int(load(groups, row)), 0, group_count - 1);
}

float build_of(int group, uint place) {
    return load_float(builds, uint(group) * BUILD_WORDS + place);
}

float mass_of(uint row) {
    return masses == NO_ARRAY ? 1.0 : hold(load_float(masses, row), 1e-9, 1e9);
}

float speed_of(uint row) {
    float shared_speed = build_of(group_of(row), BUILD_SPEED);
    return shared_speed >= 0.0 ? shared_speed : load_float(speeds, row);
}

uint word_at(int group, int cell) {
    return load(words, uint(group * grid_size + cell));
}

struct spot {
    vec2 point;  // in cells, and on the map whatever the position was
    vec2 within; // the cell, from 0 to 1
    int cell;
};

spot locate(vec2 position) {
    vec2 last = uintBitsToFloat(floatBitsToUint(vec2(width, height)) - 1u);
    precise vec2 scaled = position * per_cell;
    precise vec2 point = vec2(hold(scaled.x, 0.0, last.x), hold(scaled.y, 0.0, last.y));
    ivec2 whole = ivec2(point);
    precise vec2 within = point - vec2(whole);
    return spot(point, within, whole.y * stride + whole.x + origin);
}

float steering_limit(float speed) {
    return acceleration > 0.0 ? acceleration : speed * max(speed * (2.0 / cell_size), 4.0);
}

float steering_gain(float most, float speed, float seconds) {
    return min((most + most) * seconds / speed, 1.0);
}
