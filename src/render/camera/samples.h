// Sample points from moments of a run, and what they settle: the camera, sprite sizes, exposure.
#pragma once

#include "base/memory.h"
#include "render/camera/view.h"
#include "render/sprite_set.h"

// Half of the samples of one layer at one moment. The halves are independent, so that one can
// tell how crowded it is around the other's points.
typedef struct swatch {
    int moment;
    int layer;
    int half;
    float stands_for;   // real points for each sample
    sprite_set sprites; // all finite and in range; the size is 0 while it is still to be chosen
} swatch;

// Start with {.memory = {.context = context}}, and end by releasing that arena.
typedef struct survey {
    arena memory;
    LIST(swatch) swatches; // by moment
    int layer_count;
    int sample_count;
    mote_vec3 origin; // what is added next is measured from here
} survey;

// The parts of a camera that framing may choose.
typedef struct framing_freedom {
    bool position, target, height;
} framing_freedom;

// Each of these is false if the allocator refuses.

// Copies a few thousand of the sprites, each of which stands for that many real points.
bool mote_survey_add(survey *samples, int moment, int layer, const sprite_set *sprites,
                     float stands_for);

// Fits the samples, outliers aside, into a picture whose width is `aspect` times its height.
bool mote_survey_frame(survey *samples, float aspect, framing_freedom open, mote_camera *camera);

// Chooses a diameter for a layer's sprites, and gives it to that layer's samples.
bool mote_survey_size(survey *samples, int layer, const view *eye, float *size);

// Chooses an exposure, once every layer has its size.
bool mote_survey_expose(survey *samples, mote_context *context, const view *eye, float aspect,
                        float *exposure);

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
