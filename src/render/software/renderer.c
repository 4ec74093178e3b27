// The public renderer: a drawing, a film to draw it on, and the picture.
#include "mote/render.h"

#include "base/context.h"
#include "base/simd/float_mode.h"
#include "render/camera/rig.h"
#include "render/point_set.h"
#include "render/software/compositor.h"
#include "render/software/crowd_map.h"
#include "render/software/mesh_pass.h"
#include "render/software/sprites.h"
#include "render/software/tone_map.h"

// All that depends on the picture's size.
typedef struct plate {
    hdr_framebuffer canvas;
    painter *brush;
    uint8_t *pixels;
    mote_image image;
} plate;

// It lives in its drawing's memory.
struct mote_renderer {
    mote_drawing *drawing;
    compositor *blender; // NULL if there are never any cards
    figures *opaque;     // or solids
    plate *picture;
    bool has_hosts_camera; // in the drawing's frame
};

static void destroy_plate(const mote_context *context, plate *picture) {
    if (!picture)
        return;

    mote_painter_destroy(picture->brush);
    mote_framebuffer_release(&picture->canvas);
    mote_release(context, picture->pixels);
    mote_release(context, picture);
}

static bool fill_plate(const mote_renderer *renderer, int width, int height, plate *picture) {
    mote_context *context = renderer->drawing->effect->context;
    hdr_framebuffer *canvas = &picture->canvas;
    if (!mote_framebuffer_create(canvas, context, width, height) ||
        ((renderer->blender || renderer->opaque) &&
         !mote_framebuffer_add_planes(canvas, renderer->opaque)) ||
        (renderer->blender &&
         !mote_reserve_scratch(context, mote_compositor_scratch_size(canvas))) ||
        (renderer->opaque &&
         !mote_reserve_scratch(context, mote_figures_scratch_size(renderer->opaque, canvas))))
        return false;

    bool has_alpha = renderer->drawing->plan.style.is_transparent;
    picture->brush = mote_painter_create(canvas);
    picture->pixels = mote_allocate(context, (size_t)width * height, has_alpha ? 4 : 3);
    picture->image = (mote_image){width, height, has_alpha ? MOTE_PIXEL_RGBA8 : MOTE_PIXEL_RGB8,
                                  picture->pixels};
    return picture->brush && picture->pixels;
}

bool mote_renderer_resize(mote_renderer *renderer, int width, int height, mote_error *error) {
    if (!renderer)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the renderer is NULL");
    if (!mote_framebuffer_check_size(width, height, error))
        return false;

    const mote_context *context = renderer->drawing->effect->context;
    plate *made = mote_allocate_zeroed(context, 1, sizeof *made);
    bool ok = made && fill_plate(renderer, width, height, made);
    destroy_plate(context, ok ? renderer->picture : made);
    if (ok)
        renderer->picture = made;
    return ok || FAIL_MEMORY(error);
}

static bool make_tools(mote_renderer *renderer) {
    mote_drawing *drawing = renderer->drawing;
    int cards = drawing->cards->capacity;
    float_mode hosts = float_mode_enter();
    if (cards > 0)
        renderer->blender = mote_compositor_create(&drawing->memory, &drawing->frame, cards);
    if (drawing->frame.solid_count > 0)
        renderer->opaque = mote_figures_create(&drawing->memory, drawing);
    float_mode_leave(hosts);
    return (renderer->blender || cards == 0) &&
           (renderer->opaque || drawing->frame.solid_count == 0);
}

static mote_drawing *make_drawing(const mote_sim *sim, const mote_renderer_desc *desc,
                                  mote_error *error) {
    float_mode hosts = float_mode_enter();
    mote_drawing_desc wanted = {sizeof wanted, (float)desc->width / (float)desc->height,
                                desc->seconds, desc->still,
                                desc->system,  .dots = true};
    mote_drawing *drawing = mote_drawing_create(sim, &wanted, error);
    float_mode_leave(hosts);
    return drawing;
}

