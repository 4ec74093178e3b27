// The GL renderer's parts. Each draws as its namesake in src/render does, on a film whose rows run
// downward, and tests/gl/test_draw_looks.c holds the two to the same picture.
#pragma once

#include "mote/gl_render.h"
#include "render/drawing.h"
#include "render/framebuffer_layout.h"
#include "render/gpu/objects.h"

// All that depends on the picture's size.
typedef struct gl_framebuffer {
    arena memory;
    gl_kit kit;
    gl_target levels[FRAMEBUFFER_LEVELS]; // light; the first has the cover as its alpha

    gl_target atlas; // if there are dots: all levels side by side, each within its margin
    mote_vec2 corners[FRAMEBUFFER_LEVELS];

    gl_target samples; // if there are solids, as are the next three
    GLuint sample_depths;
    int sample_count;
    gl_target depths; // in metres

    gl_target picture; // once one has been asked for in memory
    mote_image image;
} gl_framebuffer;

typedef struct gl_solid {
    GLuint array, vertices, indices, instances;
    gl_items placed; // the instances of the picture in hand
} gl_solid;

// It lives in its drawing's memory.
struct mote_gl_renderer {
    mote_gl_renderer_info info;
    mote_gl *gl;
    mote_drawing *drawing;
    gl_kit kit;
    gl_framebuffer *canvas;
    int unit_count;
    view_uniforms eye;              // of the picture in hand
    struct device_geometry *device; // NULL unless it was made with a GPU sim

    GLuint empty_array, stream, commands;
    GLuint shrink_program, enlarge_program, tone_program;
    GLuint dot_program, dot_array;
    GLuint card_program, card_array, *card_textures;
    GLuint triangle_program, line_program, resolve_program;
    gl_solid *solids;
    struct gl_map *map;
};

// Each mote_prepare function notes a failure in the renderer's kit.

// draw_film.c

void mote_prepare_film(mote_gl_renderer *renderer);
gl_framebuffer *mote_gl_film_create(mote_gl_renderer *renderer, int width, int height,
                                    mote_error *error);
void mote_gl_film_destroy(gl_framebuffer *canvas);

// Adds the atlas's light to the first level.
void mote_gl_flatten(const mote_gl_renderer *renderer);

// Blooms and tone maps into a target, whose rows run upward as OpenGL's do, or else downward.
void mote_gl_develop(const mote_gl_renderer *renderer, const gl_target *target, bool runs_upward);

// For a program with view.glsl's `solid_depth`. It takes texture unit 0.
void mote_set_solid_depths(const mote_gl_renderer *renderer, GLuint program);

// draw_dots.c

void mote_prepare_dots(mote_gl_renderer *renderer);
void mote_gl_draw_dots(const mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device);

// draw_cards.c

void mote_prepare_cards(mote_gl_renderer *renderer);
void mote_gl_draw_cards(const mote_gl_renderer *renderer, const gl_items *cards);

// draw_solids.c

void mote_prepare_solids(mote_gl_renderer *renderer);
void mote_gl_draw_solids(const mote_gl_renderer *renderer, bool is_on_device);

// draw_map.c

void mote_prepare_map(mote_gl_renderer *renderer, const mote_sim *sim);
bool mote_map_has_overlay(const mote_gl_renderer *renderer);
void mote_gl_draw_map(const mote_gl_renderer *renderer, const mote_sim *sim);

// draw_layout.c

void mote_prepare_device_geometry(mote_gl_renderer *renderer, const mote_sim *sim);
void mote_release_device_geometry(mote_gl_renderer *renderer);

// draw_device.c

// Makes the cards and the meshes' instances of a GPU sim, for the view that the drawing has.
bool mote_make_device_geometry(mote_gl_renderer *renderer, const mote_sim *sim, mote_error *error);
gl_items mote_device_cards(const mote_gl_renderer *renderer);
gl_items mote_device_instances(const mote_gl_renderer *renderer, int solid);
