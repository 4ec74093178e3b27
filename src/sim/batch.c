// Advances many sims in one call. Small sims run in parallel, and neighbours in the list that have
// one effect step together. The large ones then run one after another, each on all workers.
#include "base/context.h"
#include "base/threads/parallel.h"
#include "sim/storage.h"

#define SMALL_POINTS 32768
#define TOGETHER_POINTS 8192 // of sims that step together, so that all stay in the cache

typedef struct batch {
    const mote_context *context;
    mote_sim *const *sims;
    int count;
    int chunk; // sims
    double seconds;
    atomic_flag is_calling_host;
    atomic_bool has_unfinished; // large sims, or failures to report
} batch;

static int64_t count_points(const mote_sim *sim) {
    int64_t points = 0;
    for (int i = 0; i < sim->effect->info.system_count; i++)
        points += sim->systems[i].points.count;
    return points;
}

// A solver uses the whole context, and a profile calls the host's clock, so either makes a sim
// large.
static bool is_small(const mote_sim *sim) {
    for (int i = 0; i < sim->effect->info.system_count; i++)
        if (sim->effect->systems[i].solvers.count > 0)
            return false;
    return count_points(sim) <= SMALL_POINTS && sim->executor == mote_cpu_executor() &&
           !sim->profile.clock;
}

// The host's callbacks run one at a time.
static const mote_context_desc *lock_host(batch *all) {
    while (atomic_flag_test_and_set(&all->is_calling_host))
        continue;
    return &all->context->desc;
}

static void unlock_host(batch *all) {
    atomic_flag_clear(&all->is_calling_host);
}

static void warn_serialized(void *all, const mote_error *warning) {
    const mote_context_desc *host = lock_host(all);
    host->warn(host->user, warning);
    unlock_host(all);
}

static void *allocate_serialized(void *all, size_t bytes) {
    const mote_context_desc *host = lock_host(all);
    void *memory = host->allocate(host->user, bytes);
    unlock_host(all);
    return memory;
}

static void release_serialized(void *all, void *memory) {
    const mote_context_desc *host = lock_host(all);
    host->release(host->user, memory);
    unlock_host(all);
}

static void advance_group(batch *all, const mote_context *local, sim_group group) {
    for (int i = 0; i < group.count; i++)
        group.sims[i]->context = local;
    mote_advance_together(group, all->seconds);

    for (int i = 0; i < group.count; i++) {
        mote_sim *sim = group.sims[i];
        sim->context = all->context;
        sim->is_listed = !can_go_on(sim);
        if (sim->is_listed)
            atomic_store(&all->has_unfinished, true);
    }
}

// Of the first sims of a list. It is empty if the first is large.
static sim_group find_group(mote_sim *const *sims, int listed) {
    int count = 0;
    for (int64_t points = 0; count < MIN(listed, MAX_TOGETHER) && points < TOGETHER_POINTS &&
                             sims[count]->effect == sims[0]->effect;
         count++) {
        sims[count]->is_small = is_small(sims[count]);
        if (!sims[count]->is_small)
            break;
        points += count_points(sims[count]);
    }
    return (sim_group){sims, count, sims + count, listed - count};
}

// Each worker gets a single-threaded context with that worker's scratch.
static void advance_chunk(void *argument, int chunk, int worker) {
    batch *all = argument;
    mote_context local = {.desc = {.threads = 1, .simd = all->context->desc.simd, .user = all},
                          .scratch = worker_scratch(all->context, worker),
                          .scratch_size = all->context->scratch_size};
    local.desc.warn = all->context->desc.warn ? warn_serialized : NULL;
    local.desc.allocate = allocate_serialized;
    local.desc.release = release_serialized;

    mote_sim *const *next = all->sims + chunk * all->chunk;
    mote_sim *const *end = all->sims + MIN((chunk + 1) * all->chunk, all->count);
    while (next < end) {
        sim_group group = find_group(next, (int)(end - next));
        if (group.count > 0)
            advance_group(all, &local, group);
        else
            atomic_store(&all->has_unfinished, true);
        next += MAX(group.count, 1);
    }
}

static bool check_sim(mote_sim *const *sims, int index, mote_error *error) {
    if (!sims[index])
        return FAIL(error, MOTE_ERROR_ARGUMENT, "sim %d is NULL", index);
    if (sims[index]->context != sims[0]->context)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "sim %d has another context than the first", index);
    return !sims[index]->is_listed ||
           FAIL(error, MOTE_ERROR_ARGUMENT, "sim %d is in the list twice", index);
}

static bool mark_listed(mote_sim *const *sims, int count, mote_error *error) {
    for (int i = 0; i < count; i++) {
        if (!check_sim(sims, i, error)) {
            while (i-- > 0)
                sims[i]->is_listed = false;
            return false;
        }
        sims[i]->is_listed = true;
    }
    return true;
}

bool mote_sims_advance(mote_sim *const *sims, int count, double seconds, mote_error *error) {
    if (count < 0 || (count > 0 && !sims))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sims are NULL, or their count is below 0");
    if (!(seconds >= 0 && isfinite(seconds)))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "sims cannot advance by %g s", seconds);
    if (count == 0 || !mark_listed(sims, count, error))
        return count == 0;

    // Several chunks for each thread keep all of them busy. The results do not depend on them.
    int threads = sims[0]->context->desc.threads;
    int chunk = threads > 1 ? MIN(count / (4 * threads) + 1, 4 * MAX_TOGETHER) : count;
    batch all = {sims[0]->context, sims, count, chunk, seconds, ATOMIC_FLAG_INIT, false};
    mote_parallel_for(all.context, DIVIDE_UP(count, chunk), advance_chunk, &all);

    bool all_advanced = true;
    for (int i = 0; atomic_load(&all.has_unfinished) && i < count; i++) {
        if (!sims[i]->is_listed)
            continue;

        mote_error *first = all_advanced ? error : NULL;
        sims[i]->is_listed = false;
        all_advanced &= sims[i]->is_small
                            ? mote_check_growth(sims[i], first) && mote_check_loops(sims[i], first)
                            : mote_sim_advance(sims[i], seconds, first);
    }
    return all_advanced;
}
