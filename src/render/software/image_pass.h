// Runs an image pass (see render/image_pass.h) in the interpreter, over the context's threads.
#pragma once

#include "base/memory.h"
#include "render/image_pass.h"

// A plane of floats for each channel. One that is NULL reads as 0, and is not written.
typedef struct planar_image {
    int width, height;
    float *channels[4];
    int stride;       // floats from a row to the next, for the first three channels
    int alpha_stride; // and for the last
} planar_image;

// Gives it the first `channel_count` channels, with anything in them. False if memory runs out.
MOTE_PRIVATE_API bool mote_planar_create(planar_image *image, arena *memory, int width, int height,
                                         int channel_count);

static inline float *planar_row(const planar_image *image, int channel, int y) {
    return image->channels[channel] +
           (ptrdiff_t)y * (channel < 3 ? image->stride : image->alpha_stride);
}

// The same as the GPU's.
typedef enum pass_blend {
    PASS_REPLACE,
    PASS_ADD,
    PASS_OVER, // these two take premultiplied alpha
    PASS_UNDER,
} pass_blend;

typedef struct image_pass image_pass;

// It lives in the arena, and serves for images of any size. NULL after reporting to the arena's
// error. The caller has entered the float mode.
MOTE_PRIVATE_API image_pass *mote_image_pass_create(arena *memory, mote_context *context,
                                                    const image_pass_desc *desc, pass_blend blend);

typedef struct image_job {
    const image_pass *pass;
    const planar_image *target; // may be among the images, if only `pixel` is fetched from it
    const void *arguments;
    const planar_image *images[PASS_MAX_IMAGES]; // one for each sampler; NULL reads as 0
    const pixel_box *box;                        // if not NULL, other pixels stay as they are
    bool keeps_alpha; // the target's is read for blending, and not written
} image_job;

MOTE_PRIVATE_API void mote_image_pass_run(const image_job *job);
