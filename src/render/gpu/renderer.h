// The GPU renderer's state and passes. Each pass draws as its counterpart in render/software does,
// into a framebuffer whose rows run downward. tests/gl/test_draw_styles.c checks that both
// renderers give the same picture.
//
// Light is multiplied by the exposure before it is stored, so that half floats can hold it.
#pragma once

#include "device/drawing.h"
#include "render/canvas.h"
#include "render/framebuffer_layout.h"
#include "render/gpu/image_pass.h"
#include "render/lighting/surface_passes.h"

// The uniforms of view.glsl, in its order.
typedef struct view_uniforms {
    mote_vec3 position, right, up, forward;
    int32_t perspective;
    float pixels_per_metre, focus, lens_radius;
    mote_vec2 framebuffer_size;
} view_uniforms;

// An image: its texture, and its rows on the device and then here.
typedef struct gl_picture {
    gpu_texture *texture;
    mote_gl_range rows;
    mote_image image;
} gl_picture;

// All that depends on the picture's size.
typedef struct gl_framebuffer {
    arena memory;
    gpu_pool pool;
    int width, height;
    gpu_texture *levels[FRAMEBUFFER_LEVELS]; // level 0 has the coverage as its alpha
    gpu_texture *matter;                     // as in hdr_framebuffer, if the drawing separates it

    gpu_texture *atlas; // if there are dots: all levels side by side, each within its margin
    mote_vec2 corners[FRAMEBUFFER_LEVELS];
    struct gl_splats *splats; // if there are compute shaders too

    // If there are solids. Blur passes take turns with the two `solid_depths`, which are in metres.
    gpu_texture *samples[2], *sample_depths, *solid_depths[2];
    gpu_texture *surfaces[SURFACE_IMAGES], *shadow_depths;

    struct gl_liquid_images *liquid;

    // Of the canvas, each if the drawing needs it. The trails are stored as the first level and
    // `matter` are, with the gain that the renderer had then.
    gpu_texture *fitted, *backdrop, *trails[2];
    float trail_gain;
    trail_clock clock;

    // The host's depth buffer, and that in metres once it has given one.
    gpu_texture *host_buffer, *host_depths;
    gpu_texture *sim_depths; // a sample of those, on its way to a sim's `collide_depth`

    gl_picture picture, linear; // each is made when it is first asked for
} gl_framebuffer;

// Allocated in its drawing's arena.
struct mote_gl_renderer {
    mote_gl_renderer_info info;
    mote_gl *gl;
    mote_drawing *drawing;
    gpu_pool pool;
    gpu_draw_limits limits;
    gpu_format light_format;
    gl_framebuffer *framebuffer;
    struct device_geometry *device; // NULL unless it was made with a GPU sim
    float gain;                     // on all stored light: the exposure, kept above 0

    // Of the current frame. Depths are in metres, and NULL if nothing can hide a particle.
    view_uniforms eye;
    const gpu_texture *host_depths;
    const gpu_texture *depths; // behind which nothing shows: the host's, and the solids'

    gpu_texture *blank; // stands in for a texture that a draw does not read
    gpu_stream *stream;
    gpu_shader *downsample_shader, *upsample_shader, *tone_shader, *coverage_shader;
    gpu_shader *host_depth_shaders[2]; // the second for several samples
    gpu_shader *dot_shader, *card_shader, *triangle_shader, *line_shader, *sphere_shader;
    gpu_shader *layer_shader, *surface_shaders[SURFACE_PASSES];
    gpu_shader *map_shader, *rescale_shader, *skin_shader;
    gpu_texture *sheets[GPU_MAX_TEXTURES]; // the cards' textures, but for grids'
    gpu_texture *grid_texels;
    gpu_texture *environment, *haze;
    gpu_texture *smoke_shadows, *smoke_shadow_depths; // coarse maps, for a haze on the device
    mote_vec4 *materials;                             // on their way to IMAGE_MATERIALS
    struct gl_solid *solids;
    struct gl_liquid *liquid;
    struct gl_map *maps;

    gpu_readback requests[MOTE_GL_MAX_REQUESTS]; // the oldest first
    int request_count;
    struct pass_renderer *pass_renderer; // NULL until it is needed
    mote_passes passes;
};

static inline view_uniforms view_uniforms_of(const view *eye, const gl_framebuffer *framebuffer) {
    mote_vec2 size = {(float)framebuffer->width, (float)framebuffer->height};
    return (view_uniforms){eye->position, eye->right,       eye->up,
                           eye->forward,  eye->perspective, eye->zoom * size.y,
                           eye->focus,    eye->lens_radius, size};
}

static inline const gpu_texture *or_blank(const mote_gl_renderer *renderer,
                                          const gpu_texture *texture) {
    return texture ? texture : renderer->blank;
}

// Draws one triangle that covers the target, for a shader that includes screen.glsl.
static inline void draw_screen(const mote_gl_renderer *renderer, gpu_draw draw) {
    draw.vertex_count = 3;
    draw.instances.count = 1;
    mote_gpu_draw(renderer->gl, &draw);
}

// The functions below note a failure in the renderer's pool, or in its framebuffer's.

// framebuffer.c

void mote_prepare_framebuffer(mote_gl_renderer *renderer);
gl_framebuffer *mote_gl_framebuffer_create(mote_gl_renderer *renderer, int width, int height,
                                           mote_error *error);
void mote_gl_framebuffer_destroy(gl_framebuffer *framebuffer);

// Sets `host_depths` from the framebuffer's `host_buffer`.
void mote_gl_convert_depths(mote_gl_renderer *renderer, const mote_gl_target *host);

// Copies the host's depths into a sim on the renderer's device, if it has `collide_depth`.
void mote_gl_give_depths(mote_gl_renderer *renderer, const mote_gl_target *host,
                         const mote_sim *sim);

