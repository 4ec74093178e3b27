// Allocates a system's rows, queues and events, and enlarges those of a system that grows.
//
// Each of the three moves alone. So the queues and events can grow while a system's columns are
// being scanned, and its columns only where it spawns.
#include "sim/storage.h"

#include "base/pages.h"
#include "effect/solver.h"

#define PAGE_ROWS 1024

// Bytes. For less, asking the system what is left would cost more than filling them.
#define LEAST_CHECKED ((uint64_t)16 << 20)

// Blocks

// A block's memory follows this header, which stays clear of what a host may still be reading.
typedef struct retired_block {
    struct retired_block *next;
} retired_block;

static void *new_block(const mote_sim *sim, size_t count, size_t size) {
    char *block = mote_allocate(sim->context, count + DIVIDE_UP(MEMORY_ALIGNMENT, size), size);
    return block ? block + MEMORY_ALIGNMENT : NULL;
}

static void retire(mote_sim *sim, void *memory) {
    if (!memory)
        return;

    retired_block *block = (void *)((char *)memory - MEMORY_ALIGNMENT);
    block->next = sim->retired;
    sim->retired = block;
}

void mote_release_retired(mote_sim *sim) {
    while (sim->retired) {
        retired_block *block = sim->retired;
        sim->retired = block->next;
        mote_release(sim->context, block);
    }
}

// Moves the first `used` items of an array, given by its address, into one of `count` items.
static bool enlarge(mote_sim *sim, void *array, size_t size, int used, int count) {
    void *old;
    void *larger = new_block(sim, (size_t)count, MAX(size, 1));
    if (!larger)
        return false;

    memcpy(&old, array, sizeof old);
    if (old && count > 0)
        memcpy(larger, old, used * size);
    memcpy(array, &larger, sizeof larger);
    retire(sim, old);
    return true;
}

// Rows

// Long columns start a quarter of a page and a cache line apart, so that a block's parts of them
// spread over all sets of the cache.
static size_t column_stride(int capacity) {
    size_t rows = ROUND_UP((size_t)capacity + VM_GROUP, CACHE_LINE_ROWS);
    return rows < 16 * PAGE_ROWS ? rows
                                 : ROUND_UP(rows, PAGE_ROWS) + PAGE_ROWS / 4 + CACHE_LINE_ROWS;
}

static int spare_column_count(const particle_system *system) {
    for (int i = 0; i < system->solvers.count; i++)
        if (system->solvers.items[i]->kind->order)
            return 1;
    return 0;
}

static size_t dead_words(int rows) {
    return (size_t)rows / 32 + 1;
}

// The columns, any spare column, and then the bits of the dead.
static uint64_t words_of_rows(const mote_sim *sim, const particle_system *system, int capacity) {
    uint64_t words = dead_words(capacity);
    for (int i = 0; i < total_columns(sim, system) + spare_column_count(system); i++)
        words += column_stride(column_rows(system, i, capacity));
    return words;
}

// The system may grant blocks that it cannot fill, and then kill the process. So the sim asks
// first.
static uint64_t memory_left(const mote_sim *sim, uint64_t wanted) {
    return wanted >= LEAST_CHECKED && sim->effect->memory_left ? sim->effect->memory_left()
                                                               : UINT64_MAX;
}

// NULL if memory runs out.
static uint32_t *new_rows(const mote_sim *sim, const particle_system *system, int capacity) {
    uint64_t words = words_of_rows(sim, system, capacity);
    uint32_t *rows = words < SIZE_MAX / 8 ? new_block(sim, (size_t)words, sizeof *rows) : NULL;

    // Where the capacity is generous, large pages would commit what is never used.
    if (rows && (system->info.grows || system->expected_points >= system->info.capacity / 2))
        mote_prefer_large_pages(rows, (size_t)words * sizeof *rows);
    return rows;
}

// Keeps the first `count` rows.
static void move_rows(mote_sim *sim, system_state *state, uint32_t *rows, int count) {
    int capacity = room_on_host(sim, state->capacity);
    size_t stride = column_stride(capacity);
    retire(sim, state->storage);
    state->storage = rows;

    for (int i = 0; i < total_columns(sim, state->system); i++) {
        if (count > 0)
            memcpy(rows, state->columns[i], column_rows(state->system, i, count) * sizeof *rows);
        state->columns[i] = rows;
        rows += column_stride(column_rows(state->system, i, capacity));
    }

    state->spare_column = rows;
    rows += spare_column_count(state->system) * stride;
    memset(rows, 0, dead_words(capacity) * sizeof *rows);
    if (count > 0)
        memcpy(rows, (const void *)state->dead, dead_words(count) * sizeof *rows);
    state->dead = (atomic_uint *)rows;
}

// Queues and events

static bool resize_queue(mote_sim *sim, system_state *state, int index, int used, int length) {
    emitter_state *queue = &state->emitters[index];
    size_t words = (size_t)state->system->emitters.items[index].source->inherited.count;
    int room = room_on_host(sim, length);
    if (!enlarge(sim, &queue->requests, sizeof *queue->requests, used, room) ||
        !enlarge(sim, &queue->inherited, words * sizeof *queue->inherited, used, room))
        return false;

    queue->max_waiting = length;
    return true;
}

