// The `liquid` layers: the steps that draw them, which both renderers follow.
//
// The particles of all such layers are splatted into four images: the nearest depth of their
// spheres, the thickness and colour of their body, their foam, and their spray. The depth is
// smoothed into one surface, which is shaded over what lies behind it.
#pragma once

#include "render/lighting/surface_passes.h"

typedef enum liquid_image {
    LIQUID_ROUGH, // see parts/liquid_smooth.glsl, which takes turns with the next
    LIQUID_SMOOTH,
    LIQUID_BODY,  // optical depths, and the thickness in units of `clarity`
    LIQUID_FOAM,  // its amount, and that times its depth; both of these have fewer pixels
    LIQUID_SPRAY, // as the foam
    LIQUID_SURFACE,
    LIQUID_FRONT_DEPTHS, // of the surface and the solids together
    LIQUID_BEHIND,
    LIQUID_WHOLE_LIGHT, // copies of the next two
    LIQUID_WHOLE_MATTER,
    LIQUID_OWN_IMAGES,

    // The framebuffer's.
    LIQUID_LIGHT = LIQUID_OWN_IMAGES,
    LIQUID_MATTER,
    LIQUID_SOLID_DEPTHS,
    LIQUID_BACKDROP,
    LIQUID_HAZE, // the rest are among the solids' images: see solids_image
    LIQUID_ENVIRONMENT,
    LIQUID_NEAR_COLORS,
    LIQUID_NEAR_NORMALS,
    LIQUID_IMAGES,
} liquid_image;

static inline surface_image solids_image(liquid_image image) {
    static const surface_image all[] = {IMAGE_HAZE, IMAGE_ENVIRONMENT, IMAGE_NEAR_COLORS,
                                        IMAGE_NEAR_NORMALS};
    return all[image - LIQUID_HAZE];
}

typedef struct liquid_shape {
    int width, height;
    int channels;
    bool is_blended;
} liquid_shape;

// Of one of its own images, for a picture of that size.
MOTE_PRIVATE_API liquid_shape mote_liquid_shape(const mote_drawing *drawing, liquid_image image,
                                                int width, int height);

typedef enum liquid_pass {
    LIQUID_PASS_SMOOTH,
    LIQUID_PASS_NORMALS,
    LIQUID_PASS_FRONT_DEPTHS,
    LIQUID_PASS_COPY,
    LIQUID_PASS_BEHIND,
    LIQUID_PASS_SHADE, // the only one that blends: under its target
    LIQUID_PASSES,
} liquid_pass;

MOTE_PRIVATE_API image_pass_desc mote_liquid_pass(const mote_drawing *drawing, liquid_pass which);

typedef enum liquid_splat {
    SPLAT_SPHERES, // the nearest wins
    SPLAT_BODY,    // the others add up
    SPLAT_FOAM,
    SPLAT_SPRAY,
    LIQUID_SPLATS,
} liquid_splat;

// For parts/liquid_splat.glsl.
static inline const char *splat_definition(liquid_splat kind) {
    static const char *const all[] = {"#define SPHERES", "#define BODY", "#define FOAM",
                                      "#define SPRAY"};
    return all[kind];
}

// The uniforms of parts/liquid_view.glsl.
typedef struct liquid_view {
    mote_vec2 centre;
    float scale, convergence, spacing;
} liquid_view;

// With those of parts/liquid_splat.glsl.
typedef struct splat_arguments {
    liquid_view eye;
    mote_vec3 origin, right, up, forward;
    mote_vec3 tint;
    float clarity, foam, ripples, middle_depth;
    float has_extras[4], has_scale;
} splat_arguments;

#define SPLAT_COLUMNS 8 // the position, the scale, and four extras

typedef struct splat_job {
    liquid_splat kind;
    liquid_image target;
    bool clears;
    const char *system;
    const char *columns[SPLAT_COLUMNS]; // NULL for the position, and where there is none
    splat_arguments arguments;
} splat_job;

// Finds its columns in the host's memory, and returns how many rows they have.
MOTE_PRIVATE_API int mote_splat_columns(const mote_sim *sim, const splat_job *job,
                                        const float *columns[SPLAT_COLUMNS]);

#define LIQUID_MAX_INPUTS 12

// What a renderer does for it.
typedef struct liquid_canvas liquid_canvas;
struct liquid_canvas {
    const mote_drawing *drawing;
    const mote_sim *sim;
    int width, height;
    float gain; // on the framebuffer's light

    void (*splat)(liquid_canvas *canvas, const splat_job *job);
    void (*run)(liquid_canvas *canvas, liquid_pass which, liquid_image target,
                const void *arguments, const liquid_image inputs[LIQUID_MAX_INPUTS]);

    // Clears the framebuffer's light, and draws again the sprites that are in front of
    // LIQUID_FRONT_DEPTHS.
    void (*draw_front)(liquid_canvas *canvas);
};

// Fills LIQUID_SURFACE, and touches none of the framebuffer's images.
void mote_find_liquid_surface(liquid_canvas *canvas);

// The framebuffer holds all else, as if there were no liquid.
MOTE_PRIVATE_API void mote_draw_liquid(liquid_canvas *canvas);
