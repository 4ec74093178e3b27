// Writes an animated camera as a prim of a USD stage.
#pragma once

#include "data/tool_space.h"
#include "io/os/output.h"

typedef struct camera_sample {
    int64_t frame;
    mote_camera camera;
    float aspect;
} camera_sample;

void mote_write_usd_camera(output *file, tool_space space, const camera_sample *samples, int count);
