// Draws the solids and the ground, for either renderer: the order of the passes, and their images.
//
// Solids are lit once they are rasterised. The samples of each pixel are merged into a near and a
// far layer, so that an edge stays smooth and no pixel is lit more than twice (Crassin et al.,
// "Aggregate G-Buffer Anti-Aliasing", 2015). A layer is two images:
//
//     colors    the unlit colour; and the coverage, plus twice the solid's number
//     normals   the mean normal, to the camera's right, up and away; and the depth
//
// Where the near layer has no coverage, its depth is that of IMAGE_LIMITS.
#pragma once

#include "render/drawing.h"
#include "render/image_pass.h"

// The samplers of parts/surface_pass.glsl, in their order.
typedef enum surface_image {
    IMAGE_HAZE,
    IMAGE_ENVIRONMENT,
    IMAGE_SHADOWS,
    IMAGE_MATERIALS, // two texels for each solid, one below the other
    IMAGE_LIMITS,    // the depth behind which no solid shows
    IMAGE_NEAR_COLORS,
    IMAGE_NEAR_NORMALS,
    IMAGE_FAR_COLORS,
    IMAGE_FAR_NORMALS,
    IMAGE_VISIBILITIES,
    IMAGE_MIRROR,
    IMAGE_REFLECTIONS,
    IMAGE_HOST_DEPTHS,
    IMAGE_COPIES, // the light of all blur passes, before the gaps between them are filled
    IMAGE_GAPS,   // see parts/surface_gaps.glsl
    SURFACE_IMAGES,
    IMAGE_LIGHT = SURFACE_IMAGES, // the framebuffer, which is only drawn into
} surface_image;

// Each is the file parts/surface_NAME.glsl.
typedef enum surface_pass {
    PASS_LIMITS,
    PASS_VISIBILITY,
    PASS_SOLIDS,
    PASS_REFLECTIONS,
    PASS_GROUND,
    PASS_GAPS,
    PASS_NEARBY_GAPS,
    PASS_BLUR,
    SURFACE_PASSES,
} surface_pass;

// The uniforms of parts/surface_pass.glsl.
typedef struct surface_uniforms {
    light_uniforms lights;
    mote_vec3 ground_centre, ground_normal, ground_color;
    float ground_roughness, ground_reflection, ground_radius;
    float occlusion, gain, weight;
    int32_t catches_shadows, has_host_depths, is_mirror, is_far;

    // From one blur pass to the next: the seconds, the distance across the lens, and the change of
    // the camera's position, axes and relative zoom.
    float gap_seconds, gap_lens;
    mote_vec3 gap_position, gap_right, gap_up, gap_forward;
    float gap_zoom;
} surface_uniforms;

// One view of the solids, which fills the top left of the layers.
typedef struct solid_view {
    view eye;
    mote_vec2 lens_offset;
    float seconds; // after the frame's time
    int width, height;
    bool is_mirror;      // it has no limits, and leaves the framebuffer's depths alone
    int number;          // among the blur passes
    bool shows_velocity; // in the world, in place of the colours
} solid_view;

// What a renderer does for the passes. Those that add to their target are named by adds_to_target.
typedef struct surface_device {
    void *own;
    void (*draw_shadows)(void *own, float seconds);
    void (*draw_layers)(void *own, const solid_view *seen);
    void (*clear)(void *own, surface_image target);
    void (*run)(void *own, surface_pass which, surface_image target,
                const surface_uniforms *uniforms);
    int width, height;
    float gain; // on all stored light
    bool has_host_depths;
} surface_device;

static inline bool adds_to_target(surface_pass which) {
    return which == PASS_SOLIDS || which == PASS_GROUND || which == PASS_GAPS || which == PASS_BLUR;
}

// False if the drawing has no use for the pass.
MOTE_PRIVATE_API bool mote_describe_surface_pass(const mote_drawing *drawing, surface_pass which,
                                                 image_pass_desc *desc);

typedef struct image_shape {
    int width, height;
    int channels; // 1 or 4; 0 if the drawing has no use for it, or it is not made for each size
} image_shape;

MOTE_PRIVATE_API image_shape mote_surface_image_shape(const mote_drawing *drawing,
                                                      surface_image image, int width, int height);

// The texel of IMAGE_MATERIALS.
MOTE_PRIVATE_API mote_vec4 mote_material_texel(const mote_drawing *drawing, int solid, int row);

// Adds the light and the coverage of that many blur passes to the framebuffer.
MOTE_PRIVATE_API void mote_draw_surfaces(const mote_drawing *drawing, const surface_device *device,
                                         int passes);
