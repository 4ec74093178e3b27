// Saves pictures and videos. Part of libmote_io.
//
// The path's extension picks the format, in upper or lower case. A file appears under its name only
// once it is complete; until then, an existing file of that name is untouched.
#ifndef MOTE_IMAGE_IO_H
#define MOTE_IMAGE_IO_H

#include "mote/export.h"
#include "mote/passes.h"

// The most pixels along either side of a picture or a video.
#define MOTE_IMAGE_MAX_SIDE 32768

// Saves an image. ".png" takes the formats of integers, and ".exr" those of floats. ".csv" takes
// the gray formats, and has a line of numbers for each row of pixels.
MOTE_API bool mote_image_save(mote_context *context, const mote_image *image, const char *path,
                              mote_error *error);

// Saves a renderer's passes as an ".exr", with the camera in its header. `tool` gives the axes and
// the unit. The channels have the names that Nuke expects, or with MOTE_TOOL_BLENDER, Blender.
MOTE_API bool mote_passes_save(mote_context *context, const mote_passes *passes, mote_tool tool,
                               const char *path, mote_error *error);

// Saves `columns` x `rows` frames of one size and format as one image, from its top left. Clear
// pixels take the colour of their neighbours, so that filtering leaves no fringe.
MOTE_API bool mote_sheet_save(mote_context *context, const mote_image *frames, int columns,
                              int rows, const char *path, mote_error *error);

// Video is encoded by the program `ffmpeg`, which must be on the PATH.
typedef struct mote_video mote_video;

// Starts a video of `width` x `height` pixels. `fps` is from 0.01 to 1000.
//
// ".mp4" is H.264, which needs even sides: an odd side repeats its last row or column. ".gif" loops
// forever. GIF cannot show more than 50 frames a second, so above that rate frames are skipped
// evenly and the duration stays the same. ".mov" is ProRes 4444 and ".webm" is VP9; both have
// alpha.
MOTE_API mote_video *mote_video_open(mote_context *context, const char *path, int width, int height,
                                     double fps, mote_error *error);

// Appends a frame, which must have the video's size and a format of integers. In a video with no
// alpha, transparent pixels become black. After a failure you must still call mote_video_finish or
// mote_video_abandon.
MOTE_API bool mote_video_add(mote_video *video, const mote_image *image, mote_error *error);

// Completes the file and frees the video. The video is freed even on failure.
MOTE_API bool mote_video_finish(mote_video *video, mote_error *error);

// Frees the video, which may be NULL, and leaves no file.
MOTE_API void mote_video_abandon(mote_video *video);

#endif
