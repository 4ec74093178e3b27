// The settings that turn linear light into the final picture.
#pragma once

#include "effect/style.h"

typedef struct tone_settings {
    float exposure;      // multiplies the light
    float bloom;         // the share of the light that goes into the glow, from 0 to 1
    float background[3]; // linear, from 0 to 1; exposure leaves it alone
    bool is_transparent; // and then the background is black
    tone_curve curve;
} tone_settings;
