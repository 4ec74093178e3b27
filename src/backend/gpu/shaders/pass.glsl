// The main function around a pass's generated run_point: see compiler/emit/glsl.h.
// backend/gpu/passes.c defines the system's COUNTERS and MARK_WORDS, and
// HAS_LOOPS, MAX_ROUNDS and CONSTANT_VECTORS.
#include "dead_marks.glsl"

uniform uint rows, marks, whole_dt;
CONSTANTS(CONSTANT_VECTORS)

bool is_killed = false;
bool is_faulty = false;

// Iterations of all loops together, weighted by their length.
uint rounds = 0u;
uint blamed_loop = 0u; // a loop's number + 1
bool is_blame_final = false;

uint row_count() {
    return extent_count(COUNTERS + ROWS);
}

uint own_dt(uint column, uint row) {
    return row < load(COUNTERS + NEWBORN, 4u) ? whole_dt : load(column, row);
}

uint fetch(uint array, uint count, uint index) {
    return count == 0u ? 0u : load(array, min(index, count - 1u));
}

void watch(float value) {
    is_faulty = is_faulty || !is_finite(value);
}

// A loop that ends may use up the budget inside one that does not. So the blame goes to the
// innermost that spent more than half of it.
void note_unfinished(uint loop, uint spent) {
    if (!is_blame_final) {
        blamed_loop = loop + 1u;
        is_blame_final = spent > MAX_ROUNDS / 2u;
    }
}

void run_point(uint row);

// With a spawn filter, a birth is resampled until the filter `allows` its position, as in
// sim/lifecycle/placement.c. A position that repeats is not random, and is kept.
#ifdef POSITIONS
const uint MAX_SPAWN_ATTEMPTS = 1000u;
uint spawn_attempt = 0u;

uint redrawn(uint substep) {
    return substep + spawn_attempt * 0x9e3779b9u;
}

// An attempt may change what a child inherited, so each starts from the parent's values.
#define KEEP(name, column) uint name = load(column, row);
#define PUT_BACK(name, column) store(column, row, name);

void run_row(uint row) {
    uvec3 last = uvec3(0u);
    EACH_INHERITED(KEEP)
    for (; spawn_attempt < MAX_SPAWN_ATTEMPTS; spawn_attempt++) {
        EACH_INHERITED(PUT_BACK)
        run_point(row);
        uvec3 position = floatBitsToUint(load_vec3(POSITIONS, row));
        if (is_killed || is_faulty || blamed_loop != 0u ||
            (spawn_attempt > 0u && position == last) || allows(row))
            break;

        last = position;
        rounds = 0u;
    }
}
#else
#define run_row run_point
#endif

// A pass that loops over neighbours takes the rows in the search's order.
#ifndef FIND_ROW
#define FIND_ROW thread_row
#endif

void main() {
    uint row;

    // Millions more endless loops would have the driver reset the GPU.
    if (!FIND_ROW(rows, row) || (HAS_LOOPS && load(COUNTERS, STUCK_LOOP) != 0u))
        return;
    run_row(row);

    // The low bit says that the driver ended the loop, as llvmpipe does after 65,535 rounds.
    if (blamed_loop != 0u)
        atomic_max(COUNTERS, STUCK_LOOP, 2u * blamed_loop + uint(rounds <= MAX_ROUNDS));

    if ((is_killed || is_faulty) && mark_dead(marks, MARK_WORDS, row) && !is_killed)
        atomic_add_long(COUNTERS + NON_FINITE, uvec2(1u, 0u));
}
