// Framing samples: particles sampled at several times of a run, from which the automatic camera,
// sprite sizes and exposure are chosen.
#pragma once

#include "base/memory.h"
#include "render/camera/view.h"
#include "render/sprite_set.h"

#define WIDEST_SPRITE 0.02f // of an automatic size, in picture heights

// Half of the samples of one layer at one moment. The halves are independent, so that one half can
// measure the density around the other's particles.
typedef struct sample_set {
    int moment;
    int layer;
    int half;
    float points_per_sample; // real particles
    sprite_set sprites; // all finite and in range; the size is 0 while it is still to be chosen
} sample_set;

// Start with {.memory = {.context = context}}, and end by releasing that arena.
typedef struct framing_samples {
    arena memory;
    LIST(sample_set) sets; // by moment
    int layer_count;
    int sample_count;
    mote_vec3 origin;               // later samples are stored relative to this
    struct grid_meter *grid_meters; // for each layer
} framing_samples;

// The parts of a camera that framing may choose.
typedef struct auto_framing {
    bool position, target, height;
    double orbit[2]; // the first and last angle, in degrees, that the camera is turned by
} auto_framing;

// Each of these returns false if memory runs out.

// Copies a few thousand of the sprites. Each of `sprites` represents `points_per_sample` real
// particles.
bool mote_add_framing_samples(framing_samples *samples, int moment, int layer,
                              const sprite_set *sprites, float points_per_sample);

// Turns a layer's alphas from densities in any unit into weights, under which thin parts count too.
void mote_weigh_by_density(framing_samples *samples, int layer);

// Fits the samples, outliers aside, into a picture whose width is `aspect` times its height.
bool mote_auto_frame(framing_samples *samples, float aspect, auto_framing automatic,
                     mote_camera *camera);

// Chooses a diameter for a layer's sprites, and gives it to that layer's samples. `picture_height`
// gets the picture's height at the layer, in metres.
bool mote_auto_size(framing_samples *samples, int layer, const view *eye, float *size,
                    float *picture_height);

// Measures the usual distance between a layer's particles. With too few, it leaves `spacing` alone.
bool mote_auto_spacing(framing_samples *samples, int layer, float *spacing);

// Chooses an exposure, once every layer has its size.
bool mote_auto_expose(framing_samples *samples, mote_context *context, const view *eye,
                      float aspect, float *exposure);

static inline mote_vec3 sample_position(const sprite_set *sprites, int row) {
    return mote_vec3_make(sprites->position[0][row], sprites->position[1][row],
                          sprites->position[2][row]);
}

static inline float sample_factor(const float *column, int row) {
    return column ? column[row] : 1;
}

static inline float sample_radius(const sprite_set *sprites, int row) {
    return sprites->size / 2 * sample_factor(sprites->scale, row);
}
