// The files that `mote run` writes.
#pragma once

#include "cli.h"
#include "frame_renderer.h"
#include "picture_queue.h"
#include "sheet.h"

#include "mote/export.h"
#include "mote/sound.h"

typedef enum output_kind {
    OUTPUT_PICTURE,
    OUTPUT_PASSES, // a linear picture
    OUTPUT_VIDEO,
    OUTPUT_POINTS,
    OUTPUT_CACHE, // points, with all frames in one file
    OUTPUT_SNAPSHOT,
} output_kind;

typedef struct output_file {
    const char *path;
    output_kind kind;
    const char *number; // the %04d in the path of a sequence, or NULL
    mote_video *video;
    mote_cache *cache;
    bool is_sheet;
    sheet sheet;
} output_file;

typedef struct output_set {
    output_file files[MAX_REPEATS];
    int count;
    output_file checkpoint;  // its path is NULL if there is none
    mote_export_desc points; // its systems are also those to draw
    frame_renderer renderer;
    picture_queue pictures;
    unsigned passes;     // that an EXR has besides its colour
    int sheet_layout[2]; // columns and rows
    float aspect;
    mote_context *context;
    const mote_sound *sound; // the scene's, once a video has begun

    // A GPU's picture is written while the device works on the next frame. 0 if none is waiting.
    long long late_frame;
    bool is_late_frame_last;

    // The files that the scene has read, which no output may replace.
    file_status *inputs;
    int input_count;
    bool has_lost_input;
} output_set;

// Each returns an exit status. Close the set even after a failure.

// Before the scene is loaded: finds the formats.
int plan_outputs(output_set *set, const text_list *paths, const text_list *systems,
                 const char *tool);
int plan_attribute(output_set *set, const char *name);
int plan_passes(output_set *set, const char *names);
int plan_sheet(output_set *set, const int layout[2], const int size[2]);
int plan_checkpoint(output_set *set, const char *path);
bool needs_motion(const output_set *set);

// For the context's `reading`.
void note_input(void *outputs, const char *path);

// A long run should not end by finding that these frames cannot be written.
int check_outputs(output_set *set, const session *s, const char *resumed, long long first,
                  long long last);

// `is_partial` says that other runs write the remaining frames, so a single picture must be framed
// and exposed as they are.
int open_outputs(output_set *set, const session *s, const int size[2], double fps, double seconds,
                 bool is_partial);

// Whether any file gets a picture of a frame that is written.
bool draws_frame(const output_set *set, bool is_last);

// Call this as soon as the sim has been sent to a frame, and write_frame once that is known to have
// worked.
int start_frame(output_set *set, const session *s, bool is_last);
int write_frame(output_set *set, const session *s, long long frame, bool is_last);
int write_checkpoint(output_set *set, const session *s, long long frame);
int finish_outputs(output_set *set);
void close_outputs(output_set *set);
