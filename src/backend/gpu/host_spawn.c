// Uploads the values of mote_sim_spawn, and writes them into rows that only the device knows.
#include "backend/gpu/executor.h"

#define MAX_STAGED_WORDS 16384

typedef struct spawn_arguments {
    gpu_array rows, staged;
    uint32_t column_count, first, count;
} spawn_arguments;

bool mote_gpu_add_host_spawning(gpu_sim *device) {
    gpu_heap *heap = &device->heap;
    size_t most = MIN(MAX_STAGED_WORDS, heap->gl->info.max_buffer_bytes / 4);
    device->staged_words = 0;
    for (int i = 0; i < device->sim->effect->info.system_count; i++) {
        gpu_system *system = &device->systems[i];
        const particle_system *plan = system->state->system;
        size_t columns = (size_t)plan->kept_columns;
        size_t words = MIN(columns * ((size_t)system->state->capacity + 1), most);
        device->staged_words = MAX(device->staged_words, MAX(words, 2 * columns));
        if (!has_unmoved_births(plan) && !mote_gpu_add_stage(device, system, &plan->first_look))
            return false;
    }

    device->staged = mote_gpu_array(heap, device->staged_words, NULL);
    device->to_stage = NEW_ARRAY(heap->memory, uint32_t, device->staged_words);
    device->write_host_values =
        mote_gpu_program(heap, "host_spawn.comp", "", sizeof(spawn_arguments));
    return device->to_stage != NULL;
}

bool mote_gpu_compile_host_spawning(gpu_sim *device) {
    gpu_heap *heap = &device->heap;
    device->has_host_spawns = true;
    device->memory.error = &device->failure;
    while (heap->programs.count < device->all_programs &&
           mote_gpu_link(heap->programs.items[heap->programs.count]))
        heap->programs.count++;
    device->memory.error = NULL;
    return heap->programs.count == device->all_programs;
}

static void stage_values(const gpu_sim *device, const system_state *state, spawn_arguments part) {
    uint32_t *next = device->to_stage + part.column_count;
    for (int column = 0; column < state->system->kept_columns; column++) {
        const mote_spawn_column *from = mote_find_host_values(state, column);
        for (uint32_t i = 0; from && i < part.count; i++)
            *next++ = host_value(from, (int)(part.first + i));
    }
    mote_gpu_upload(&device->heap, part.staged, device->to_stage, next - device->to_stage);
}

void mote_gpu_copy_host_columns(const gpu_sim *device, const gpu_system *system) {
    const system_state *state = system->state;
    spawn_arguments part = {.rows = COUNTER(system, spawn_batch), .staged = device->staged};
    for (int column = 0; column < state->system->kept_columns; column++)
        if (mote_find_host_values(state, column))
            device->to_stage[part.column_count++] = system->columns[column];

    uint32_t count = part.column_count > 0 ? (uint32_t)system->bounds.spawn_batch : 0;
    for (; part.first < count; part.first += part.count) {
        part.count =
            MIN(count - part.first, (uint32_t)device->staged_words / part.column_count - 1);
        stage_values(device, state, part);
        mote_gpu_dispatch(device->write_host_values, &part, part.count);
    }
}
