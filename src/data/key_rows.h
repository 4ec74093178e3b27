// Values over time, as a CSV file or a sound's analysis gives them.
#pragma once

#include "base/common.h"

#define MAX_KEY_ROWS (1 << 21)

typedef struct key_rows {
    float *values; // row after row; each starts with its time, and the times never fall
    int row_count;
    int column_count;
    const char **names; // of the columns, and then NULL; or NULL if they have none
} key_rows;

#define MAX_SOUND_BANDS 64 // in one parameter

// What one of a scene's parameters hears of its sound.
typedef struct sound_band {
    float low, high;       // Hz
    float attack, release; // seconds
    int count;             // it is split into so many bands, evenly in pitch
    bool is_onsets;
    int parameter; // its handle if the sound is live, and otherwise -1
} sound_band;
