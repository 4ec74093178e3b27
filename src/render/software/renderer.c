// mote_renderer, the software renderer: a drawing, an HDR framebuffer, and the final picture.
#include "mote/render.h"

#include "base/context.h"
#include "base/simd/float_mode.h"
#include "render/camera/rig.h"
#include "render/passes/passes.h"
#include "render/point_set.h"
#include "render/software/canvas.h"
#include "render/software/crowd_map.h"
#include "render/software/liquid.h"
#include "render/software/mesh_pass.h"
#include "render/software/sprites.h"
#include "render/software/tone_map.h"

// All that depends on the picture's size.
typedef struct render_target {
    hdr_framebuffer framebuffer;
    sprite_pass *sprite_pass;
    arena memory;
    const liquid_images *liquid;
    canvas canvas;
    uint8_t *pixels;
    mote_image image;
    float *linear; // NULL until passes are first asked for
} render_target;

// Allocated in its drawing's arena.
struct mote_renderer {
    mote_drawing *drawing;
    compositor *compositor;  // NULL if there are never any cards
    mesh_pass *opaque;       // NULL unless the drawing has surfaces
    liquid_renderer *liquid; // NULL if there is none
    render_target *picture;
    int resizes;                  // the drawing's, when the passes last made room
    bool has_host_camera;         // which is kept in drawing->frame.camera
    pass_renderer *pass_renderer; // NULL until it is needed
    mote_passes passes;
};

static void destroy_target(const mote_context *context, render_target *picture) {
    if (!picture)
        return;

    mote_sprite_pass_destroy(picture->sprite_pass);
    mote_canvas_release(&picture->canvas);
    mote_framebuffer_release(&picture->framebuffer);
    mote_arena_release(&picture->memory);
    mote_release(context, picture->pixels);
    mote_release(context, picture->linear);
    mote_release(context, picture);
}

static bool init_target(const mote_renderer *renderer, int width, int height,
                        render_target *picture) {
    mote_context *context = renderer->drawing->effect->context;
    hdr_framebuffer *framebuffer = &picture->framebuffer;
    if (!mote_framebuffer_create(framebuffer, context, width, height) ||
        ((renderer->compositor || renderer->opaque || renderer->drawing->settings.maps.count > 0) &&
         !mote_framebuffer_add_planes(framebuffer, renderer->opaque,
                                      separates_matter(renderer->drawing))) ||
        (renderer->compositor &&
         !mote_reserve_scratch(context, mote_compositor_scratch_size(framebuffer))) ||
        (renderer->opaque && !mote_mesh_pass_fit(renderer->opaque, framebuffer)))
        return false;

    picture->memory = (arena){.context = context};
    if (renderer->liquid && !(picture->liquid = mote_liquid_images_create(
                                  &picture->memory, renderer->drawing, width, height)))
        return false;

    float_mode saved_mode = float_mode_enter();
    bool has_canvas = mote_canvas_create(&picture->canvas, renderer->drawing, framebuffer);
    float_mode_leave(saved_mode);

    bool has_alpha = renderer->drawing->settings.tone.is_transparent;
    picture->sprite_pass = mote_sprite_pass_create(framebuffer);
    picture->pixels = mote_allocate(context, (size_t)width * height, has_alpha ? 4 : 3);
    picture->image = (mote_image){width, height, has_alpha ? MOTE_PIXEL_RGBA8 : MOTE_PIXEL_RGB8,
                                  picture->pixels};
    return has_canvas && picture->sprite_pass && picture->pixels;
}

bool mote_renderer_resize(mote_renderer *renderer, int width, int height, mote_error *error) {
    if (!renderer)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the renderer is NULL");
    if (!mote_framebuffer_check_size(width, height, error))
        return false;

    const mote_context *context = renderer->drawing->effect->context;
    render_target *resized = mote_allocate_zeroed(context, 1, sizeof *resized);
    bool ok = resized && init_target(renderer, width, height, resized);
    destroy_target(context, ok ? renderer->picture : resized);
    if (ok)
        renderer->picture = resized;
    return ok || FAIL_MEMORY(error);
}

static bool make_room(mote_renderer *renderer) {
    const mote_drawing *drawing = renderer->drawing;
    if (renderer->resizes == drawing->resizes)
        return true;
    if ((renderer->compositor &&
         !mote_compositor_reserve(renderer->compositor, drawing->draw_list)) ||
        (renderer->opaque && !mote_mesh_pass_reserve(renderer->opaque)))
        return false;

    renderer->resizes = drawing->resizes;
    return true;
}

