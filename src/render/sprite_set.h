// The particle columns that plain, additive sprites are drawn from.
#pragma once

// Columns are readable up to the next multiple of 32 rows, and hold any bits there.
typedef struct sprite_set {
    int count;
    const float *position[3];
    const float *color[4]; // linear, and alpha scales the light; NULL stands for all ones
    const float *scale;    // of the size; NULL stands for all ones
    float tint[3];         // multiplies the colour
    float size;            // the diameter, in metres
} sprite_set;
