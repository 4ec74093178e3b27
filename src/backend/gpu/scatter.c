// The arrays that passes scatter into, and their delivery, as in sim/scatter.c.
#include "backend/gpu/executor.h"

#define SUM_WORDS 4 // see shaders/sums.glsl

// Atomics on one address wait for each other, so threads spread over copies of a small target.
#define MAX_COPIES 128
#define WANTED_SUMS 16384

typedef struct delivery_arguments {
    gpu_array rows, sums;
    uint32_t copies;
    gpu_array column;
    uint32_t kind, replaces;
    gpu_array source_rows;
} delivery_arguments;

static int count_rows(const gpu_sim *device, const scatter_target *target) {
    return has_bands(target) ? MEASURE_BANDS
                             : MAX(device->sim->systems[target->system].capacity, 1);
}

static int count_copies(const gpu_sim *device, const scatter_target *target) {
    return MIN(DIVIDE_UP(WANTED_SUMS, count_rows(device, target)), MAX_COPIES);
}

bool mote_gpu_add_sums(gpu_sim *device) {
    const mote_effect *effect = device->sim->effect;
    if (effect->scatters.count == 0)
        return true;

    device->deliver =
        mote_gpu_executor_program(device, "deliver.comp", "DELIVER", sizeof(delivery_arguments));
    device->sums = NEW_ARRAY(device->heap.memory, gpu_array, effect->scatters.count);
    for (int i = 0; device->sums && i < effect->scatters.count; i++) {
        const scatter_target *target = &effect->scatters.items[i];
        size_t rows = (size_t)count_rows(device, target) * count_copies(device, target);
        device->sums[i] = mote_gpu_atomic_array(&device->heap, SUM_WORDS * rows, NULL);
    }
    return device->sums != NULL;
}

void mote_gpu_write_scatter(string_builder *text, const gpu_sim *device, const stage *passes) {
    for (int i = 0; i < passes->scatters.count; i++) {
        int number = passes->scatters.items[i];
        const scatter_target *target = &device->sim->effect->scatters.items[number];
        gpu_array extent =
            has_bands(target) ? GPU_NO_ARRAY : COUNTER(&device->systems[target->system], rows);
        mote_string_line(text, "#define SCATTER_TARGET_%d 0x%xu, 0x%xu, %du, %du", number,
                         device->sums[number], extent, count_copies(device, target),
                         (int)target->kind);
    }

    if (passes->scatters.count > 0) {
        mote_string_line(text, "#define MAX_SCATTERED_BITS 0x%xu", bits_of_float(MAX_SCATTERED));
        mote_string_line(text, "#include \"scatter.glsl\"");
    }
}

void mote_gpu_deliver(const gpu_sim *device, const gpu_system *from, const stage *passes) {
    for (int i = 0; i < passes->scatters.count; i++) {
        int number = passes->scatters.items[i];
        const scatter_target *target = &device->sim->effect->scatters.items[number];
        const gpu_system *system = &device->systems[target->system];
        delivery_arguments arguments = {.rows = COUNTER(system, rows),
                                        .sums = device->sums[number],
                                        .copies = (uint32_t)count_copies(device, target),
                                        .column = system->columns[target->column],
                                        .kind = target->kind,
                                        .replaces = target->replaces,
                                        .source_rows = COUNTER(from, rows)};
        mote_gpu_dispatch_over(device->deliver, &arguments, arguments.rows);
    }
}
