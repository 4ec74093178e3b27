// Runs a compiled image pass, a span of pixels at a time.
#include "base/context.h"
#include "base/threads/parallel.h"
#include "render/software/image_program.h"

#include <limits.h>

#define ROWS_PER_CHUNK 8

typedef struct pass_run {
    const image_pass *pass;
    planar_image images[PASS_MAX_IMAGES + 1];
    pixel_box box;
    int stored_channels;
    pass_inputs inputs;
    vm_table tables[4 * (PASS_MAX_IMAGES + 1)];
    int offsets[PASS_MAX_TAPS][2];
} pass_run;

bool mote_planar_create(planar_image *image, arena *memory, int width, int height,
                        int channel_count) {
    // An odd number of cache lines, so that a column's pixels do not share a cache set.
    int line = (DIVIDE_UP(width, CACHE_LINE_ROWS) | 1) * CACHE_LINE_ROWS;
    int stride = channel_count * line;
    float *floats = RESERVE_ARRAY(memory, float, (size_t)stride *height);
    *image = (planar_image){width, height, .stride = stride, .alpha_stride = stride};
    for (int i = 0; floats && i < channel_count; i++)
        image->channels[i] = floats + i * line;
    return floats;
}

// A tap's coordinate for pixel (0, 0).
static uint32_t evaluate(const pass_run *run, ir_value value) {
    const ir_instruction *step = &run->pass->code[value];
    if (step->op == IR_INPUT)
        return ((const uint32_t *)&run->inputs)[step->immediate];
    if (step->op >= IR_ARITHMETIC_COUNT)
        return step->op == IR_CONSTANT ? step->immediate : 0;

    uint32_t operands[3] = {0};
    for (int i = 0; i < step->operand_count; i++)
        operands[i] = evaluate(run, step->operands[i]);
    return mote_ir_evaluate(step->op, operands[0], operands[1], operands[2]);
}

// `count` values from (x, y) on: in the image itself, or in `room` if they reach past its sides.
static float *load_span(const planar_image *image, int channel, int x, int y, int count,
                        float *room) {
    if (!image->channels[channel])
        return memset(room, 0, count * sizeof *room);

    float *row = planar_row(image, channel, MIN(MAX(y, 0), image->height - 1));
    if (x >= 0 && x + count <= image->width)
        return row + x;

    int first = MIN(MAX(-x, 0), count);
    int end = MIN(MAX(image->width - x, first), count);
    for (int i = 0; i < first; i++)
        room[i] = row[0];
    if (end > first)
        memcpy(room + first, row + (x + first), (end - first) * sizeof *room);
    for (int i = end; i < count; i++)
        room[i] = row[image->width - 1];
    return room;
}

static void run_span(const pass_run *run, const mote_context *alone, span_scratch *own, int x,
                     int y) {
    const image_pass *pass = run->pass;
    int count = MIN(PASS_SPAN, run->box.right + 1 - x);
    own->inputs.first_pixel[0] = x;
    own->inputs.first_pixel[1] = y;

    int spans = 0;
    for (; spans < 4; spans++)
        own->columns[spans] = own->spans[spans];
    for (int i = 0; i < pass->taps.count; i++) {
        const pass_tap *tap = &pass->taps.items[i];
        for (int channel = 0; channel < 4; channel++)
            if (tap->is_loaded[channel])
                own->columns[4 + 4 * i + channel] = load_span(
                    &run->images[tap->image], channel, x + run->offsets[i][0],
                    y + run->offsets[i][1], ROUND_UP(count, VM_GROUP), own->spans[spans++]);
    }

    mote_vm_run(alone, &(vm_job){.program = pass->program,
                                 .inputs = (const uint32_t *)&own->inputs,
                                 .tables = run->tables,
                                 .sources = own->columns,
                                 .targets = own->columns,
                                 .count = count,
                                 .end = count,
                                 .max_iterations = INT_MAX});

    const planar_image *target = &run->images[TARGET_IMAGE];
    for (int channel = 0; channel < run->stored_channels; channel++)
        if (target->channels[channel])
            memcpy(planar_row(target, channel, y) + x, own->spans[channel], count * sizeof(float));
}

static void run_rows(void *job, int chunk, int worker) {
    const pass_run *run = job;
    const mote_context *context = run->pass->context;
    mote_context alone = {.desc = context->desc, .scratch = worker_scratch(context, worker)};
    span_scratch *own = (void *)(alone.scratch + span_scratch_start(run->pass));
    own->inputs = run->inputs;

    int top = run->box.top + chunk * ROWS_PER_CHUNK;
    for (int y = top; y < top + ROWS_PER_CHUNK && y <= run->box.bottom; y++)
        for (int x = run->box.left; x <= run->box.right; x += PASS_SPAN)
            run_span(run, &alone, own, x, y);
}

static void bind_image(pass_run *run, int index, const planar_image *image) {
    run->images[index] = *image;
    run->inputs.images[index] = (struct image_layout){{image->width - 1, image->height - 1},
                                                      {image->stride, image->alpha_stride}};
    for (int i = 0; i < 4; i++)
        if (image->channels[i])
            run->tables[4 * index + i] = (vm_table){
                image->channels[i],
                (int)(planar_row(image, i, image->height - 1) - image->channels[i]) + image->width};
}

void mote_image_pass_run(const image_job *job) {
    const image_pass *pass = job->pass;
    pass_run run = {pass, .box = {0, job->target->width - 1, 0, job->target->height - 1}};
    run.stored_channels = job->keeps_alpha ? 3 : 4;
    if (job->box)
        run.box = (pixel_box){MAX(job->box->left, 0), MIN(job->box->right, run.box.right),
                              MAX(job->box->top, 0), MIN(job->box->bottom, run.box.bottom)};
    if (pass->argument_size > 0)
        memcpy(run.inputs.arguments, job->arguments, pass->argument_size);

    bind_image(&run, TARGET_IMAGE, job->target);
    for (int i = 0; i < PASS_MAX_IMAGES; i++)
        if (job->images[i])
            bind_image(&run, i, job->images[i]);

    for (int i = 0; i < pass->taps.count; i++) {
        const pass_tap *tap = &pass->taps.items[i];
        for (int axis = 0; axis < 2 && memchr(tap->is_loaded, true, 4); axis++)
            run.offsets[i][axis] = (int32_t)evaluate(&run, tap->at[axis]);
    }

    int rows = MAX(run.box.bottom + 1 - run.box.top, 0);
    mote_parallel_for(pass->context, DIVIDE_UP(rows, ROWS_PER_CHUNK), run_rows, &run);
}
