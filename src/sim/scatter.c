// Keeps the sums that a sim's passes scatter into, and delivers them when a stage ends.
#include "base/context.h"
#include "sim/sim.h"

// An atomic addition costs about as much as merging this many rows.
#define ROWS_PER_ATOMIC 16

// Each worker has a copy of its own, unless merging those would cost more than sharing one.
static int count_copies(const mote_sim *sim, const scatter_target *target, int capacity) {
    int threads = sim->effect->context->desc.threads;
    int64_t points = sim->effect->systems[target->source].expected_points;
    return (int64_t)threads * capacity <= ROWS_PER_ATOMIC * MAX(points, 1024) ? threads : 1;
}

static bool reserve(const mote_sim *sim, const scatter_target *target, int capacity,
                    vm_sums *sums) {
    size_t stride = ROUND_UP((size_t)MAX(capacity, MEASURE_BANDS), CACHE_LINE_ROWS);
    int copies = count_copies(sim, target, capacity);
    _Atomic uint64_t *words =
        mote_allocate_zeroed(sim->context, stride, 2 * sizeof *words * copies);
    if (!words)
        return false;

    mote_release(sim->context, (void *)sums->words);
    sums->kind = target->kind;
    sums->words = words;
    sums->copies = copies;
    sums->stride = stride;
    sums->carries = words + copies * stride;
    return true;
}

uint64_t mote_sums_size(const mote_sim *sim, const system_state *state, int capacity) {
    uint64_t words = 0;
    for (int i = 0; i < sim->effect->scatters.count && !sim->executor->read_back; i++) {
        const scatter_target *target = &sim->effect->scatters.items[i];
        if (target->system == state - sim->systems)
            words += 2 * (uint64_t)capacity * (uint64_t)count_copies(sim, target, capacity);
    }
    return words * sizeof(uint64_t);
}

bool mote_reserve_sums(mote_sim *sim, const system_state *state, int capacity) {
    const mote_effect *effect = sim->effect;
    if (effect->scatters.count == 0 || sim->executor->read_back)
        return true;
    if (!sim->sums)
        sim->sums = NEW_ARRAY(&sim->memory, vm_sums, effect->scatters.count);

    for (int i = 0; sim->sums && i < effect->scatters.count; i++)
        if (effect->scatters.items[i].system == state - sim->systems &&
            !reserve(sim, &effect->scatters.items[i], capacity, &sim->sums[i]))
            return false;
    return sim->sums != NULL;
}

void mote_release_sums(const mote_sim *sim) {
    for (int i = 0; sim->sums && i < sim->effect->scatters.count; i++)
        mote_release(sim->context, (void *)sim->sums[i].words);
}

void mote_prepare_scatter(const mote_sim *sim, const stage *passes) {
    for (int i = 0; i < passes->scatters.count; i++) {
        int number = passes->scatters.items[i];
        const scatter_target *target = &sim->effect->scatters.items[number];
        sim->sums[number].rows =
            has_bands(target) ? MEASURE_BANDS : sim->systems[target->system].points.count;
    }
}

void mote_deliver(const mote_sim *sim, const system_state *from, const stage *passes) {
    for (int i = 0; i < passes->scatters.count; i++) {
        int number = passes->scatters.items[i];
        const scatter_target *target = &sim->effect->scatters.items[number];
        mote_vm_deliver(sim->context, &sim->sums[number],
                        sim->systems[target->system].columns[target->column], target->replaces,
                        from->points.count);
    }
}
