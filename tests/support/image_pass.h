// An image pass with each kind of fetch, and what it should give.
#pragma once

#include "render/image_pass.h"

#define PASS_WIDTH 320
#define PASS_HEIGHT 21

typedef struct sample_arguments {
    float gain;
    int32_t step[2];
} sample_arguments;

static const sample_arguments sample_values = {0.5f, {40, -3}};

static const image_pass_desc sample_pass = {
    .argument_size = sizeof(sample_arguments),
    .definitions = "uniform float gain;\n"
                   "uniform sampler2D ramp;\n"
                   "uniform ivec2 stride;\n"
                   "vec4 shade(ivec2 pixel) {\n"
                   "    float sum = 0.0;\n"
                   "    for (int i = -1; i <= 1; i++)\n"
                   "        sum += fetch(ramp, pixel + i * stride).r;\n"
                   "    return vec4(gain * sum, fetch(ramp, pixel.yx).r,\n"
                   "                interpolate(ramp, vec2(pixel) * 0.25).r, 0.25);\n"
                   "}\n"};

// Past the image's edge, as at it.
static inline float ramp_at(float x, float y) {
    return MIN(MAX(x, 0), PASS_WIDTH - 1) + 1000 * MIN(MAX(y, 0), PASS_HEIGHT - 1);
}

static inline float sample_result(int column, int row, int channel) {
    float x = (float)column, y = (float)row;
    float results[] = {(ramp_at(x - 40, y + 3) + ramp_at(x, y) + ramp_at(x + 40, y - 3)) / 2,
                       ramp_at(y, x), ramp_at(x / 4, y / 4), 0.25f};
    return results[channel];
}
