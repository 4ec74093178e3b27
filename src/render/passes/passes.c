// A pass renderer: its copy of the drawing, the order of its work, and motion in pixels.
#include "render/passes/passes.h"

#include "base/context.h"
#include "base/simd/float_mode.h"
#include "base/threads/parallel.h"
#include "render/camera/rig.h"
#include "render/passes/pixels.h"
#include "render/software/liquid.h"
#include "sim/sim.h"

// Allocated in its drawing's arena.
struct pass_renderer {
    pass_pixels pixels;
    float *motion; // and before that is known, the cards' weights
    hdr_framebuffer framebuffer;
    int resizes; // the drawing's, when room was last made

    // Each is NULL if the drawing has no use for it.
    compositor *blender;
    solid_raster *raster;
    liquid_renderer *liquid;
    const liquid_images *liquid_images;

    // Of the previous frame and the next.
    view neighbours[2];
    float frame_seconds;
};

bool mote_check_passes(unsigned passes, double fps, mote_error *error) {
    if (passes & ~(unsigned)MOTE_PASS_ALL)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%u is not made of mote_pass's bits", passes);
    return (fps >= 1e-9 && fps <= 1e9) ||
           FAIL(error, MOTE_ERROR_ARGUMENT, "a shot cannot have %g frames a second", fps);
}

void mote_pass_renderer_destroy(pass_renderer *self) {
    if (!self)
        return;

    mote_compositor_destroy(self->blender);
    mote_solid_raster_destroy(self->raster);
    mote_framebuffer_release(&self->framebuffer);
    mote_drawing_destroy(self->pixels.drawing);
}

// False if memory runs out.
static bool create_parts(pass_renderer *self, mote_drawing *model) {
    pass_pixels *pixels = &self->pixels;
    mote_drawing *drawing = pixels->drawing;
    mote_context *context = drawing->effect->context;
    arena *memory = &drawing->memory;
    size_t count = (size_t)pixels->width * pixels->height;
    if (!(pixels->depths = NEW_ARRAY(memory, float, count)) ||
        !(pixels->normals = NEW_ARRAY(memory, mote_vec3, count)) ||
        !(pixels->velocities = NEW_ARRAY(memory, mote_vec3, count)) ||
        !(self->motion = NEW_ARRAY(memory, float, 4 * count)) ||
        !mote_framebuffer_create(&self->framebuffer, context, pixels->width, pixels->height) ||
        !mote_framebuffer_add_planes(&self->framebuffer, true, false))
        return false;

    if (may_have_cards(drawing->draw_list) &&
        !(mote_make_textures_grey(drawing) &&
          (self->blender = mote_compositor_create(memory, drawing->draw_list)) &&
          mote_reserve_scratch(context, mote_compositor_scratch_size(&self->framebuffer))))
        return false;
    if (drawing->frame.solid_count > 0 &&
        !((self->raster = mote_solid_raster_create(memory, drawing)) &&
          mote_reserve_scratch(context,
                               mote_solid_raster_scratch_size(self->raster, pixels->width))))
        return false;
    return !model->has_liquid || ((self->liquid = mote_liquid_create(model)) &&
                                  (self->liquid_images = mote_liquid_images_create(
                                       memory, model, pixels->width, pixels->height)));
}

// NULL if memory runs out.
static pass_renderer *create(const pass_request *request) {
    mote_drawing *drawing = mote_copy_drawing_for_passes(request->drawing, request->sim);
    pass_renderer *self = drawing ? NEW(&drawing->memory, pass_renderer) : NULL;
    if (!self) {
        mote_drawing_destroy(drawing);
        return NULL;
    }

    self->pixels =
        (pass_pixels){drawing, .width = request->color.width, .height = request->color.height};
    if (create_parts(self, request->drawing))
        return self;

    mote_pass_renderer_destroy(self);
    return NULL;
}

static bool make_room(pass_renderer *self) {
    const mote_drawing *drawing = self->pixels.drawing;
    if (self->resizes != drawing->resizes &&
        ((self->blender && !mote_compositor_reserve(self->blender, drawing->draw_list)) ||
         (self->raster && !mote_solid_raster_reserve(self->raster))))
        return false;

    self->resizes = drawing->resizes;
    return true;
}

