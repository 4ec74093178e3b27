// The GL renderer's state and passes. Each pass draws as its counterpart in render/software does,
// into a framebuffer whose rows run downward. tests/gl/test_draw_styles.c checks that both
// renderers give the same picture.
#pragma once

#include "mote/gl_render.h"
#include "render/drawing.h"
#include "render/framebuffer_layout.h"
#include "render/gpu/objects.h"

// All that depends on the picture's size.
typedef struct gl_framebuffer {
    arena memory;
    gl_pool pool;
    gl_target levels[FRAMEBUFFER_LEVELS]; // level 0 has the coverage as its alpha
    gl_target matter;                     // as in hdr_framebuffer, if the drawing separates it

    gl_target atlas; // if there are dots: all levels side by side, each within its margin
    mote_vec2 corners[FRAMEBUFFER_LEVELS];
    struct gl_splats *splats; // if the dots are a GPU sim's, and a buffer can hold the atlas

    gl_target samples; // if there are solids, as are the next three
    GLuint sample_depths;
    int sample_count;
    gl_target depths; // in metres

    gl_target picture; // made by the first mote_gl_render_image
    mote_image image;
} gl_framebuffer;

typedef struct gl_solid {
    GLuint array, vertices, indices, instances;
    gl_items instance_items; // of the current frame
} gl_solid;

// Allocated in its drawing's arena.
struct mote_gl_renderer {
    mote_gl_renderer_info info;
    mote_gl *gl;
    mote_drawing *drawing;
    gl_pool pool;
    gl_framebuffer *framebuffer;
    int unit_count;
    view_uniforms eye;              // of the current frame
    struct device_geometry *device; // NULL unless it was made with a GPU sim

    GLuint empty_array, stream, commands;
    GLuint downsample_program, upsample_program, tone_program;
    GLuint dot_program, dot_array;
    GLuint card_program, card_array, *card_textures;
    GLuint triangle_program, line_program, resolve_program;
    gl_solid *solids;
    struct gl_map *map;
};

// Each mote_prepare function notes a failure in the renderer's pool.

// framebuffer.c

void mote_prepare_framebuffer(mote_gl_renderer *renderer);
gl_framebuffer *mote_gl_framebuffer_create(mote_gl_renderer *renderer, int width, int height,
                                           mote_error *error);
void mote_gl_framebuffer_destroy(gl_framebuffer *framebuffer);

// Adds the atlas's light to the first level.
void mote_gl_flatten(const mote_gl_renderer *renderer);

// Moves the first level's light to `matter`, if there is that target. The coverage stays.
void mote_gl_move_to_matter(const mote_gl_renderer *renderer);

// Blooms and tone maps into a target. An image is stored as mote_image is. Otherwise the rows run
// upward, and a transparent picture is blended over the target.
void mote_gl_tone_map(const mote_gl_renderer *renderer, const gl_target *target, bool is_image);

// Sets a program's `has_solids` and `solid_depths`, on texture unit 0.
void mote_set_solid_depths(const mote_gl_renderer *renderer, GLuint program);

// dots.c

void mote_prepare_dots(mote_gl_renderer *renderer);
void mote_gl_draw_dots(const mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device);

#define DOT_COLUMNS 8 // the position, the scale and the colour

// Of a GPU sim. A column that the system lacks has no buffer.
gl_items mote_find_dot_columns(const mote_sim *sim, const mote_dots *dots,
                               mote_gl_range ranges[DOT_COLUMNS]);

// splats.c

void mote_make_splats(gl_framebuffer *framebuffer);
void mote_release_splats(gl_framebuffer *framebuffer);

// Fills the atlas. Returns false if a shader cannot have the buffers that this takes.
bool mote_splat_dots(const mote_gl_renderer *renderer, const mote_sim *sim);

// cards.c

void mote_prepare_cards(mote_gl_renderer *renderer);
void mote_gl_draw_cards(const mote_gl_renderer *renderer, const gl_items *cards);

// solids.c

void mote_prepare_solids(mote_gl_renderer *renderer);
void mote_gl_draw_solids(const mote_gl_renderer *renderer, bool is_on_device);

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
gl_items mote_device_cards(const mote_gl_renderer *renderer);
gl_items mote_device_instances(const mote_gl_renderer *renderer, int solid);