static bool create_passes(mote_renderer *renderer, mote_error *error) {
    mote_drawing *drawing = renderer->drawing;
    bool has_cards = may_have_cards(drawing->draw_list);
    float_mode saved_mode = float_mode_enter();
    if (has_cards)
        renderer->compositor = mote_compositor_create(&drawing->memory, drawing->draw_list);
    drawing->memory.error = error;
    if (drawing->has_liquid)
        renderer->liquid = mote_liquid_create(drawing);
    if (has_surfaces(drawing))
        renderer->opaque = mote_mesh_pass_create(&drawing->memory, drawing);
    drawing->memory.error = NULL;
    float_mode_leave(saved_mode);
    return (renderer->opaque || !has_surfaces(drawing)) &&
           (((renderer->compositor || !has_cards) && (renderer->liquid || !drawing->has_liquid) &&
             make_room(renderer)) ||
            FAIL_MEMORY(error));
}

static mote_drawing *make_drawing(const mote_sim *sim, const mote_renderer_desc *desc,
                                  mote_error *error) {
    float_mode saved_mode = float_mode_enter();
    mote_drawing_desc wanted = drawing_desc_of(desc);
    mote_drawing *drawing = mote_create_own_drawing(sim, &wanted, error);
    float_mode_leave(saved_mode);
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
    mote_renderer_desc resolved = default_desc;
    if (!mote_read_desc(&resolved, desc, error) ||
        !mote_framebuffer_check_size(resolved.width, resolved.height, error))
        return NULL;

    mote_drawing *drawing = make_drawing(sim, &resolved, error);
    if (!drawing)
        return NULL;

    mote_renderer *renderer = NEW(&drawing->memory, mote_renderer);
    if (!renderer) {
        mote_drawing_destroy(drawing);
        (void)FAIL_MEMORY(error);
        return NULL;
    }

    renderer->drawing = drawing;

    // A spot's card still gives its softness against a solid, and its order against a grid's image.
    draw_list *list = drawing->draw_list;
    list->leaves_slots = list->finds_spots = true;
    list->skips_cards = !has_surfaces(drawing) && list->grids.all.count == 0;
    if (create_passes(renderer, error) &&
        mote_renderer_resize(renderer, resolved.width, resolved.height, error))
        return renderer;

    mote_renderer_destroy(renderer);
    return NULL;
}

void mote_renderer_destroy(mote_renderer *renderer) {
    if (!renderer)
        return;

    destroy_target(renderer->drawing->effect->context, renderer->picture);
    mote_pass_renderer_destroy(renderer->pass_renderer);
    mote_compositor_destroy(renderer->compositor);
    mote_mesh_pass_destroy(renderer->opaque);
    mote_drawing_destroy(renderer->drawing);
}

static void draw_dots(const mote_renderer *renderer, const mote_dots *dots, const mote_sim *sim) {
    render_layer layer = {dots->system, .size = dots->size,
                          .tint = {dots->color.x, dots->color.y, dots->color.z}};
    sprite_set sprites = mote_layer_points(&layer, sim).sprites;
    if (renderer->opaque)
        mote_occlude_dots(renderer->opaque, &renderer->picture->framebuffer, &sprites);
    mote_draw_sprites(renderer->picture->sprite_pass, &renderer->drawing->lens.eye, &sprites);
}

static void draw_sprites(const void *user, const mote_sim *sim) {
    const mote_renderer *renderer = user;
    const mote_drawing *drawing = renderer->drawing;
    const mote_geometry *frame = &drawing->frame;
    for (int i = 0; i < frame->dots_count && !drawing->draw_list->is_sorted; i++)
        draw_dots(renderer, &frame->dots[i], sim);
    if (frame->card_count > 0)
        mote_composite(renderer->compositor, &renderer->picture->framebuffer, &drawing->lens.eye,
                       queue_of(renderer->drawing->draw_list, false));
}

static void draw_frame(const mote_renderer *renderer, const mote_sim *sim) {
    const render_settings *settings = &renderer->drawing->settings;
    const view *eye = &renderer->drawing->lens.eye;
    hdr_framebuffer *framebuffer = &renderer->picture->framebuffer;

    mote_framebuffer_clear(framebuffer);
    if (renderer->opaque)
        mote_mesh_pass_draw(renderer->opaque, framebuffer);
    mote_framebuffer_move_to_matter(framebuffer);
    for (int i = 0; i < settings->maps.count; i++)
        mote_draw_crowd_map(framebuffer, settings, eye, sim, settings->maps.items[i]);
    mote_draw_canvas(&renderer->picture->canvas, renderer->compositor, renderer->drawing,
                     framebuffer);
    draw_sprites(renderer, sim);
    if (renderer->liquid)
        mote_liquid_draw(renderer->liquid, renderer->picture->liquid, framebuffer, sim,
                         draw_sprites, renderer);
}