static bool resize_events(mote_sim *sim, system_state *state, int used, int length) {
    if (!enlarge(sim, &state->events, sizeof *state->events, used, room_on_host(sim, length)))
        return false;

    state->points.events = state->events;
    state->max_events = length;
    return true;
}

int mote_requests_to_fill(const mote_sim *sim, const system_state *state, int index, int rows) {
    const emitter *from = &state->system->emitters.items[index];
    double least = floor(from->schedule.burst * mote_child_thinning_ratio(sim, state, from));
    return (int)(rows / fmax(least, 1)) + 1;
}

// Gives every part new memory, and keeps none of its contents.
static bool allocate_parts(mote_sim *sim, system_state *state) {
    const particle_system *system = state->system;
    uint32_t *rows = new_rows(sim, system, room_on_host(sim, state->capacity));
    // A grid will fill all its columns. Once they are touched, the next sim is told what is left.
    if (rows && system->info.grid)
        memset(rows, 0,
               (size_t)words_of_rows(sim, system, room_on_host(sim, state->capacity)) *
                   sizeof *rows);
    if (rows)
        move_rows(sim, state, rows, 0);

    bool ok = rows && (state->max_events == 0 || resize_events(sim, state, 0, state->max_events));
    for (int i = 0; ok && i < system->emitters.count; i++)
        if (system->emitters.items[i].source)
            ok = resize_queue(sim, state, i, 0, state->emitters[i].max_waiting);
    return ok;
}

static bool fail_for_memory(const mote_sim *sim, const system_state *state, mote_error *error) {
    return FAIL(error, MOTE_ERROR_MEMORY, "out of memory for the %d %s of \"%s\", at %d bytes each",
                state->capacity, state->system->info.grid ? "cells" : "points",
                state->system->info.name,
                state->system->info.bytes_per_point +
                    (total_columns(sim, state->system) - state->system->all_columns) * 4);
}

// A generous capacity costs nothing until it is used, so only the first points count.
static uint64_t first_bytes(const mote_sim *sim, const system_state *state) {
    const particle_system *system = state->system;
    int64_t points = 0;
    for (int i = 0; i < system->emitters.count; i++)
        points += system->emitters.items[i].count / state->thinning;

    int rows = room_on_host(sim, (int)MIN(points, state->capacity));
    return words_of_rows(sim, system, rows) * sizeof(uint32_t) +
           mote_sums_size(sim, state, state->capacity);
}

bool mote_check_memory(const mote_sim *sim, mote_error *error) {
    const system_state *largest = sim->systems;
    uint64_t total = 0, most = 0;
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        uint64_t bytes = first_bytes(sim, &sim->systems[i]);
        largest = bytes > most ? &sim->systems[i] : largest;
        most = MAX(most, bytes);
        total += bytes;
    }

    uint64_t left = memory_left(sim, total);
    if (total > left)
        mote_report(error, MOTE_ERROR_MEMORY, largest->system->where,
                    "out of memory: the scene needs %.0f MB, and %.0f MB are left; the %s of "
                    "\"%s\" take %.0f MB",
                    1e-6 * (double)total, 1e-6 * (double)left,
                    largest->system->info.grid ? "cells" : "points", largest->system->info.name,
                    1e-6 * (double)most);
    return total <= left;
}

bool mote_create_storage(mote_sim *sim, system_state *state) {
    const particle_system *system = state->system;
    int columns = total_columns(sim, system);
    state->columns = NEW_ARRAY(&sim->memory, void *, columns);
    state->targets = NEW_ARRAY(&sim->memory, void *, columns);
    state->emitters = NEW_ARRAY(&sim->memory, emitter_state, system->emitters.count);
    state->points.event_stride = sizeof(mote_event);
    state->max_events = system->max_events;

    bool ok = state->columns && state->targets && state->emitters;
    for (int i = 0; ok && i < system->emitters.count; i++)
        if (system->emitters.items[i].source)
            state->emitters[i].max_waiting = mote_requests_to_fill(sim, state, i, state->capacity);
    return (ok && allocate_parts(sim, state) && mote_reserve_sums(sim, state, state->capacity)) ||
           fail_for_memory(sim, state, sim->memory.error);
}

bool mote_make_host_copy(mote_sim *sim, mote_error *error) {
    if (has_host_copy(sim))
        return true;

    sim->is_mirrored = true; // for the check to count its rows
    sim->is_mirrored = mote_check_memory(sim, error);
    for (int i = 0; sim->is_mirrored && i < sim->effect->info.system_count; i++) {
        system_state *state = &sim->systems[i];
        sim->is_mirrored = (allocate_parts(sim, state) && mote_grow_solvers(sim, state)) ||
                           fail_for_memory(sim, state, error);
    }
    return sim->is_mirrored;
}

