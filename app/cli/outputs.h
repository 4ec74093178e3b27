// The files that `mote run` writes.
#pragma once

#include "cli.h"

#include "mote/image_io.h"
#include "mote/render.h"

typedef enum output_kind {
    OUTPUT_PICTURE,
    OUTPUT_VIDEO,
    OUTPUT_POINTS
} output_kind;

typedef struct output {
    const char *path;
    output_kind kind;
    const char *number; // the %04d in the path of a sequence, or NULL
    mote_video *video;
} output;

typedef struct output_set {
    output files[MAX_REPEATS];
    int count;
    const char *system;
    mote_renderer *renderer;
} output_set;

// Each gives an exit status. Close the set whatever that is.

// Before the scene is loaded: finds the formats, and that the folders are there.
int plan_outputs(output_set *set, const text_list *paths, const char *system);
int open_outputs(output_set *set, const session *s, const int size[2], double fps, double seconds);
int write_frame(output_set *set, const session *s, long long frame, bool is_last);
int finish_outputs(output_set *set);
void close_outputs(output_set *set);
