// Finds the grains that touch a thread's grain, and then works out each contact as
// solvers/grains/grains_lanes.c does. A thread reads and writes only its own grain's memory.
#define NEAREST MAX_CONTACTS
#include "neighbour_grid.glsl"

uniform uvec3 push;
uniform uint ids, memories, memory_count, strain;
uniform float radius, friction, dt;

// A grain_memory is its owner's id, a count, and that many of these.
struct contact {
    uint id;
    float initial_overlap;
    vec3 stretch;
};

const uint CONTACT_WORDS = 5u;
const uint MEMORY_WORDS = 2u + uint(MAX_CONTACTS) * CONTACT_WORDS;

uint contact_at(uint memory, uint number) {
    return memory + 2u + number * CONTACT_WORDS;
}

// Leaves `last` as it is for a new contact.
void find_contact(uint memory, uint known, inout contact last) {
    for (uint k = 0u; k < known; k++) {
        uint at = contact_at(memory, k);
        if (load(memories, at) == last.id) {
            last.initial_overlap = load_float(memories, at + 1u);
            last.stretch = load_vec3(memories + uvec3(2u, 3u, 4u), at);
            return;
        }
    }
}

void store_contact(uint at, contact current) {
    store(memories, at, current.id);
    store_float(memories, at + 1u, current.initial_overlap);
    store_vec3(memories + uvec3(2u, 3u, 4u), at, current.stretch);
}

vec3 across(vec3 v, vec3 normal) {
    return v - normal * dot(v, normal);
}

// Returns the acceleration times dt^2.
vec3 solve_contact(uint index, uint other, uint memory, uint known, out contact current,
                   inout float deepest) {
    vec3 away = load_vec3(own_positions, index) - load_vec3(own_positions, other);
    vec3 moved = (load_vec3(own_velocities, index) - load_vec3(own_velocities, other)) * dt;
    float apart = sqrt(exact_square(away));
    vec3 normal = away / apart;
    float overlap = 2.0 * radius - apart;
    float separating = dot(moved, normal);

    current = contact(load(ids, load(own_rows, other)), overlap + separating, vec3(0.0));
    find_contact(memory, known, current);
    current.initial_overlap =
        max(min(current.initial_overlap, overlap) - DEPENETRATION_SPEED * 2.0 * radius, 0.0);
    current.stretch = across(current.stretch + moved, normal);
    deepest = max(deepest, overlap - current.initial_overlap);

    float pressed =
        max(STIFFNESS * (overlap - current.initial_overlap) - DAMPING * separating, 0.0);
    vec3 shear = current.stretch * SHEAR_STIFFNESS + across(moved, normal) * SHEAR_DAMPING;
    float size = length(shear);
    float held = size > friction * pressed ? friction * pressed / size : 1.0;
    current.stretch *= held;
    return normal * pressed - shear * held;
}

// Lists them all, or if they are too many, the nearest.
uint find_touching(uint index, out uint touching[MAX_CONTACTS]) {
    vec3 position = load_vec3(own_positions, index);
    float squares[MAX_CONTACTS];
    float reach = 4.0 * radius * radius;
    uint count = 0u;
    uint slot = 0u; // the next free one, or the farthest
    search near = begin_search(index, 2.0 * radius);
    for (uint other; next_candidate(near, other);) {
        float squared = exact_square(position - load_vec3(own_positions, other));
        if (!(squared > 0.0 && squared < reach))
            continue;

        touching[slot] = other;
        squares[slot] = squared;
        count = min(count + 1u, uint(MAX_CONTACTS));
        slot = count;
        if (count == uint(MAX_CONTACTS)) {
            reach = 0.0;
            for (uint k = 0u; k < uint(MAX_CONTACTS); k++) {
                slot = squares[k] > reach ? k : slot;
                reach = max(reach, squares[k]);
            }
        }
    }
    return count;
}

void main() {
    uint index = thread_index();
    if (index >= extent_count(extent))
        return;
    if (index == 0u)
        store(memory_count, 0u, extent_count(extent));

    // Another grain may have moved into the row.
    uint row = load(own_rows, index);
    uint id = load(ids, row);
    uint memory = row * MEMORY_WORDS;
    uint stored = min(load(memories, memory + 1u), uint(MAX_CONTACTS));
    uint known = load(memories, memory) == id ? stored : 0u;

    uint touching[MAX_CONTACTS];
    contact contacts[MAX_CONTACTS];
    uint count = find_touching(index, touching);
    vec3 sum = vec3(0.0);
    float deepest = 0.0;
    for (uint k = 0u; k < count; k++)
        sum += solve_contact(index, touching[k], memory, known, contacts[k], deepest);
    store_vec3(push, row, sum / (dt * dt));
    add_strain(strain, index, extent_count(extent), deepest / (BEARABLE_OVERLAP * 2.0 * radius));

    store(memories, memory, id);
    store(memories, memory + 1u, count);
    for (uint k = 0u; k < max(count, stored); k++)
        store_contact(contact_at(memory, k), k < count ? contacts[k] : contact(0u, 0.0, vec3(0.0)));
}
