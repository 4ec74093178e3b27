// What all of a crowd's shaders share. They mirror the CPU code in solvers/crowd/, whose comments
// give the reasons. solvers/crowd/gpu/definitions.c defines the constants, including NOW_*: the
// word offsets of the fields of crowd_progress in solvers/crowd/gpu/crowd.h.

// The agents. `masses`, `groups` and `knockbacks` may be NO_ARRAY.
uniform uint rows;
uniform uvec3 P, vel;
uniform uint speeds, leaving, arrived, masses, groups, scales, knockbacks;

// As in solvers/crowd/navigation/nav_grid.h.
uniform int width, height, stride, origin, grid_size, group_count;
uniform float cell_size, per_cell;
uniform uint words, east_links, south_links, per_links, per_area, targets, group_table, distances;

// As in solvers/crowd/motion/pressure.h. A sweep reads `from` and writes `to`.
uniform uint splats, fill, last_fill, mean_fill, source, values, spare, view, field, from, to;

// As in solvers/crowd/motion/census.h. While there is one party, `own_goals` is 0.
uniform uint census, own_goals;
uniform int census_shift, census_columns;

// With no contacts, `contact_pushes` is NO_ARRAY.
uniform uint keys, sorted_keys, order, starts, discs, places, contact_pushes;

uniform uint now, relocated, cut_short;
uniform uint resting_groups;
uniform float anticipation, contact_scale, usual_radius;
uniform int substep, max_substeps, iterations, margin, view_blurs;
uniform float dt, acceleration, max_density, congestion, limit, view_variance, bin_side;

#include "crowd_cells.glsl"
#include "hash.glsl"

float now_float(uint offset) {
    return load_float(now, offset);
}

int now_int(uint offset) {
    return int(load(now, offset));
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

// A clamp that turns NaN into the lower bound, as the CPU's does.
float clamp_nan(float value, float low, float most) {
    bool is_nan = (floatBitsToUint(value) & 0x7fffffffu) > 0x7f800000u;
    return is_nan ? low : clamp(value, low, most);
}

float ratio(float a, float b) {
    return a / max(b, 1e-20);
}

// A lerp that rounds as the CPU's does, which mix does not.
#define BLEND(a, b, t) (((b) - (a)) * (t) + (a))

int group_of(uint row) {
    return groups == NO_ARRAY ? 0 : clamp(int(load(groups, row)), 0, group_count - 1);
}

float group_param(int group, uint offset) {
    return load_float(group_table, uint(group) * PARAM_WORDS + offset);
}

float mass_of(uint row) {
    return masses == NO_ARRAY ? 1.0 : clamp_nan(load_float(masses, row), 1e-9, 1e9);
}

float speed_of(uint row) {
    float shared_speed = group_param(group_of(row), PARAM_SPEED);
    return shared_speed >= 0.0 ? shared_speed : load_float(speeds, row);
}

uint word_at(int group, int cell) {
    return load(words, uint(group * grid_size + cell));
}

struct cell_location {
    vec2 point;  // in cells, and on the map whatever the position was
    vec2 within; // the cell, from 0 to 1
    int cell;
};

cell_location locate(vec2 position) {
    vec2 last = uintBitsToFloat(floatBitsToUint(vec2(width, height)) - 1u);
    precise vec2 scaled = position * per_cell;
    precise vec2 point = vec2(clamp_nan(scaled.x, 0.0, last.x), clamp_nan(scaled.y, 0.0, last.y));
    ivec2 whole = ivec2(point);
    precise vec2 within = point - vec2(whole);
    return cell_location(point, within, whole.y * stride + whole.x + origin);
}

float route_left(int group, int cell) {
    uint left = load(distances, uint(group * grid_size + cell)) % ISLAND_DISTANCE;
    return float(left) / float(CELL_LENGTH);
}

vec2 heading_of(uint word) {
    return vec2(bitfieldExtract(int(word), HEADING_X_SHIFT, HEADING_BITS),
                bitfieldExtract(int(word), HEADING_Y_SHIFT, HEADING_BITS)) *
           (1.0 / float(HEADING_UNIT));
}

uint party_of(int group) {
    return (own_goals >> group & 1u) != 0u ? uint(group + 1) : 0u;
}

uint census_block(vec2 point) {
    ivec2 block = ivec2(point) >> census_shift;
    return uint(block.y * census_columns + block.x) * CENSUS_COUNTS;
}

uint census_count_of(uint party) {
    uint epoch = load(now, NOW_CLOCK) / CENSUS_SUBSTEPS * 0x9e3779b9u;
    return (party + ir_hash((party >> 2) + epoch)) % CENSUS_COUNTS;
}

float belonging(vec2 point, int group) {
    if (own_goals == 0u)
        return 1.0;

    uint first = census_block(point);
    uint most = 0u;
    for (uint i = 0u; i < CENSUS_COUNTS; i++)
        most = max(most, load(census, first + i));
    uint own = load(census, first + census_count_of(party_of(group)));
    return most == 0u ? 1.0 : clamp(float(own) / float(most) * 4.0 - 1.0, 0.0, 1.0);
}

float steering_limit(float speed) {
    return acceleration > 0.0 ? acceleration : speed * max(speed * (2.0 / cell_size), 4.0);
}

float steering_gain(float most, float speed, float seconds) {
    return min((most + most) * seconds / speed, 1.0);
}
