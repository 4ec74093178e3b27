// The software renderer's part in drawing the `liquid` layers.
#include "render/software/liquid.h"

#include "base/context.h"
#include "base/threads/parallel.h"
#include "effect/effect.h"
#include "render/liquid.h"
#include "render/software/liquid_splats.h"

#define BATCH 32768 // particles
#define BAND 16     // rows

struct liquid_renderer {
    const mote_drawing *drawing;
    const image_pass *passes[LIQUID_PASSES];
    const image_pass *place_passes[LIQUID_SPLATS], *amount_passes[LIQUID_SPLATS];
    planar_image places, amounts;
};

struct liquid_images {
    planar_image all[LIQUID_OWN_IMAGES];
};

typedef struct software_canvas {
    liquid_canvas base; // first, so that a callback can cast it
    liquid_renderer *renderer;
    hdr_framebuffer *framebuffer;
    sprite_drawer *draw_sprites;
    const void *user;

    planar_image images[LIQUID_IMAGES];
    splat_batch batch;
    bool clears;
} software_canvas;

static const image_pass *make_splat_pass(mote_drawing *drawing, liquid_splat kind,
                                         const char *result) {
    string_builder text = {.memory = &drawing->memory};
    mote_string_print(&text, "%s\n#define RESULT %s", splat_definition(kind), result);
    image_pass_desc desc = {"parts/liquid_rows.glsl", sizeof(splat_arguments), text.bytes};
    return text.failed ? NULL
                       : mote_image_pass_create(&drawing->memory, drawing->effect->context, &desc,
                                                PASS_REPLACE);
}

liquid_renderer *mote_liquid_create(mote_drawing *drawing) {
    arena *memory = &drawing->memory;
    liquid_renderer *self = NEW(memory, liquid_renderer);
    if (!self)
        return NULL;

    self->drawing = drawing;
    bool ok = mote_planar_create(&self->places, memory, BATCH, 1, 3) &&
              mote_planar_create(&self->amounts, memory, BATCH, 1, 4);

    for (liquid_pass i = 0; ok && i < LIQUID_PASSES; i++) {
        image_pass_desc desc = mote_liquid_pass(drawing, i);
        self->passes[i] =
            mote_image_pass_create(memory, drawing->effect->context, &desc,
                                   i == LIQUID_PASS_SHADE ? PASS_UNDER : PASS_REPLACE);
        ok = self->passes[i];
    }
    for (liquid_splat i = 0; ok && i < LIQUID_SPLATS; i++)
        ok = (self->place_passes[i] = make_splat_pass(drawing, i, "vec4(made.place, 0.0)")) &&
             (self->amount_passes[i] = make_splat_pass(drawing, i, "made.amount"));
    return ok ? self : NULL;
}

liquid_images *mote_liquid_images_create(arena *memory, const mote_drawing *drawing, int width,
                                         int height) {
    liquid_images *images = NEW(memory, liquid_images);
    for (liquid_image i = 0; images && i < LIQUID_OWN_IMAGES; i++) {
        liquid_shape shape = mote_liquid_shape(drawing, i, width, height);
        if (!mote_planar_create(&images->all[i], memory, shape.width, shape.height, shape.channels))
            return NULL;
    }
    return images;
}

static void splat_band(void *job, int chunk, int worker) {
    (void)worker;
    const software_canvas *canvas = job;
    const planar_image *target = canvas->batch.target;
    int top = chunk * BAND, end = MIN(top + BAND, target->height);
    if (canvas->clears)
        memset(planar_row(target, 0, top), 0, (size_t)(end - top) * target->stride * sizeof(float));
    LANES_CHOOSE(canvas->framebuffer->context->desc.simd, mote_rasterise_splats)
    (&canvas->batch, top, end);
}

// Runs parts/liquid_rows.glsl on the batch's particles, from row `first` on.
static void make_splats(software_canvas *canvas, const splat_job *job,
                        const float *const all[SPLAT_COLUMNS], int first) {
    splat_batch *batch = &canvas->batch;
    planar_image columns[2] = {{.width = batch->count, .height = 1},
                               {.width = batch->count, .height = 1}};
    for (int i = 0; i < SPLAT_COLUMNS; i++)
        columns[i / 4].channels[i % 4] = all[i] ? (float *)all[i] + first : NULL;

    image_job work = {canvas->renderer->place_passes[job->kind],
                      &batch->places,
                      &job->arguments,
                      {&columns[0], &columns[1]},
                      .box = &(pixel_box){0, batch->count - 1, 0, 0}};
    mote_image_pass_run(&work);
    work.pass = canvas->renderer->amount_passes[job->kind];
    work.target = &batch->amounts;
    mote_image_pass_run(&work);

    for (int i = batch->count; i % MAX_LANES; i++)
        batch->places.channels[1][i] = batch->places.channels[2][i] = 0;
}

