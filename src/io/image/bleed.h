// Gives a picture's clear pixels the colour of the nearest ones that show.
//
// With straight alpha, a filter, a mipmap or a codec mixes the colour of a clear pixel into its
// neighbours. Were that black, everything would get a dark fringe.
#pragma once

#include "base/memory.h"

// The pixels are RGBA8, with rows `stride` bytes apart. False if memory runs out.
bool mote_bleed_colors(const mote_context *context, uint8_t *pixels, int width, int height,
                       size_t stride);
