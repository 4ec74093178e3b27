// The host's read-backs: it requests a sim's counts, events or particles, and polls for them.
#include "backend/gpu/executor.h"

typedef struct readback_part {
    gpu_readback from;
    void *to;
} readback_part;

typedef struct system_copy {
    mote_points points;
    void **columns; // one for each of the system's attribute columns; NULL unless it was asked for
} system_copy;

struct mote_gl_readback {
    arena memory; // holds all of it
    gpu_sim *device;
    uint64_t uploads; // the device's, at the request

    LIST(readback_part) parts;
    int collected;
    mote_gl_progress progress;
    mote_error failure;

    void *counts;
    system_copy *systems;
    bool is_over;
};

static const mote_gl_readback_desc default_desc = {.size = sizeof(mote_gl_readback_desc)};

void mote_gl_readback_desc_init(mote_gl_readback_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

// Requesting

static bool is_chosen(const mote_gl_readback_desc *desc, const particle_system *system) {
    return !desc->system || same_text(desc->system, system->info.name);
}

static bool check_column(const mote_effect *effect, const mote_gl_readback_desc *desc,
                         const char *name, mote_error *error) {
    int last = 0;
    for (int i = 0; i < effect->info.system_count; i++) {
        if (!is_chosen(desc, &effect->systems[i]))
            continue;
        if (name && find_column(&effect->systems[i], name) != NO_COLUMN)
            return true;
        last = i;
    }
    return mote_effect_find_column(effect, last, name, error) >= 0;
}

static bool check_desc(const mote_effect *effect, const mote_gl_readback_desc *desc,
                       mote_error *error) {
    if (desc->system && mote_effect_find_system(effect, desc->system, error) < 0)
        return false;
    if (desc->column_count < 0 || (desc->column_count > 0 && !desc->columns))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the count is below 0, or the columns are NULL");

    for (int i = 0; i < desc->column_count; i++)
        if (!check_column(effect, desc, desc->columns[i], error))
            return false;
    return true;
}

// Returns where the words will be, or NULL after a failure.
static void *request(mote_gl_readback *self, gpu_array from, size_t words) {
    const gpu_heap *heap = &self->device->heap;
    if (self->failure.status != MOTE_OK)
        return NULL;

    void *to = NEW_ARRAY(&self->memory, uint32_t, words + 1);
    if (!to || !PUSH(&self->memory, self->parts, (readback_part){.to = to}))
        return NULL;

    gpu_readback started = mote_gpu_request(heap, from, words);
    self->parts.items[self->parts.count - 1].from = started;
    if (words > 0 && !started.buffer && mote_gpu_check(heap->gl, &self->failure))
        (void)FAIL(&self->failure, MOTE_ERROR_MEMORY,
                   "%s is out of memory for a read-back of %.0f MB", heap->gl->info.renderer,
                   1e-6 * (double)started.size);
    return to;
}

// The count is not known yet, so this asks for as many rows and events as there may be.
static void request_system(mote_gl_readback *self, const mote_gl_readback_desc *desc,
                           const gpu_system *system, system_copy *copy) {
    const particle_system *plan = system->state->system;
    size_t rows = (size_t)system->bounds.rows;
    if (desc->events)
        copy->points.events =
            request(self, system->events, system->bounds.events * WORDS_OF(mote_event));

    if (desc->points) {
        const gpu_array *shown = system->columns + shown_column(self->device->sim, plan, COLUMN_P);
        copy->points.id = request(self, system->columns[COLUMN_ID], rows);
        copy->points.x = request(self, shown[0], rows);
        copy->points.y = request(self, shown[1], rows);
        copy->points.z = request(self, shown[2], rows);
    }

    copy->columns = NEW_ARRAY(&self->memory, void *, plan->info.column_count);
    for (int i = 0; copy->columns && i < desc->column_count; i++) {
        int column = find_column(plan, desc->columns[i]);
        if (column != NO_COLUMN && !copy->columns[column])
            copy->columns[column] = request(self, system->columns[column], rows);
    }
}

// Whether only spawn requests that are queued on the device could bring more births.
static bool has_stopped_emitting(const mote_sim *sim, const system_state *state) {
    for (int i = 0; i < state->system->emitters.count; i++)
        if (!state->system->emitters.items[i].source && mote_may_spawn(sim, state, i))
            return false;
    return true;
}

static void request_all(mote_gl_readback *self, const mote_gl_readback_desc *desc) {
    gpu_sim *device = self->device;
    int count = device->sim->effect->info.system_count;
    mote_gpu_upload_edits(device);
    device->polls |= desc->events || desc->points || desc->column_count > 0;
    self->uploads = device->uploads;
    self->is_over = true;

    self->systems = NEW_ARRAY(&self->memory, system_copy, count);
    for (int i = 0; self->systems && i < count; i++) {
        const gpu_system *system = &device->systems[i];
        self->is_over &= has_stopped_emitting(device->sim, system->state);
        if (is_chosen(desc, system->state->system))
            request_system(self, desc, system, &self->systems[i]);
    }
    self->counts = request(self, device->counters, device->counter_words);
}

mote_gl_readback *mote_gl_sim_request(mote_sim *sim, const mote_gl_readback_desc *desc,
                                      mote_error *error) {
    gpu_sim *device = mote_gpu_sim_of(sim, error);
    mote_gl_readback_desc wanted = default_desc;
    if (!device || !mote_read_desc(&wanted, desc, error) ||
        !check_desc(sim->effect, &wanted, error))
        return NULL;

    gpu_scope scope;
    arena memory = {.context = sim->effect->context, .error = error};
    mote_gl_readback *self = NEW(&memory, mote_gl_readback);
    if (!self || !mote_gpu_enter(device->heap.gl, &scope, error)) {
        mote_arena_release(&memory);
        return NULL;
    }

    *self = (mote_gl_readback){.memory = memory, .device = device};
    self->memory.error = &self->failure;
    request_all(self, &wanted);
    mote_gpu_leave(&scope);
    if (mote_gpu_check(device->heap.gl, &self->failure) && self->failure.status == MOTE_OK)
        return self;

    if (error)
        *error = self->failure;
    mote_gl_readback_destroy(self);
    return NULL;
}

// Collecting

static void read_counts(mote_gl_readback *self, int index) {
    gpu_sim *device = self->device;
    const gpu_system *system = &device->systems[index];
    const gpu_counts *counts = counts_in(device, system, self->counts);
    mote_points *points = &self->systems[index].points;
    mote_gpu_read_counters(&counts->system, points);
    points->event_stride = sizeof(mote_event);
    if (!points->events)
        points->event_count = 0;

    self->is_over &= points->count == 0;
    for (int i = 0; i < system->state->system->emitters.count; i++)
        self->is_over &= counts->emitters[i].waiting[GPU_EXTENT_COUNT] == 0;

    // Trouble from before the host changed the sim may no longer be the sim's.
    if (self->uploads == device->uploads && system->current.on_device)
        mote_gpu_report_trouble(device, system, &counts->system);
}

static void collect(mote_gl_readback *self) {
    mote_gl *gl = self->device->heap.gl;
    for (; self->collected < self->parts.count; self->collected++) {
        readback_part part = self->parts.items[self->collected];
        if (!mote_gpu_collect(gl, part.from, part.to, false))
            return;
    }

    const mote_sim *sim = self->device->sim;
    for (int i = 0; i < sim->effect->info.system_count && mote_gpu_check(gl, NULL); i++)
        read_counts(self, i);
    bool is_sound =
        mote_gpu_check_sim(self->device, &self->failure) && mote_check_loops(sim, &self->failure);
    self->progress = is_sound ? MOTE_GL_READY : MOTE_GL_FAILED;
}

mote_gl_progress mote_gl_readback_poll(mote_gl_readback *readback, mote_error *error) {
    if (!readback) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the read-back is NULL");
        return MOTE_GL_FAILED;
    }

    if (readback->progress == MOTE_GL_PENDING) {
        gpu_scope scope;
        if (!mote_gpu_enter(readback->device->heap.gl, &scope, error))
            return MOTE_GL_FAILED;

        collect(readback);
        mote_gpu_leave(&scope);
    }

    if (readback->progress == MOTE_GL_FAILED && error)
        *error = readback->failure;
    return readback->progress;
}

