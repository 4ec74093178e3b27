// Decodes and encodes EXR images. OpenEXR's C core lacks some of its compressions, so this is a
// face to C for the C++ library.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct exr_image {
    // Called before any pixel is read. It returns red, green, blue and alpha, as zeros with the
    // bottom row first; or NULL to give up. Without colour, only the first of the three is set.
    float *const *(*begin)(void *user, double width, double height, bool has_color, bool has_alpha);
    void *user;
    char fault[256]; // after a failure; empty if it was `begin` that gave up
} exr_image;

bool mote_decode_exr(const char *bytes, size_t size, exr_image *image);

typedef struct exr_channel {
    const char *name;
    const float *values; // from the top row down
    int stride;          // floats from one pixel to the next
    float scale;
    bool is_half; // is stored in 16 bits, and so clamped to their range
} exr_channel;

typedef struct exr_output {
    int width, height;
    exr_channel channels[12];
    int channel_count;

    double fps; // 0 leaves it and the camera out
    float world_to_camera[4][4], world_to_ndc[4][4];

    void (*write)(void *user, const char *bytes, size_t size);
    void *user;
    char fault[256]; // after a failure
} exr_output;

bool mote_encode_exr(exr_output *image);

#ifdef __cplusplus
}
#endif
