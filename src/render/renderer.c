// The public renderer: a shot, a film to draw it on, and the picture.
#include "mote/render.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "render/crowd_map.h"
#include "render/shot.h"
#include "render/solids.h"
#include "sim/sim.h"

struct mote_renderer {
    arena memory; // holds the renderer itself, its layers and its pixels
    const mote_effect *effect;
    shot plan;
    film canvas;
    painter *brush;
    solids *linked;
    uint8_t *pixels;
    mote_image image;
};

static bool check_desc(const mote_renderer_desc *desc, mote_error *error) {
    if (MIN(desc->width, desc->height) < 1 || MAX(desc->width, desc->height) > FILM_MAX_SIZE)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "a picture's width and height must be from 1 to %d, not %d x %d", FILM_MAX_SIZE,
                    desc->width, desc->height);
    if (!isfinite(desc->seconds) || desc->seconds < 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "seconds must be finite and not negative, not %g",
                    desc->seconds);
    return true;
}

static bool make_picture(mote_renderer *renderer, int width, int height, mote_error *error) {
    if (!mote_film_create(&renderer->canvas, renderer->effect->context, width, height))
        return FAIL_MEMORY(error);

    renderer->brush = mote_painter_create(&renderer->canvas);
    renderer->linked =
        mote_solids_create(&renderer->memory, renderer->effect, &renderer->plan, &renderer->canvas);
    renderer->pixels = NEW_ARRAY(&renderer->memory, uint8_t, (size_t)width * height * 3);
    renderer->image = (mote_image){width, height, MOTE_PIXEL_RGB8, renderer->pixels};
    return (renderer->brush && renderer->linked && renderer->pixels) || FAIL_MEMORY(error);
}

mote_renderer *mote_renderer_create(const mote_sim *sim, const mote_renderer_desc *desc,
                                    mote_error *error) {
    mote_renderer_desc settled = mote_renderer_defaults();
    if (!sim) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");
        return NULL;
    }
    if (!mote_read_desc(&settled, desc, error) || !check_desc(&settled, error))
        return NULL;

    arena memory = {.context = sim->effect->context};
    mote_renderer *renderer = NEW(&memory, mote_renderer);
    if (!renderer) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *renderer = (mote_renderer){.memory = memory, .effect = sim->effect};

    float_mode hosts = float_mode_enter();
    bool ok = mote_plan_shot(&renderer->memory, sim, &settled, &renderer->plan, error) &&
              make_picture(renderer, settled.width, settled.height, error);
    float_mode_leave(hosts);

    if (!ok) {
        mote_renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void mote_renderer_destroy(mote_renderer *renderer) {
    if (!renderer)
        return;

    mote_painter_destroy(renderer->brush);
    mote_film_release(&renderer->canvas);
    mote_arena_release(&renderer->memory);
}

static bool check_pair(const mote_renderer *renderer, const mote_sim *sim, mote_error *error) {
    if (!renderer || !sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the %s is NULL", renderer ? "sim" : "renderer");
    if (sim->effect != renderer->effect)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the renderer was made for another effect");
    return true;
}

const mote_image *mote_render(mote_renderer *renderer, mote_sim *sim, mote_error *error) {
    if (!check_pair(renderer, sim, error))
        return NULL;

    float_mode hosts = float_mode_enter();
    const shot *plan = &renderer->plan;
    view eye = view_of(&plan->camera);

    mote_film_clear(&renderer->canvas);
    if (plan->crowd >= 0)
        mote_draw_crowd_map(&renderer->canvas, plan, sim);
    mote_draw_solids(renderer->linked, &eye, sim);
    for (int i = 0; i < plan->layers.count; i++) {
        sprite_set sprites = mote_layer_sprites(&plan->layers.items[i], sim);
        mote_hide_sprites(renderer->linked, &eye, &sprites);
        mote_draw_sprites(renderer->brush, &eye, &sprites);
    }
    mote_develop(&renderer->canvas, &plan->style, renderer->pixels);

    float_mode_leave(hosts);
    return &renderer->image;
}

const mote_camera *mote_renderer_camera(const mote_renderer *renderer) {
    return renderer ? &renderer->plan.camera : NULL;
}

static bool is_finite(mote_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static bool is_zero(mote_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// NULL if there is none.
static const char *fault_of(const mote_camera *camera) {
    if (!is_finite(camera->position) || !is_finite(camera->target) || !is_finite(camera->up))
        return "position, target and up must be finite";
    if (is_zero(mote_vec3_sub(camera->target, camera->position)))
        return "target is its own position";
    if (is_zero(camera->up))
        return "up gives no direction";

    if (camera->projection == MOTE_PROJECTION_PERSPECTIVE)
        return camera->fov > 0 && camera->fov < 180 ? NULL
                                                    : "fov must be between 0 and 180 degrees";
    if (camera->projection == MOTE_PROJECTION_ORTHOGRAPHIC)
        return camera->height > 0 && isfinite(camera->height) ? NULL
                                                              : "height must be finite and above 0";
    return "projection is neither perspective nor orthographic";
}

bool mote_renderer_set_camera(mote_renderer *renderer, const mote_camera *camera,
                              mote_error *error) {
    if (!renderer || !camera)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the %s is NULL", renderer ? "camera" : "renderer");

    mote_camera settled = mote_camera_defaults();
    if (!mote_read_desc(&settled, camera, error))
        return false;

    const char *fault = fault_of(&settled);
    if (fault)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the camera's %s", fault);

    renderer->plan.camera = settled;
    return true;
}
