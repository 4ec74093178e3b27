// A scene's `draw` as vertex and instance data, for a host that has its own renderer. mote_render
// draws the same data.
//
//     mote_drawing *drawing = mote_drawing_create(sim, NULL, &error);
//     ...
//     const mote_geometry *frame = mote_drawing_update(drawing, sim, &camera, 1080, &error);
//     draw_opaque(frame->solids, frame->solid_count);
//     draw_blended(frame->cards, frame->card_count);
//
// All is in world space and linear light. docs/geometry.md gives the shaders.
#ifndef MOTE_DRAWING_H
#define MOTE_DRAWING_H

#include "mote/camera.h"
#include "mote/math/quat.h"
#include "mote/math/vec4.h"
#include "mote/sim.h"

// Frames of equal size, one after another, each from its bottom row up. Alpha is premultiplied.
typedef struct mote_texture {
    int width, height, frames;
    const mote_vec4 *texels;
} mote_texture;

// Two corners of a card: `middle - side`, where the texture's v is 0, and `middle + side`.
typedef struct mote_card_end {
    mote_vec3 middle;
    float u;
    mote_vec3 side;
    float blur;      // how far its texture is smeared, in widths of that, from 0 to 1
    mote_vec4 color; // premultiplied, so light that only adds has an alpha of 0
} mote_card_end;

#define MOTE_NO_TEXTURE (-1)

// A blended quadrilateral: a sprite, a streak, a splat of a volume or a segment of a ribbon.
typedef struct mote_card {
    mote_card_end ends[2];
    int32_t texture; // one of the geometry's, or MOTE_NO_TEXTURE for a soft spot
    float frame;     // its fraction blends toward the next, and the first follows the last
    float softness;  // it fades out over this many metres behind a solid
} mote_card;

typedef struct mote_vertex {
    mote_vec3 position; // NaN for a point of a cloth or a rope that has died
    mote_vec3 normal;
    mote_vec3 color;
} mote_vertex;

// It scales a solid's vertices, turns them and moves them, and multiplies their colour.
typedef struct mote_instance {
    mote_vec3 position;
    float scale;
    mote_quat rotation;
    mote_vec3 color;
    mote_vec3 velocity;
} mote_instance;

// Something opaque and lit: the meshes of a system, a collider, a cloth or its lines.
typedef struct mote_solid {
    const mote_vertex *vertices;
    const uint32_t *indices; // the same in every frame
    const mote_instance *instances;
    int vertex_count, index_count, instance_count;
    float line_width; // in metres, if the indices are pairs; 0 for anticlockwise triangles
    bool deforms;     // the vertices change from frame to frame
    bool is_closed;   // so back faces never show
} mote_solid;

// A layer of plain sprites, for the host to draw from the system's columns.
typedef struct mote_dots {
    int system;
    float size;      // the diameter in metres, times pscale
    mote_vec3 color; // times Cd
} mote_dots;

typedef struct mote_light {
    mote_vec3 from; // a unit vector toward the light
    mote_vec3 color;
    mote_vec3 sky; // a unit vector toward where most of the ambient light comes from
    mote_vec3 ambient;
} mote_light;

// One frame. It belongs to the drawing, and later releases may add to its end.
typedef struct mote_geometry {
    mote_camera camera;
    mote_light light;
    float exposure, bloom;
    mote_vec4 background; // its alpha is 1, or 0 for none

    // These three lists have the same length and order in every frame. Textures never change.
    const mote_texture *textures;
    const mote_solid *solids;
    const mote_dots *dots;
    int texture_count, solid_count, dots_count;

    // If any can hide another, they run from the furthest to the nearest.
    const mote_card *cards;
    int card_count;
} mote_geometry;

typedef struct mote_drawing mote_drawing;

typedef struct mote_drawing_desc {
    size_t size;
    float aspect;       // the picture's width over its height, for an automatic camera
    double seconds;     // what is automatic suits the run from time 0 to this
    bool still;         // it suits only the end of that run, for a single picture
    const char *system; // the only one to draw; NULL for all
    bool dots;          // list plain sprites as dots, unless they must be sorted or stretched
} mote_drawing_desc;

static inline mote_drawing_desc mote_drawing_defaults(void) {
    mote_drawing_desc desc = {sizeof desc, 16.0f / 9, 5, false, NULL, false};
    return desc;
}

// It settles what the scene leaves automatic, as mote_renderer_create does, and takes all its
// memory. A NULL `desc` gives the defaults. Destroy a drawing before its sim's effect.
MOTE_API mote_drawing *mote_drawing_create(const mote_sim *sim, const mote_drawing_desc *desc,
                                           mote_error *error);
MOTE_API void mote_drawing_destroy(mote_drawing *drawing);

// The geometry of any sim of the same effect, good until the next call. It allocates nothing. A
// NULL `camera` stands for the scene's at the sim's time. Cards too thin for a picture that is
// `height` pixels high are made wider and fainter, so they need no other antialiasing.
MOTE_API const mote_geometry *mote_drawing_update(mote_drawing *drawing, const mote_sim *sim,
                                                  const mote_camera *camera, int height,
                                                  mote_error *error);

#endif
