// Builds the tree of each tile that has a crowded cell. At each level, a bitonic sort orders the
// points of every node along its longest side.
#include "neighbour_grid.glsl"
#include "ordered.glsl"

// A tile needs no tree unless a cell has more points than this.
const uint FULL_CELL = 112u;

// An item is a place along its node's side, above an index in the tile. Padding sorts last.
const uint LAST_PLACE = 0xffffffffu / uint(KD_TILE);

shared uint items[KD_TILE];
shared uint boxes[KD_LEAVES * KD_BOX_WORDS]; // of one level: all negated but the high corner
shared uint has_full_cell;

uint tile_start, finite_count;

// Each thread looks after a leaf's worth of items.
uint own_item(uint k) {
    return gl_LocalInvocationIndex * KD_LEAF_SIZE + k;
}

uint index_of(uint item) {
    return tile_start + item % uint(KD_TILE);
}

void bound_level(uint box) {
    vec3 low = vec3(3e38), high = vec3(-3e38);
    uint lowest_row = 0xffffffffu;
    for (uint k = 0u; k < KD_LEAF_SIZE; k++) {
        uint index = index_of(items[own_item(k)]);
        if (index < finite_count) {
            vec3 position = load_vec3(seen_positions, index);
            low = min(low, position);
            high = max(high, position);
            lowest_row = min(lowest_row, load(seen_rows, index));
        }
    }

    for (uint k = 0u; k < KD_BOX_WORDS; k++)
        boxes[gl_LocalInvocationIndex * KD_BOX_WORDS + k] = 0u;
    group_barrier();
    for (uint axis = 0u; axis < 3u; axis++) {
        atomicMax(boxes[box + axis], ordered(-low[axis]));
        atomicMax(boxes[box + 3u + axis], ordered(high[axis]));
    }
    atomicMax(boxes[box + 6u], ~lowest_row);
    group_barrier();
}

vec3 corner(uint first) {
    return vec3(unordered(boxes[first]), unordered(boxes[first + 1u]),
                unordered(boxes[first + 2u]));
}

void place_items(vec3 low, vec3 high) {
    vec3 sides = high - low;
    uint axis = sides.x >= max(sides.y, sides.z) ? 0u : sides.y >= sides.z ? 1u : 2u;
    for (uint k = 0u; k < KD_LEAF_SIZE; k++) {
        uint index = index_of(items[own_item(k)]);
        uint place = LAST_PLACE;
        if (index < finite_count) {
            float along = (load_vec3(seen_positions, index)[axis] - low[axis]) / sides[axis];
            place = uint(clamp(is_finite(along) ? along : 0.0, 0.0, 1.0) * float(LAST_PLACE - 1u));
        }
        items[own_item(k)] = place * uint(KD_TILE) + (index - tile_start);
    }
    group_barrier();
}

void sort_nodes(uint node_size) {
    for (uint size = 2u; size <= node_size; size *= 2u) {
        for (uint gap = size / 2u; gap > 0u; gap /= 2u) {
            for (uint pair = gl_LocalInvocationIndex; 2u * pair < uint(KD_TILE);
                 pair += GROUP_SIZE) {
                uint a = 2u * pair - (pair & (gap - 1u));
                uint b = 2u * gap == size ? a ^ (size - 1u) : a + gap;
                uvec2 both = uvec2(items[a], items[b]);
                items[a] = min(both.x, both.y);
                items[b] = max(both.x, both.y);
            }
            group_barrier();
        }
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint words = kd_tile_words(forest, group_index());
    tile_start = group_index() * uint(KD_TILE);
    finite_count = load(starts, key_count);

    if (lane == 0u)
        has_full_cell = 0u;
    group_barrier();
    uint index = tile_start + own_item(0u);
    if (index + FULL_CELL < finite_count &&
        load(seen_keys, index) == load(seen_keys, index + FULL_CELL))
        atomicOr(has_full_cell, 1u);
    group_barrier();

    if (lane == 0u && tile_start < finite_count)
        store(words, 0u, has_full_cell);
    if (group_uniform(has_full_cell) == 0u)
        return;

    for (uint k = 0u; k < KD_LEAF_SIZE; k++)
        items[own_item(k)] = own_item(k);

    for (uint nodes = 1u; nodes <= KD_LEAVES; nodes *= 2u) {
        uint threads = KD_LEAVES / nodes; // of each node
        uint box = lane / threads * KD_BOX_WORDS;
        bound_level(box);

        vec3 low = -corner(box), high = corner(box + 3u);
        if (lane % threads == 0u) {
            uint at = nodes * KD_BOX_WORDS + box;
            store_vec3(words + uvec3(0u, 1u, 2u), at, low);
            store_vec3(words + uvec3(3u, 4u, 5u), at, high);
            store(words, at + 6u, ~boxes[box + 6u]);
        }
        if (nodes < KD_LEAVES) {
            place_items(low, high);
            sort_nodes(threads * KD_LEAF_SIZE);
        }
    }

    for (uint k = 0u; k < KD_LEAF_SIZE; k++)
        store(words, KD_INDICES + own_item(k), index_of(items[own_item(k)]));
}