static int find_system(const mote_gl_readback *readback, const char *system) {
    if (!readback || readback->progress != MOTE_GL_READY)
        return -1;
    return mote_effect_find_system(readback->device->sim->effect, system, NULL);
}

const mote_points *mote_gl_readback_points(const mote_gl_readback *readback, const char *system) {
    int index = find_system(readback, system);
    return index < 0 ? NULL : &readback->systems[index].points;
}

const void *mote_gl_readback_column(const mote_gl_readback *readback, const char *system,
                                    const char *column) {
    int index = find_system(readback, system);
    if (index < 0 || !column || !readback->systems[index].columns)
        return NULL;

    int found = find_column(&readback->device->sim->effect->systems[index], column);
    return found == NO_COLUMN ? NULL : readback->systems[index].columns[found];
}

bool mote_gl_readback_is_over(const mote_gl_readback *readback) {
    return readback && readback->progress == MOTE_GL_READY && readback->is_over;
}

void mote_gl_readback_destroy(mote_gl_readback *readback) {
    if (!readback)
        return;

    gpu_scope scope;
    mote_gl *gl = readback->device->heap.gl;
    if (readback->collected < readback->parts.count && mote_gpu_enter(gl, &scope, NULL)) {
        for (int i = readback->collected; i < readback->parts.count; i++)
            mote_gpu_collect(gl, readback->parts.items[i].from, NULL, true);
        mote_gpu_leave(&scope);
    }
    mote_arena_release(&readback->memory);
}
