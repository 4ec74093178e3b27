// The arrays that passes scatter into, and their delivery, as in sim/scatter.c.
#include "backend/gpu/executor.h"

#define SUM_WORDS 3 // see shaders/sums.glsl

typedef struct delivery_arguments {
    gpu_array rows, sums, column;
    uint32_t kind, replaces;
    gpu_array source_rows;
} delivery_arguments;

bool mote_gpu_add_sums(gpu_sim *device) {
    const mote_effect *effect = device->sim->effect;
    if (effect->scatters.count == 0)
        return true;

    device->deliver =
        mote_gpu_executor_program(device, "deliver.comp", "DELIVER", sizeof(delivery_arguments));
    device->sums = NEW_ARRAY(device->heap.memory, gpu_array, effect->scatters.count);
    for (int i = 0; device->sums && i < effect->scatters.count; i++) {
        size_t rows = (size_t)device->sim->systems[effect->scatters.items[i].system].capacity;
        device->sums[i] = mote_gpu_atomic_array(&device->heap, SUM_WORDS * rows, NULL);
    }
    return device->sums != NULL;
}

void mote_gpu_write_scatter(string_builder *text, const gpu_sim *device, const stage *passes) {
    for (int i = 0; i < passes->scatters.count; i++) {
        int number = passes->scatters.items[i];
        const scatter_target *target = &device->sim->effect->scatters.items[number];
        mote_string_line(text, "#define SCATTER_TARGET_%d 0x%xu, 0x%xu, %du", number,
                         device->sums[number], COUNTER(&device->systems[target->system], rows),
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
                                        .column = system->columns[target->column],
                                        .kind = target->kind,
                                        .replaces = target->replaces,
                                        .source_rows = COUNTER(from, rows)};
        mote_gpu_dispatch_over(device->deliver, &arguments, arguments.rows);
    }
}
