// The parts of an effect's tables for which a sim can have the host's data instead.
#pragma once

#include "base/common.h"

typedef enum replaceable_kind {
    REPLACEABLE_SAMPLER, // a table for each of four channels, which may be shared or hold one word
    REPLACEABLE_HEIGHTS, // a field at `offset` in the table of shapes
    REPLACEABLE_SURFACE, // three tables each of corners and normals, and two of an alias table
    REPLACEABLE_DEPTHS, // a depth_view, and DEPTH_SIDE rows of as many distances, from the top down
} replaceable_kind;

typedef struct replaceable {
    const char *file; // empty for depths
    replaceable_kind kind;
    int size[2]; // in pixels; or the number of triangles
    int tables[8];
    int offset;
    bool is_srgb;
} replaceable;

#define DEPTH_SIDE 256

// As ops/colliders/collide_depth.glsl reads it.
typedef struct depth_view {
    float position[3], right[3], up[3], forward[3];
    float pixels[2];        // of the picture that the distances were picked from; 0 before any
    float pixels_per_metre; // in perspective, at a depth of one metre
    float is_perspective;
} depth_view;
