// Drag flushes a tiny velocity to zero within its pass, but a spring, a rope, a flock or a kernel's
// `vel *= 0.99` can also decay a velocity or a position. Testing for that in every pass would slow
// every effect, so each step checks only some blocks of rows, round-robin.
#include "sim/denormals.h"

#include "math/tiny.h"

#define PERIOD 128 // steps between two checks of a block
#define BLOCK_ROWS 1024

// A grid's values have no unit, so only those that are nearly denormal go.
#define TINY_CELL 1e-30f

// Without the sign, a float's bits order by magnitude. Subtracting 1 wraps zeros to the top, so
// they are skipped.
static bool is_tiny(float value, float least) {
    return 2 * bits_of_float(value) - 1 < 2 * bits_of_float(least) - 1;
}

// A loop of fixed length with no branch is vectorised.
static bool has_tiny(const float *block, float least) {
    int found = 0;
    for (int row = 0; row < BLOCK_ROWS; row++)
        found += is_tiny(block[row], least);
    return found > 0;
}

static void flush_rows(float *values, int count, float least) {
    if (count == BLOCK_ROWS && !has_tiny(values, least))
        return;

    for (int row = 0; row < count; row++)
        if (UNLIKELY(is_tiny(values[row], least)))
            values[row] = 0;
}

static int first_due_row(const mote_sim *sim) {
    return (int)(~(uint64_t)sim->steps % PERIOD) * BLOCK_ROWS;
}

static void flush_column(const mote_sim *sim, const system_state *state, int column, float least) {
    int count = state->points.count;
    for (int first = first_due_row(sim); first < count; first += PERIOD * BLOCK_ROWS)
        flush_rows((float *)state->columns[column] + first, MIN(count - first, BLOCK_ROWS), least);
}

void mote_flush_tiny_motion(const mote_sim *sim, const system_state *state) {
    const particle_system *system = state->system;
    if (first_due_row(sim) >= state->points.count)
        return;

    if (system->info.grid) {
        for (int i = 0; i < system->step.watched.count; i++)
            flush_column(sim, state, system->step.watched.items[i], TINY_CELL);
        return;
    }

    for (int column = COLUMN_P; column < COLUMN_VEL + 3; column++)
        flush_column(sim, state, column, TINY_MOTION);
}
