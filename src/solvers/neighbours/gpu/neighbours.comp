// Keeps a sorted list of the COUNT nearest. EACH_SLOT writes its indices out, so that it can stay
// in registers.
#define NEAREST COUNT
#include "neighbour_grid.glsl"

uniform float radius;
uniform uint NumNebrs;
uniform uvec4 Nebr[16];

const uint NO_NEIGHBOUR = 0xffffffffu;

// A neighbour is the bits of its squared distance, and then its row.
void keep_nearer(inout uvec2 slot, inout uvec2 other) {
    uvec2 held = slot;
    bool swaps = is_nearer(other, held);
    slot = swaps ? other : held;
    other = swaps ? held : other;
}

void main() {
    uint index = thread_index();
    if (index >= extent_count(extent))
        return;

    uvec2 list[COUNT];
#define CLEAR(k) list[k] = uvec2(floatBitsToUint(radius * radius), NO_NEIGHBOUR);
    EACH_SLOT(CLEAR)

    vec3 position = load_vec3(own_positions, index);
    uint itself = seen_rows == own_rows ? index : NO_NEIGHBOUR;
    search near = begin_search(index, radius);
    for (uint other; next_candidate(near, other);) {
        float squared = exact_square(load_vec3(seen_positions, other) - position);
        if (other != itself && squared < radius * radius &&
            floatBitsToUint(squared) <= list[COUNT - 1].x) {
            uvec2 found = uvec2(floatBitsToUint(squared), load(seen_rows, other));
#define INSERT(k) keep_nearer(list[k], found);
            EACH_SLOT(INSERT)
        }
    }

    uint row = load(own_rows, index);
    uint count = 0u;
#define PUT(k) store(Nebr[k / 4][k % 4], row, list[k].y); count += uint(list[k].y != NO_NEIGHBOUR);
    EACH_SLOT(PUT)
    store(NumNebrs, row, count);
}