// A point that will be behind the camera has no place in the picture, and is given no motion.
static void find_motion(void *argument, int y, int worker) {
    (void)worker;
    const pass_renderer *self = argument;
    const pass_pixels *pixels = &self->pixels;
    const view *eye = &pixels->drawing->lens.eye;
    for (int x = 0; x < pixels->width; x++) {
        size_t pixel = (size_t)y * pixels->width + x;
        float *motion = memset(self->motion + 4 * pixel, 0, 4 * sizeof *motion);
        if (pixels->depths[pixel] >= MOTE_NO_DEPTH)
            continue;

        mote_vec3 now = seen_at(pixels, x, y, pixels->depths[pixel]);
        for (int i = 0; i < 2; i++, motion += 2) {
            const view *other = &self->neighbours[i];
            mote_vec3 moved = mote_vec3_add_scaled(mote_vec3_sub(eye->position, other->position),
                                                   pixels->velocities[pixel],
                                                   i ? self->frame_seconds : -self->frame_seconds);
            mote_vec3 then = view_vector(other, mote_vec3_add(now, moved));
            float scale = other->zoom * (float)pixels->height / (other->perspective ? then.z : 1);
            if (scale > 0 && isfinite(scale)) {
                motion[0] = then.x * scale - ((float)x - (float)(pixels->width - 1) / 2);
                motion[1] = then.y * scale - ((float)(pixels->height - 1) / 2 - (float)y);
            }
        }
    }
}

static void draw_motion(pass_renderer *self, const pass_request *request) {
    const mote_drawing *model = request->drawing;
    anchor from = mote_find_anchor(request->sim);
    self->frame_seconds = (float)(1 / request->fps);
    for (int i = 0; i < 2; i++) {
        mote_camera camera = request->has_host_camera
                                 ? model->frame.camera
                                 : mote_rig_camera(&model->settings, request->sim, from,
                                                   i ? -self->frame_seconds : self->frame_seconds);
        self->neighbours[i] = view_of(&camera);
    }
    mote_parallel_for(model->effect->context, self->pixels.height, find_motion, self);
}

static void draw_liquid(pass_renderer *self, const pass_request *request) {
    const render_settings *settings = &request->drawing->settings;
    float spacing = 0;
    for (int i = 0; i < settings->layers.count; i++)
        if (is_liquid(&settings->layers.items[i]))
            spacing = MAX(spacing, settings->layers.items[i].size * sim_scale(request->sim).y);

    const planar_image *surface =
        mote_liquid_surface(self->liquid, self->liquid_images, &self->framebuffer, request->sim);
    mote_find_liquid(&self->pixels, surface, spacing);
}

static bool draw(pass_renderer *self, const pass_request *request, mote_error *error) {
    mote_camera sharp = request->drawing->frame.camera;
    sharp.aperture = 0;
    self->pixels.sim = request->sim;
    self->pixels.lights = &request->drawing->lights;
    if (!mote_drawing_update(self->pixels.drawing, request->sim, &sharp, self->pixels.height,
                             error))
        return false;
    if (!make_room(self))
        return FAIL_MEMORY(error);

    bool has_motion = request->passes & MOTE_PASS_MOTION;
    mote_find_surfaces(&self->pixels, self->raster);
    if (self->pixels.drawing->frame.card_count > 0)
        mote_find_cards(&self->pixels, self->blender, &self->framebuffer, self->motion, has_motion);
    if (self->liquid)
        draw_liquid(self, request);
    if (has_motion)
        draw_motion(self, request);
    return true;
}

bool mote_draw_passes(pass_renderer **kept, const pass_request *request, mote_passes *result,
                      mote_error *error) {
    *result = (mote_passes){request->color, request->drawing->frame.camera, .fps = request->fps};
    if (request->passes == 0)
        return true;

    float_mode saved_mode = float_mode_enter();
    pass_renderer *self = *kept;
    if (!self || self->pixels.width != request->color.width ||
        self->pixels.height != request->color.height) {
        mote_pass_renderer_destroy(self);
        self = *kept = create(request);
    }
    bool is_drawn = self ? draw(self, request, error) : FAIL_MEMORY(error);
    float_mode_leave(saved_mode);
    if (!is_drawn)
        return false;

    result->depth = request->passes & MOTE_PASS_DEPTH ? self->pixels.depths : NULL;
    result->normal = request->passes & MOTE_PASS_NORMAL ? &self->pixels.normals->x : NULL;
    result->motion = request->passes & MOTE_PASS_MOTION ? self->motion : NULL;
    return true;
}
