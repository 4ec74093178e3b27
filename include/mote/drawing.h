// Turns a sim into vertex and instance data for your own renderer, as the scene's `draw` lists ask.
// mote_render draws the same data.
//
//     mote_drawing *drawing = mote_drawing_create(sim, NULL, &error);
//     ...
//     const mote_geometry *frame = mote_drawing_update(drawing, sim, &camera, 1080, &error);
//     draw_opaque(frame->solids, frame->solid_count);
//     draw_blended(frame->cards, frame->card_count);
//
// Positions are in world space, in metres, and colours are linear. docs/geometry.md has the
// shaders.
#ifndef MOTE_DRAWING_H
#define MOTE_DRAWING_H

#include "mote/camera.h"
#include "mote/math/quat.h"
#include "mote/math/vec2.h"
#include "mote/math/vec4.h"
#include "mote/sim.h"

// A texture, or a flipbook of equally sized frames stored one after another. Rows run from the
// bottom up. Texels are RGBA with premultiplied alpha.
typedef struct mote_texture {
    int width, height, frames;
    const mote_vec4 *texels;
} mote_texture;

// One end of a card. Its corners are `middle - side`, where the texture's v is 0, and `middle +
// side`, where v is 1.
typedef struct mote_card_end {
    mote_vec3 middle;
    float u; // the texture's u at this end; if that is 2 or more, the texture repeats
    mote_vec3 side;
    float blur;      // the width of the blur, as a fraction of the texture's, from 0 to 1
    mote_vec4 color; // premultiplied; additive light has an alpha of 0
} mote_card_end;

#define MOTE_NO_TEXTURE (-1)

// A card is a blended quad: a sprite, a streak, a splat of a volume, a segment of a ribbon, a line,
// a lit triangle of a translucent solid, a grid's image, or a slab of its volume.
typedef struct mote_card {
    mote_card_end ends[2];
    int32_t texture; // an index into `textures`, or MOTE_NO_TEXTURE for a soft round spot
    float frame;     // the flipbook frame; a fraction blends toward the next, wrapping round
    float softness;  // soft particles: fades out over this many metres behind a solid
} mote_card;

typedef struct mote_vertex {
    mote_vec3 position; // NaN if this cloth or rope particle has died
    mote_vec3 normal;
    mote_vec3 color;
} mote_vertex;

// One copy of a solid: scale the vertices, rotate them, add `position`, and multiply by `color`.
typedef struct mote_instance {
    mote_vec3 position;
    float scale;
    mote_quat rotation;
    mote_vec3 color;
    mote_vec3 velocity;
} mote_instance;

// A solid is an opaque, lit, instanced mesh: a system's mesh particles, a collider, cloth or rope.
// Its translucent instances are left out, and come as cards.
typedef struct mote_solid {
    const mote_vertex *vertices;
    const uint32_t *indices; // the same in every frame
    const mote_instance *instances;
    int vertex_count, index_count, instance_count;
    float line_width; // in metres if the indices are line pairs; 0 for anticlockwise triangles
    bool deforms;     // the vertices change from frame to frame
    bool is_closed;   // back faces can be culled
} mote_solid;

// A solid's texture. It repeats, multiplies the colour, and cuts a hole where its alpha is below
// 0.5.
typedef struct mote_skin {
    const mote_vec2 *uvs; // for each vertex; NULL if it has no texture
    int texture;          // an index into `textures`
} mote_skin;

// A layer of plain sprites that has no cards: draw it straight from the system's columns.
// Once your program makes a solid translucent, the sprites come as cards, and `size` is 0.
typedef struct mote_dots {
    int system;      // an index for mote_effect_system
    float size;      // the diameter in metres; multiply by the sim's scale and each pscale
    mote_vec3 color; // multiply by each particle's Cd
} mote_dots;

// The directional and ambient light for solids.
typedef struct mote_light {
    mote_vec3 from; // a unit vector toward the light
    mote_vec3 color;
    mote_vec3 sky; // a unit vector toward where most of the ambient light comes from
    mote_vec3 ambient;
} mote_light;

// Everything to draw in one frame. The drawing owns it, and later releases may append fields.
typedef struct mote_geometry {
    mote_camera camera;
    mote_light light;
    float exposure, bloom;
    mote_vec4 background; // alpha is 1, or 0 for a transparent background

    // These three lists have the same length and order in every frame. Textures never change, but
    // for the last `changing_texture_count`.
    const mote_texture *textures;
    const mote_solid *solids;
    const mote_dots *dots;
    int texture_count, solid_count, dots_count;

    // Sorted back to front, unless the order cannot affect the picture.
    const mote_card *cards;
    int card_count;

    // Bytes from one element to the next, in the lists above and in each solid's.
    size_t texture_stride, solid_stride, dots_stride, card_stride;
    size_t vertex_stride, instance_stride;

    // Grids' images and volumes are cards, whose textures have new sizes and texels in each frame.
    // They need no mipmaps.
    int changing_texture_count;

    // For each texture: the name by which the scene asks for one of your own, or NULL. Its texels
    // are then only a stand-in.
    const char *const *texture_names;

    // The first cards, which are those of `blend: multiply`. Blend them by DST_COLOR,
    // ONE_MINUS_SRC_ALPHA.
    int multiplying_card_count;

    // The background's image, to cover the picture with; or its gradient, one texel wide, to
    // stretch over it. With neither, its width is 0. `background` is its mean colour.
    mote_texture backdrop;

    const mote_skin *skins; // one for each solid
    size_t skin_stride;
} mote_geometry;

typedef struct mote_drawing mote_drawing;

typedef struct mote_drawing_desc {
    size_t size;
    float aspect;   // the picture's width over its height, for an automatic camera
    double seconds; // the automatic camera, sizes and exposure are fitted to this much of the run
    bool still;     // fit them only to the moment at `seconds`, for a single picture
    const char *system; // the name of a system to draw; if none is named, all are drawn
    bool dots;          // return plain sprites as mote_dots, unless they need sorting or stretching

    // More systems to draw. The automatic camera, sizes and exposure are always the whole scene's.
    const char *const *systems;
    int system_count;
} mote_drawing_desc;

MOTE_API void mote_drawing_desc_init(mote_drawing_desc *desc, size_t size);

static inline mote_drawing_desc mote_drawing_defaults(void) {
    mote_drawing_desc desc;
    mote_drawing_desc_init(&desc, sizeof desc);
    return desc;
}

// Creates a drawing, and allocates all the memory that it needs. If the scene leaves out its
// camera, a sprite size or the exposure, chooses them as mote_renderer_create does. A NULL `desc`
// gives the defaults. Destroy the drawing before the sim's effect.
MOTE_API mote_drawing *mote_drawing_create(const mote_sim *sim, const mote_drawing_desc *desc,
                                           mote_error *error);
MOTE_API void mote_drawing_destroy(mote_drawing *drawing);

// Builds the geometry of `sim`, which may be any sim of the drawing's effect. It allocates only if
// a system has grown, or more triangles are translucent than ever. The result is valid until the
// next update. A NULL `camera` uses the scene's camera. `height` is your viewport's, in pixels:
// cards too thin for it are made wider and fainter, so they need no other antialiasing.
MOTE_API const mote_geometry *mote_drawing_update(mote_drawing *drawing, const mote_sim *sim,
                                                  const mote_camera *camera, int height,
                                                  mote_error *error);

#endif
