// Decodes an EXR image. OpenEXR's C core lacks some of its compressions, so this is a face to C for
// the C++ library.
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

#ifdef __cplusplus
}
#endif
