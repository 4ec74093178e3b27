// How a scene asks to be drawn. What it leaves out is the renderer's to choose.
#pragma once

#include "effect/node.h"

typedef struct sprite_look {
    bool has_size;
    bool has_color;
    float size;     // diameter, in metres
    float color[4]; // linear; it multiplies Cd
} sprite_look;

// A system with no `draw` has one of these with nothing set.
typedef LIST(sprite_look) sprite_looks;

// `lines` or `surface`.
typedef struct link_look {
    place where;
    bool is_surface;
    bool has_edges; // the lines include those of cloth
    bool has_color;
    float width; // in metres; 0 leaves it to the renderer
    float color[4];
} link_look;

typedef LIST(link_look) link_looks;

typedef struct camera_look {
    bool has_position;
    bool has_target;
    bool has_fov;
    bool has_height;
    bool is_orthographic;
    float position[3];
    float target[3];
    float up[3];
    float fov;    // vertical, in degrees
    float height; // of an orthographic view, in metres
} camera_look;

typedef struct scene_look {
    camera_look camera;
    bool has_exposure;
    bool has_bloom;
    bool has_background;
    float exposure;
    float bloom;
    float background[4]; // linear
} scene_look;

bool mote_read_draw(arena *memory, const node *draw, sprite_looks *sprites, link_looks *links);
bool mote_read_scene_look(const node *scene, scene_look *look, mote_error *error);