static const mote_camera *host_camera(const mote_renderer *renderer) {
    return renderer->has_host_camera ? mote_renderer_camera(renderer) : NULL;
}

static bool advance_trails(mote_renderer *renderer, const mote_sim *sim, const mote_camera *camera,
                           mote_error *error) {
    mote_drawing *drawing = renderer->drawing;
    render_target *picture = renderer->picture;
    int height = picture->image.height;
    if (!mote_aim_drawing(drawing, sim, camera, height, error))
        return false;

    float_mode saved_mode = float_mode_enter();
    mote_fade_trails(&picture->canvas, mote_advance_trails(&picture->canvas.clock, drawing, sim));
    bool paints = drawing->stroke.paint > 0;
    bool ok = !paints || (mote_drawing_update(drawing, sim, camera, height, error) &&
                          (make_room(renderer) || FAIL_MEMORY(error)));
    if (paints && ok)
        mote_paint_trails(&picture->canvas, renderer->compositor, drawing, &picture->framebuffer);
    drawing->stroke = (trail_stroke){0};
    float_mode_leave(saved_mode);
    return ok;
}

static bool render(mote_renderer *renderer, const mote_sim *sim, bool is_linear,
                   mote_error *error) {
    if (!renderer)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the renderer is NULL");

    mote_drawing *drawing = renderer->drawing;
    render_target *picture = renderer->picture;
    size_t pixels = (size_t)picture->image.width * picture->image.height;
    if (is_linear && !picture->linear &&
        !(picture->linear = mote_allocate(drawing->effect->context, pixels, 4 * sizeof(float))))
        return FAIL_MEMORY(error);

    if (picture->canvas.over && !advance_trails(renderer, sim, host_camera(renderer), error))
        return false;

    set_tone_mapped(drawing, !is_linear);
    const mote_geometry *frame =
        mote_drawing_update(drawing, sim, host_camera(renderer), picture->image.height, error);
    if (!frame || !(make_room(renderer) || FAIL_MEMORY(error)))
        return false;

    float_mode saved_mode = float_mode_enter();
    draw_frame(renderer, sim);
    if (is_linear)
        mote_expose(&picture->framebuffer, &drawing->settings.tone, picture->linear);
    else
        mote_tone_map(&picture->framebuffer, &drawing->settings.tone, picture->pixels);
    float_mode_leave(saved_mode);
    return true;
}

const mote_image *mote_render(mote_renderer *renderer, const mote_sim *sim, mote_error *error) {
    return render(renderer, sim, false, error) ? &renderer->picture->image : NULL;
}

const mote_passes *mote_render_passes(mote_renderer *renderer, const mote_sim *sim, unsigned passes,
                                      double fps, mote_error *error) {
    if (!mote_check_passes(passes, fps, error) || !render(renderer, sim, true, error))
        return NULL;

    const render_target *picture = renderer->picture;
    mote_image color = {picture->image.width, picture->image.height, MOTE_PIXEL_RGBA_FLOAT,
                        picture->linear};
    pass_request request = {renderer->drawing, sim, color, renderer->has_host_camera, passes, fps};
    return mote_draw_passes(&renderer->pass_renderer, &request, &renderer->passes, error)
               ? &renderer->passes
               : NULL;
}

bool mote_renderer_aim(mote_renderer *renderer, const mote_sim *sim, mote_error *error) {
    if (!renderer)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the renderer is NULL");
    return mote_aim_drawing(renderer->drawing, sim, host_camera(renderer),
                            renderer->picture->image.height, error);
}

const mote_camera *mote_renderer_camera(const mote_renderer *renderer) {
    return renderer ? &renderer->drawing->frame.camera : NULL;
}

const char *mote_renderer_choice(const mote_renderer *renderer, int index) {
    return renderer ? choice_at(&renderer->drawing->settings, index) : NULL;
}

bool mote_renderer_set_camera(mote_renderer *renderer, const mote_camera *camera,
                              mote_error *error) {
    if (!renderer)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the renderer is NULL");
    if (camera && !mote_read_camera(&renderer->drawing->frame.camera, camera, error))
        return false;

    renderer->has_host_camera = camera != NULL;
    return true;
}