// Gives the first level the coverage of `matter`, and no light.
void mote_gl_copy_coverage(const mote_gl_renderer *renderer);

// Adds the atlas's light to the first level.
void mote_gl_flatten(const mote_gl_renderer *renderer);

// Blooms and tone maps into a target. The framebuffer's `picture` and `linear` are stored as
// mote_image is, and the second has no tone curve. Over a host's target, a transparent picture is
// blended.
void mote_gl_tone_map(const mote_gl_renderer *renderer, const gpu_texture *target);

// images.c

// Each takes the framebuffer's `picture` or `linear`. The first makes it, unless it is there.
void mote_prepare_picture(const mote_gl_renderer *renderer, gl_picture *picture);
bool mote_request_picture(mote_gl *gl, const gl_picture *picture, gpu_readback *request,
                          mote_error *error);

// As mote_gpu_collect, into the picture's `image`.
bool mote_collect_picture(mote_gl *gl, const gl_picture *picture, gpu_readback request, bool waits);

// dots.c

#define DOT_COLUMNS 8 // the position, the scale and the colour

// The uniforms of view.glsl and dot_shape.glsl.
typedef struct dot_uniforms {
    view_uniforms eye;
    float size;
    mote_vec3 tint;
    float gain;
    int32_t has_depths, fades;
    mote_vec2 corners[FRAMEBUFFER_LEVELS];
} dot_uniforms;

// A layer's points, with its columns in the host's memory or on the device.
typedef struct dot_layer {
    dot_uniforms uniforms;
    int count;
    const float *columns[DOT_COLUMNS];
    mote_gl_range counter, ranges[DOT_COLUMNS];
} dot_layer;

void mote_prepare_dots(mote_gl_renderer *renderer);
void mote_gl_draw_dots(mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device);
dot_layer mote_dot_layer(const mote_gl_renderer *renderer, const mote_sim *sim, int index,
                         bool is_on_device);

// splats.c

void mote_make_splats(gl_framebuffer *framebuffer);
void mote_release_splats(gl_framebuffer *framebuffer);

// Lets the shaders reach the buffers of `sim`, which may be NULL. Returns false if a shader cannot
// have that many; the sim's columns must then be uploaded.
bool mote_join_splats(gl_framebuffer *framebuffer, const mote_sim *sim);

// Fills the atlas.
void mote_splat_dots(const mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device);

// cards.c

// An array on the GPU, and how many of its items to draw.
typedef struct gl_items {
    mote_gl_range range;
    gpu_count count;
} gl_items;

void mote_prepare_cards(mote_gl_renderer *renderer);

// Draws the frame's cards that multiply, or the others, into two targets. If it `tints`, it
// multiplies both. Otherwise they are for light and for matter, and the second may be NULL.
typedef struct card_draw {
    bool is_on_device, multiplying, tints;
    const gpu_texture *targets[2];
} card_draw;

void mote_gl_draw_cards(mote_gl_renderer *renderer, card_draw what);

// canvas.c, as in render/software/canvas.h

void mote_prepare_canvas(mote_gl_renderer *renderer);
void mote_make_canvas(gl_framebuffer *framebuffer, const mote_gl_renderer *renderer);
void mote_gl_fade_trails(const mote_gl_renderer *renderer, float kept);
void mote_gl_paint_trails(mote_gl_renderer *renderer, bool is_on_device);
void mote_gl_draw_canvas(mote_gl_renderer *renderer, bool is_on_device);

// solids.c

void mote_prepare_solids(mote_gl_renderer *renderer);
void mote_gl_update_solids(mote_gl_renderer *renderer, bool is_on_device);
void mote_gl_draw_shadows(const mote_gl_renderer *renderer, float seconds, const gpu_texture *maps,
                          const gpu_texture *depths);

// Fills the layers, and sets `depths` unless the view is the mirror's. `limits` may be NULL.
void mote_gl_draw_layers(mote_gl_renderer *renderer, const solid_view *seen,
                         const gpu_texture *limits);

// surfaces.c

void mote_prepare_surfaces(mote_gl_renderer *renderer);
void mote_make_surface_images(gl_framebuffer *framebuffer, const mote_gl_renderer *renderer);

// A blank one, if the drawing has no use for it.
const gpu_texture *mote_gl_surface_image(const mote_gl_renderer *renderer, surface_image image);

// Adds the light and the coverage of the solids and the ground to `target`, and sets `depths`.
void mote_gl_draw_surfaces(mote_gl_renderer *renderer, const gpu_texture *target,
                           bool is_on_device);

// liquid.c

void mote_prepare_liquid(mote_gl_renderer *renderer);
void mote_make_liquid_images(gl_framebuffer *framebuffer, const mote_gl_renderer *renderer);

// Comes after all else that is in the scene, and sets `depths`.
void mote_gl_draw_liquid(mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device);

// crowd_map.c

void mote_prepare_map(mote_gl_renderer *renderer, const mote_sim *sim);
bool mote_map_has_overlay(const mote_gl_renderer *renderer);
void mote_gl_draw_map(const mote_gl_renderer *renderer, const mote_sim *sim);

// geometry_layout.c

void mote_prepare_device_geometry(mote_gl_renderer *renderer, const mote_sim *sim);
void mote_release_device_geometry(mote_gl_renderer *renderer);

// geometry.c

// Makes the cards and the meshes' instances of a GPU sim, for the view that the drawing has.
bool mote_make_device_geometry(mote_gl_renderer *renderer, const mote_sim *sim, mote_error *error);
gl_items mote_device_cards(const mote_gl_renderer *renderer, bool multiplying);
gl_items mote_device_instances(const mote_gl_renderer *renderer, int solid);
