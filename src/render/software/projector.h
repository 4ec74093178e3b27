// Projects from world space to the pixels of a framebuffer.
#pragma once

#include "render/camera/view.h"
#include "render/software/framebuffer.h"

// A point is at pixel (x / w, y / w), where pixel centres are at whole coordinates.
typedef struct projected_point {
    float x, y, w;
    float depth; // in metres
} projected_point;

// Each coordinate is the dot product of its row with the offset from `origin`, plus a constant.
typedef struct projector {
    mote_vec3 origin;
    mote_vec3 x, y, w, depth;
    projected_point constant;
} projector;

// `lens_offset` is to the right and up, in metres. What is in focus does not move with it.
static inline projector projector_of(const view *eye, const framebuffer_level *level,
                                     mote_vec2 lens_offset) {
    float scale = eye->zoom * (float)level->height;
    mote_vec2 centre = {(float)(level->width - 1) / 2, (float)(level->height - 1) / 2};
    mote_vec2 lean =
        eye->lens_radius > 0 ? mote_vec2_scale(lens_offset, 1 / eye->focus) : (mote_vec2){0};
    mote_vec3 right = mote_vec3_add_scaled(eye->right, eye->forward, lean.x);
    mote_vec3 up = mote_vec3_add_scaled(eye->up, eye->forward, lean.y);
    mote_vec3 w = eye->perspective ? eye->forward : (mote_vec3){0};
    float flat = eye->perspective ? 0 : 1;

    return (projector){eye->position,
                       mote_vec3_add_scaled(mote_vec3_scale(right, scale), w, centre.x),
                       mote_vec3_add_scaled(mote_vec3_scale(up, -scale), w, centre.y),
                       w,
                       eye->forward,
                       {flat * centre.x - scale * lens_offset.x,
                        flat * centre.y + scale * lens_offset.y, flat, 0}};
}

static inline projected_point project_vector(const projector *to_screen, mote_vec3 v) {
    return (projected_point){mote_vec3_dot(to_screen->x, v), mote_vec3_dot(to_screen->y, v),
                             mote_vec3_dot(to_screen->w, v), mote_vec3_dot(to_screen->depth, v)};
}

static inline projected_point projected_sum(projected_point a, projected_point b, float factor) {
    return (projected_point){a.x + factor * b.x, a.y + factor * b.y, a.w + factor * b.w,
                             a.depth + factor * b.depth};
}

static inline projected_point project_point(const projector *to_screen, mote_vec3 point) {
    return projected_sum(project_vector(to_screen, mote_vec3_sub(point, to_screen->origin)),
                         to_screen->constant, 1);
}
