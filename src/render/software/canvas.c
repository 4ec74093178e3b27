// The software renderer's backdrop and trails.
#include "render/software/canvas.h"

#include "base/context.h"

static bool fit_backdrop(canvas *self, const mote_texture *image, int width, int height) {
    mote_vec4 *pixels = mote_allocate(self->memory.context, (size_t)width * height, sizeof *pixels);
    bool is_made = pixels && mote_planar_create(&self->fitted, &self->memory, width, height, 3);
    if (is_made)
        mote_fit_backdrop(image, width, height, pixels);

    for (int y = 0; is_made && y < height; y++)
        for (int k = 0; k < 3; k++)
            for (int x = 0; x < width; x++)
                planar_row(&self->fitted, k, y)[x] = ((float *)&pixels[(size_t)y * width + x])[k];
    mote_release(self->memory.context, pixels);
    return is_made;
}

bool mote_canvas_create(canvas *self, const mote_drawing *drawing, hdr_framebuffer *framebuffer) {
    mote_context *context = framebuffer->context;
    int width = framebuffer->levels[0].width, height = framebuffer->levels[0].height;
    self->memory.context = context;
    if (!has_backdrop(drawing) && !keeps_trails(drawing))
        return true;

    self->replace = mote_image_pass_create(&self->memory, context, RESCALE_PASS, PASS_REPLACE);
    if (keeps_trails(drawing) &&
        !((self->over = mote_image_pass_create(&self->memory, context, RESCALE_PASS, PASS_OVER)) &&
          mote_framebuffer_create(&self->trails, context, width, height) &&
          mote_framebuffer_add_planes(&self->trails, false, framebuffer->matter)))
        return false;

    const mote_texture *image = &drawing->frame.backdrop;
    return self->replace && (image->width == 0 || fit_backdrop(self, image, width, height)) &&
           (!has_backdrop(drawing) ||
            mote_planar_create(&framebuffer->backdrop, &self->memory, width, height, 3));
}

void mote_canvas_release(canvas *self) {
    if (self->trails.context)
        mote_framebuffer_release(&self->trails);
    mote_arena_release(&self->memory);
}

static planar_image matter_image(const hdr_framebuffer *framebuffer, float *coverage) {
    planar_image image = level_image(framebuffer, 0);
    for (int k = 0; k < 3; k++)
        image.channels[k] = framebuffer->matter + k * framebuffer->levels[0].stride;
    image.channels[3] = coverage;
    return image;
}

// Draws the trails into a framebuffer, which may be their own.
static void draw_trails(const canvas *self, const image_pass *blend, const hdr_framebuffer *into,
                        float gain) {
    rescale_arguments arguments = {.gain = {gain, gain, gain, gain}};
    planar_image target = level_image(into, 0), trails = level_image(&self->trails, 0);
    mote_image_pass_run(&(image_job){blend, &target, &arguments, .images = {&trails}});
    if (!into->matter)
        return;

    target = matter_image(into, NULL);
    trails = matter_image(&self->trails, self->trails.coverage);
    mote_image_pass_run(&(image_job){blend, &target, &arguments, .images = {&trails}});
}

void mote_fade_trails(canvas *self, float kept) {
    draw_trails(self, self->replace, &self->trails, kept);
}

void mote_paint_trails(canvas *self, compositor *cards, const mote_drawing *drawing,
                       const hdr_framebuffer *framebuffer) {
    const draw_list *list = drawing->draw_list;
    hdr_framebuffer trails = self->trails;
    trails.depths = framebuffer->depths;
    mote_composite(cards, &trails, &drawing->lens.eye,
                   (card_queue){list->slots, list->ordered_count, list->scratch.order,
                                found_spots(list), false});
}

void mote_draw_canvas(const canvas *self, compositor *cards, const mote_drawing *drawing,
                      hdr_framebuffer *framebuffer) {
    rescale_arguments start = backdrop_arguments(&drawing->frame);
    if (has_backdrop(drawing))
        mote_image_pass_run(
            &(image_job){self->replace, &framebuffer->backdrop, &start,
                         .images = {self->fitted.width > 0 ? &self->fitted : NULL}});
    if (drawing->draw_list->multiplies)
        mote_composite(cards, framebuffer, &drawing->lens.eye, queue_of(drawing->draw_list, true));
    if (self->over)
        draw_trails(self, self->over, framebuffer, 1);
}
