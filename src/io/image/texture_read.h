// Reads images and fields. A name's extension picks the format.
#pragma once

#include "data/texels.h"
#include "io/os/file.h"

// The texels live in `memory`, and are finite. A file that cannot be opened fails as in
// mote_read_asset. Values are as stored, with no change of colour space or axes; integers are
// scaled to the range 0 to 1.
bool mote_read_texture(arena *memory, const char *path, texels *grid, mote_error *error);

// The same, with a limit on the width and the height.
bool mote_read_texture_limited(arena *memory, const char *path, int max_side, texels *grid,
                               mote_error *error);

// A video's frames are the layers of `frames`. They are scaled to `width`, unless that is 0. A
// failure goes to the arena's error.
bool mote_read_video(arena *memory, const char *path, int width, texels *frames, float *fps);

// State for each format's reader. What it allocates from `scratch` is released afterwards.
typedef struct texture_reader {
    file_contents file;
    source text_source; // the file's name and text, for error locations
    arena *memory;
    arena *scratch;
    texels *grid;
    int max_side;
    mote_error *error;
} texture_reader;

#define FAIL_TEXTURE(reader, ...) \
    FAIL_AT((reader)->error, ((source_location){&(reader)->text_source, 0}), __VA_ARGS__)

bool mote_set_texture_size(texture_reader *reader, const double size[3]);
bool mote_add_texture_channel(texture_reader *reader, int channel);

// The three colour channels of a gray image share one array.
bool mote_add_image_channels(texture_reader *reader, bool has_color, bool has_alpha);

bool mote_read_png(texture_reader *reader);
bool mote_read_jpeg(texture_reader *reader);
bool mote_read_hdr(texture_reader *reader);
bool mote_read_exr(texture_reader *reader);
bool mote_read_fga(texture_reader *reader);
bool mote_read_vf(texture_reader *reader);
