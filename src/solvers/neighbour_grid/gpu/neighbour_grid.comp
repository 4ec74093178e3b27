// Fills the grid, in the tasks that come before and after its sort.
#include "fixed_point.glsl"
#include "neighbour_grid.glsl"

uniform uint task, unsorted_keys;
uniform uvec3 P, vel;
uniform float cells_per_metre, nudge;

const uint MAKE_KEYS = 0u, GATHER = 1u, GATHER_AND_FIND_STARTS = 2u;

vec3 load_in_space(uvec3 columns, uint row) {
    vec3 v = load_vec3(columns, row);
    return vec3(v.xy, axes == 3u ? v.z : 0.0);
}

// Far from the origin, a float's rounding would put neighbours two cells apart.
uint key_of(vec3 position) {
    if (!is_finite(position))
        return key_count;

    uvec3 cell;
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = fixed_product(position[axis], cells_per_metre).y;
    return (cell.x + cell.y * strides.x + cell.z * strides.y) & (key_count - 1u);
}

void gather(uint index) {
    uint row = load(own_rows, index);
    vec3 shift = vec3(ivec3(row * uvec3(NUDGE_STRIDES))) * (nudge / 2147483648.0);
    precise vec3 position = load_in_space(P, row) + vec3(shift.xy, axes == 3u ? shift.z : 0.0);
    store_vec3(own_positions, index, position);
    if (own_velocities.x == NO_ARRAY)
        return;

    vec3 v = load_in_space(vel, row);
    store_vec3(own_velocities, index,
               mix(vec3(0.0), v, bvec3(is_finite(v.x), is_finite(v.y), is_finite(v.z))));
}

void find_start(uint key) {
    uint low = 0u;
    for (uint high = extent_count(extent); low < high;) {
        uint middle = low + (high - low) / 2u;
        bool is_before = load(seen_keys, middle) < key;
        low = is_before ? middle + 1u : low;
        high = is_before ? high : middle;
    }
    store(starts, key, low);
}

void reset_crowded_count() {
    if (load(crowded, 1u) == 0u)
        store(crowded, 1u, load(crowded, 0u));
    store(crowded, 0u, 0u);
}

void main() {
    uint index = thread_index();
    if (task == GATHER_AND_FIND_STARTS && index <= key_count)
        find_start(index);
    if (task == GATHER_AND_FIND_STARTS && index == 0u)
        reset_crowded_count();

    if (index < extent_count(extent)) {
        if (task == MAKE_KEYS)
            store(unsorted_keys, index, key_of(load_in_space(P, index)));
        else
            gather(index);
    }
}