void mote_destroy_storage(mote_sim *sim, system_state *state) {
    for (int i = 0; state->emitters && i < state->system->emitters.count; i++) {
        retire(sim, state->emitters[i].requests);
        retire(sim, state->emitters[i].inherited);
    }
    retire(sim, state->events);
    retire(sim, state->storage);
    mote_release_retired(sim);
}

// Growth

void mote_unbound_system(mote_sim *sim, system_state *state) {
    if (state->is_unbounded)
        return;

    state->is_unbounded = true;
    state->grows |= state->system->may_grow;
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        const particle_system *child = &sim->effect->systems[i];
        for (int k = 0; k < child->emitters.count; k++) {
            const birth_source *from = child->emitters.items[k].source;
            if (from && &sim->systems[from->system] == state)
                mote_unbound_system(sim, &sim->systems[i]);
        }
    }
}

void mote_review_capacities(mote_sim *sim) {
    const uint32_t *given = sim->effect->inputs.items;
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        const particle_system *system = &sim->effect->systems[i];
        sim->systems[i].grows |= system->info.grows;
        for (int k = 0; k < system->capacity_inputs.count; k++) {
            int input = system->capacity_inputs.items[k];
            if (float_of_bits(sim->inputs[input]) > float_of_bits(given[input]))
                mote_unbound_system(sim, &sim->systems[i]);
        }
    }
}

// Doubling copies each item once on average.
static int grown_length(int length, int64_t wanted) {
    return (int)MIN(MAX(2 * (int64_t)length, wanted), MAX_POINTS);
}

// If the device cannot follow, `*room` goes back to what it was, and the host's spare room is
// unused.
static bool follow_on_device(mote_sim *sim, int *room, int before) {
    if (!sim->executor->follow_growth || sim->executor->follow_growth(sim))
        return true;

    *room = before;
    return false;
}

// Always false.
static bool note_shortage(mote_sim *sim, const system_state *state, int64_t wanted,
                          const char *what) {
    if (!sim->shortage.system)
        sim->shortage = (shortage){state->system, wanted, what, sim->shortage.cause};
    return false;
}

static bool resize_rows(mote_sim *sim, system_state *state, int capacity) {
    if (!has_host_copy(sim)) {
        state->capacity = capacity;
        return true;
    }

    int before = state->capacity;
    uint64_t bytes = words_of_rows(sim, state->system, capacity) * sizeof(uint32_t);
    uint32_t *rows =
        bytes <= memory_left(sim, bytes) ? new_rows(sim, state->system, capacity) : NULL;
    state->capacity = capacity;
    if (rows && mote_reserve_sums(sim, state, capacity) && mote_grow_solvers(sim, state)) {
        move_rows(sim, state, rows, state->points.count);
        return true;
    }

    retire(sim, rows);
    state->capacity = before;
    return false;
}

bool mote_reserve_rows(mote_sim *sim, system_state *state, int64_t count) {
    int room = state->capacity;
    if (count <= room || !state->grows)
        return true;

    return (count <= MAX_POINTS && resize_rows(sim, state, grown_length(room, count)) &&
            follow_on_device(sim, &state->capacity, room)) ||
           note_shortage(sim, state, count, "points");
}

bool mote_reserve_requests(mote_sim *sim, system_state *state, int index, int64_t count) {
    int room = state->emitters[index].max_waiting;
    if (count <= room || !state->grows)
        return true;

    return (count <= MAX_POINTS &&
            resize_queue(sim, state, index, state->emitters[index].waiting,
                         grown_length(room, count)) &&
            follow_on_device(sim, &state->emitters[index].max_waiting, room)) ||
           note_shortage(sim, state, count, "waiting births");
}

bool mote_reserve_events(mote_sim *sim, system_state *state, int64_t count) {
    int room = state->max_events;
    if (count <= room || !events_grow(state))
        return true;

    return (count <= MAX_POINTS &&
            resize_events(sim, state, state->points.event_count, grown_length(room, count)) &&
            follow_on_device(sim, &state->max_events, room)) ||
           note_shortage(sim, state, count, "events");
}

bool mote_check_growth(mote_sim *sim, mote_error *error) {
    shortage noted = sim->shortage;
    sim->shortage = (shortage){0};
    if (!noted.system)
        return true;

    if (noted.cause && noted.cause->status == MOTE_ERROR_SYSTEM)
        return FAIL(error, MOTE_ERROR_SYSTEM, "%s", noted.cause->message);

    const char *name = noted.system->info.name;
    if (noted.wanted > MAX_POINTS)
        return FAIL_LIMIT(error, noted.system->where,
                          "\"%s\" would hold %lld %s, and the limit is %d", name,
                          (long long)noted.wanted, noted.what, MAX_POINTS);

    mote_report(
        error, MOTE_ERROR_MEMORY, noted.system->where,
        "out of memory for %lld %s of \"%s\"%s%s; to bound its growth, give it a `capacity`",
        (long long)noted.wanted, noted.what, name, noted.cause ? ": " : "",
        noted.cause ? noted.cause->message : "");
    return false;
}
