// The constraint solver's working data: columns for the points, and a record for each link
// (constraint). See point_pack and constraint_pack in solvers/constraints/sweeps.h.
#include "plain_arrays.glsl"

uniform uint points, links, point_count, link_count;

// The columns that change in a small step are kept twice. A stage reads the current ones, and
// writes the next.
uniform uint current, next;

uniform uint kept, contacts;
uniform uint triangles, faces;

// The pushes of triangles are summed in fixed point, in three sets of columns that take turns: one is
// applied, the next is added to, and the last is cleared. Each set also has a column of shares.
uniform uint pushes, turn;

uniform float dt; // of a small step
uniform uint is_first_search; // of a solve

const uint NO_POINT = 0xffffffffu;

// A point that is missing has NO_POINT for its row, and 0 for all else.
const uint ROW = 0u, INVERSE_MASS = 1u, PUSH = 2u, AIR = 5u, NORMAL = 8u, DAMPING = 11u;
const uint START = 12u, SHOVE = 15u, BACKSTOP = 18u, ROOM = 21u, BEHIND = 22u, FACE_COUNT = 23u;
const uint PLACE = 24u, PATH = 27u; // for a search

const uint MOVED = 0u, BEFORE = 3u;

// A bend has its gain off the beat in place of an excess.
const uint WEIGHTS = 0u, START_SUM = 4u, REST = 7u, EXCESS = 8u, GAIN = 9u;

// A loop's count, which the compiler cannot see. It would unroll the loop, and take as many times as
// long over each load in it.
int rolled(int count) {
    return count + int(point_count >> 31);
}

uvec3 three_columns(uint array, uint first) {
    return array + (first + uvec3(0u, 1u, 2u)) * point_count;
}

uint point_column(uint column) {
    return points + column * point_count;
}

uvec3 point_columns(uint first) {
    return three_columns(points, first);
}

uint kept_column(int column) {
    return kept + uint(column) * point_count;
}

uvec3 kept_columns(int first) {
    return three_columns(kept, uint(first));
}

uint link_record(uint link) {
    return links + link * uint(LINK_WORDS);
}

bool is_missing(uint point) {
    return load(point_column(ROW), point) == NO_POINT;
}

vec3 offset_between(uint from, uint to) {
    return load_vec3(point_columns(START), to) - load_vec3(point_columns(START), from);
}

vec3 moved_so_far(uint point) {
    return load_vec3(three_columns(current, MOVED), point);
}

// In this small step.
vec3 travel_of(uint point) {
    precise vec3 travel = moved_so_far(point) - load_vec3(three_columns(current, BEFORE), point);
    return travel;
}

uvec3 push_columns(uint later) {
    return three_columns(pushes, 4u * ((turn + later) % 3u));
}

uint share_column(uint later) {
    return push_columns(later).z + point_count;
}

// Not 0 if any bend is to be solved off the beat.
uint stiff_bends_flag() {
    return pushes + 12u * point_count;
}

void clear_pushes(uint later, uint point) {
    uvec3 sums = push_columns(later);
    atomic_store(sums.x, point, 0u);
    atomic_store(sums.y, point, 0u);
    atomic_store(sums.z, point, 0u);
    atomic_store(share_column(later), point, 0u);
}

// What triangles gave the point in the last small step, which `moved` does not have yet.
vec3 pending_push(uint point) {
    uvec3 sums = push_columns(0u);
    uvec3 units =
        uvec3(atomic_load(sums.x, point), atomic_load(sums.y, point), atomic_load(sums.z, point));
    return vec3(ivec3(units)) * (PUSH_UNIT * dt);
}

// Begins a small step, as in solvers/constraints/sweeps_lanes.c, and returns the new `moved`.
vec3 advance(uint point, vec3 moved, uvec3 before) {
    precise vec3 travel = moved - load_vec3(before, point) + load_vec3(point_columns(PUSH), point);
    store_vec3(before, point, moved);

    // A point with no normal, as on a rope, feels the whole drag from every side.
    vec3 normal = load_vec3(point_columns(NORMAL), point);
    vec3 through =
        (load_vec3(point_columns(AIR), point) - travel) * load_float(point_column(DAMPING), point);
    float along = dot(normal, normal) * (SKIN_FRICTION - 1.0) + 1.0;
    travel += through * along + normal * (dot(through, normal) * (1.0 - SKIN_FRICTION));

    vec3 up = load_vec3(point_columns(BACKSTOP), point);
    moved += travel;
    return moved + up * max(-dot(moved, up) - load_float(point_column(ROOM), point), 0.0);
}

// `contacts` has a column of counts, and then two for each contact: the other point, and the
// distance that the two are to keep.
uint contact_column(uint number, uint word) {
    return contacts + (1u + 2u * number + word) * point_count;
}