static const mote_renderer_desc default_desc = {
    .size = sizeof(mote_renderer_desc),
    .width = 1280,
    .height = 720,
    .seconds = 5,
};

void mote_renderer_desc_init(mote_renderer_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

mote_renderer *mote_renderer_create(const mote_sim *sim, const mote_renderer_desc *desc,
                                    mote_error *error) {
    mote_renderer_desc settled = default_desc;
    if (!mote_read_desc(&settled, desc, error) ||
        !mote_framebuffer_check_size(settled.width, settled.height, error))
        return NULL;

    mote_drawing *drawing = make_drawing(sim, &settled, error);
    if (!drawing)
        return NULL;

    mote_renderer *renderer = NEW(&drawing->memory, mote_renderer);
    if (!renderer) {
        mote_drawing_destroy(drawing);
        (void)FAIL_MEMORY(error);
        return NULL;
    }

    renderer->drawing = drawing;
    if ((make_tools(renderer) || FAIL_MEMORY(error)) &&
        mote_renderer_resize(renderer, settled.width, settled.height, error))
        return renderer;

    mote_renderer_destroy(renderer);
    return NULL;
}

void mote_renderer_destroy(mote_renderer *renderer) {
    if (!renderer)
        return;

    destroy_plate(renderer->drawing->effect->context, renderer->picture);
    mote_compositor_destroy(renderer->blender);
    mote_figures_destroy(renderer->opaque);
    mote_drawing_destroy(renderer->drawing);
}

static void draw_dots(const mote_renderer *renderer, const mote_dots *dots, const mote_sim *sim) {
    layer part = {dots->system, .size = dots->size,
                  .tint = {dots->color.x, dots->color.y, dots->color.z}};
    sprite_set sprites = mote_layer_points(&part, sim).sprites;
    if (renderer->opaque)
        mote_hide_dots(renderer->opaque, &renderer->picture->canvas, &sprites);
    mote_draw_sprites(renderer->picture->brush, &renderer->drawing->through.eye, &sprites);
}

static void draw_frame(const mote_renderer *renderer, const mote_geometry *frame,
                       const mote_sim *sim) {
    const render_settings *plan = &renderer->drawing->plan;
    const view *eye = &renderer->drawing->through.eye;
    hdr_framebuffer *canvas = &renderer->picture->canvas;

    mote_framebuffer_clear(canvas);
    if (renderer->opaque)
        mote_draw_figures(renderer->opaque, canvas);
    if (plan->crowd >= 0)
        mote_draw_crowd_map(canvas, plan, eye, sim);
    for (int i = 0; i < frame->dots_count; i++)
        draw_dots(renderer, &frame->dots[i], sim);
    if (frame->card_count > 0)
        mote_composite(renderer->blender, canvas, eye, frame->cards, frame->card_count);
    mote_develop(canvas, &plan->style, renderer->picture->pixels);
}

const mote_image *mote_render(mote_renderer *renderer, const mote_sim *sim, mote_error *error) {
    if (!renderer) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the renderer is NULL");
        return NULL;
    }

    const mote_camera *camera = renderer->has_hosts_camera ? mote_renderer_camera(renderer) : NULL;
    const mote_geometry *frame =
        mote_drawing_update(renderer->drawing, sim, camera, renderer->picture->image.height, error);
    if (!frame)
        return NULL;

    float_mode hosts = float_mode_enter();
    draw_frame(renderer, frame, sim);
    float_mode_leave(hosts);
    return &renderer->picture->image;
}

const mote_camera *mote_renderer_camera(const mote_renderer *renderer) {
    return renderer ? &renderer->drawing->frame.camera : NULL;
}

bool mote_renderer_set_camera(mote_renderer *renderer, const mote_camera *camera,
                              mote_error *error) {
    if (!renderer)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the renderer is NULL");
    if (camera && !mote_read_camera(&renderer->drawing->frame.camera, camera, error))
        return false;

    renderer->has_hosts_camera = camera != NULL;
    return true;
}
