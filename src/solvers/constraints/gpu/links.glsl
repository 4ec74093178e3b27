// The constraint solver's working data, as columns in two arrays: one for points and one for links
// (constraints). See point_pack, displacement and constraint_pack in solvers/constraints/sweeps.h.

uniform uint points, links, point_count, link_count;

const uint NO_POINT = 0xffffffffu;

// A point that is missing has NO_POINT for its row, and 0 for all else.
const uint ROW = 0u, MOVED = 1u, INVERSE_MASS = 4u, BEFORE = 5u, PUSH = 8u, AIR = 11u;
const uint NORMAL = 14u, DAMPING = 17u, START = 18u;

const uint ENDS = 0u, WEIGHTS = 4u, START_SUM = 8u, REST = 11u, EXCESS = 12u, GAIN = 13u;

uint point_column(uint column) {
    return points + column * point_count;
}

uvec3 point_columns(uint first) {
    return points + (first + uvec3(0u, 1u, 2u)) * point_count;
}

uint link_column(uint column) {
    return links + column * link_count;
}

uvec3 link_columns(uint first) {
    return links + (first + uvec3(0u, 1u, 2u)) * link_count;
}