static void splat(liquid_canvas *base, const splat_job *job) {
    software_canvas *canvas = (software_canvas *)base;
    const float *columns[SPLAT_COLUMNS];
    int count = mote_splat_columns(base->sim, job, columns);
    const planar_image *target = &canvas->images[job->target];

    for (int first = 0; first == 0 || first < count; first += BATCH) {
        canvas->clears = job->clears && first == 0;
        canvas->batch = (splat_batch){canvas->renderer->places, canvas->renderer->amounts,
                                      MIN(count - first, BATCH), job->kind, target};
        if (count > 0)
            make_splats(canvas, job, columns, first);
        mote_parallel_for(canvas->framebuffer->context, DIVIDE_UP(target->height, BAND), splat_band,
                          canvas);
    }
}

static void run(liquid_canvas *base, liquid_pass which, liquid_image target, const void *arguments,
                const liquid_image inputs[LIQUID_MAX_INPUTS]) {
    software_canvas *canvas = (software_canvas *)base;
    image_job job = {canvas->renderer->passes[which], &canvas->images[target],
                     .arguments = arguments, .keeps_alpha = target == LIQUID_MATTER};
    for (int i = 0; i < LIQUID_MAX_INPUTS; i++)
        job.images[i] = &canvas->images[inputs[i]];
    mote_image_pass_run(&job);
}

static void draw_front(liquid_canvas *base) {
    software_canvas *canvas = (software_canvas *)base;
    mote_framebuffer_clear(canvas->framebuffer);
    mote_framebuffer_move_to_matter(canvas->framebuffer);
    canvas->draw_sprites(canvas->user, base->sim);
    mote_framebuffer_flatten(canvas->framebuffer);
}

// With the liquid's own images.
static software_canvas make_canvas(liquid_renderer *self, const liquid_images *images,
                                   hdr_framebuffer *framebuffer, const mote_sim *sim) {
    const framebuffer_level *level = &framebuffer->levels[0];
    software_canvas canvas = {
        {self->drawing, sim, level->width, level->height, 1, splat, run, draw_front},
        self,
        .framebuffer = framebuffer};
    memcpy(canvas.images, images->all, sizeof images->all);
    return canvas;
}

const planar_image *mote_liquid_surface(liquid_renderer *self, const liquid_images *images,
                                        hdr_framebuffer *framebuffer, const mote_sim *sim) {
    software_canvas canvas = make_canvas(self, images, framebuffer, sim);
    mote_find_liquid_surface(&canvas.base);
    return &images->all[LIQUID_SURFACE];
}

void mote_liquid_draw(liquid_renderer *self, const liquid_images *images,
                      hdr_framebuffer *framebuffer, const mote_sim *sim,
                      sprite_drawer *draw_sprites, const void *user) {
    const framebuffer_level *level = &framebuffer->levels[0];
    software_canvas canvas = make_canvas(self, images, framebuffer, sim);
    planar_image *all = canvas.images;
    canvas.draw_sprites = draw_sprites;
    canvas.user = user;

    // Sprites are tested against the framebuffer's depths, so the solids' move out of the way.
    all[LIQUID_SOLID_DEPTHS] = all[LIQUID_FRONT_DEPTHS];
    all[LIQUID_FRONT_DEPTHS] = plane_image(framebuffer, framebuffer->depths);
    for (int y = 0; y < level->height; y++)
        memcpy(planar_row(&all[LIQUID_SOLID_DEPTHS], 0, y),
               planar_row(&all[LIQUID_FRONT_DEPTHS], 0, y), level->width * sizeof(float));

    all[LIQUID_LIGHT] = all[LIQUID_MATTER] = level_image(framebuffer, 0);
    for (int i = 0; framebuffer->matter && i < 3; i++)
        all[LIQUID_MATTER].channels[i] = framebuffer->matter + i * level->stride;

    all[LIQUID_BACKDROP] = framebuffer->backdrop;
    for (liquid_image i = LIQUID_HAZE; i < LIQUID_IMAGES; i++)
        all[i] = framebuffer->surfaces[solids_image(i)];

    mote_framebuffer_flatten(framebuffer);
    mote_draw_liquid(&canvas.base);
}
