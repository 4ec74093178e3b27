// Writes a system's points to a file, in order of birth.
#include "io/points.h"
#include "mote/scene.h"
#include "sim/sim.h"

#define DIGIT_BITS 11
#define DIGITS (1 << DIGIT_BITS)

// Ids wrap, so they are counted from the next one to be given, which makes the newest the largest.
static uint32_t digit_of(const population *group, uint32_t row, int shift) {
    return (group->points.id[row] - group->next_id) >> shift & (DIGITS - 1);
}

static bool is_in_order(const population *group) {
    const uint32_t *ids = group->points.id;
    for (int row = 1; row < group->points.count; row++)
        if (ids[row - 1] - group->next_id > ids[row] - group->next_id)
            return false;
    return true;
}

// A radix sort of the rows, from the lowest digit up.
static const uint32_t *birth_order(arena *memory, const population *group) {
    int count = group->points.count;
    uint32_t *order = NEW_ARRAY(memory, uint32_t, count);
    uint32_t *sorted = NEW_ARRAY(memory, uint32_t, count);
    int *starts = NEW_ARRAY(memory, int, DIGITS + 1);
    if (!order || !sorted || !starts)
        return NULL;

    for (int row = 0; row < count; row++)
        order[row] = (uint32_t)row;

    for (int shift = 0; shift < 32; shift += DIGIT_BITS) {
        memset(starts, 0, (DIGITS + 1) * sizeof *starts);
        for (int i = 0; i < count; i++)
            starts[digit_of(group, order[i], shift) + 1]++;
        for (int digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (int i = 0; i < count; i++)
            sorted[starts[digit_of(group, order[i], shift)]++] = order[i];

        uint32_t *spare = order;
        order = sorted;
        sorted = spare;
    }
    return order;
}

static bool write_population(arena *memory, const population *group, const char *path) {
    const particle_system *system = group->system;
    table points = {NEW_ARRAY(memory, table_column, system->info.column_count),
                    system->info.column_count, group->points.count};
    if (!points.columns)
        return false;

    for (int i = 0; i < points.column_count; i++)
        points.columns[i] =
            (table_column){system->info.columns[i], system->column_types[i], group->columns[i]};
    points.columns[COLUMN_P].values = group->points.x;
    points.columns[COLUMN_P + 1].values = group->points.y;
    points.columns[COLUMN_P + 2].values = group->points.z;

    if (is_in_order(group))
        return mote_write_points(memory->context, &points, NULL, path, memory->error);

    const uint32_t *order = birth_order(memory, group);
    return order && mote_write_points(memory->context, &points, order, path, memory->error);
}

bool mote_sim_export(const mote_sim *sim, const char *system, const char *path, mote_error *error) {
    if (!sim || !path)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim or the path is NULL");

    int index = mote_effect_find_system(sim->effect, system, error);
    arena memory = {.context = sim->effect->context, .error = error};
    bool written = index >= 0 && write_population(&memory, &sim->populations[index], path);
    mote_arena_release(&memory);
    return written;
}
