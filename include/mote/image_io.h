// Saves pictures and videos. Part of libmote_io.
//
// A name's extension picks the format, in any case. A file appears under its name only when it is
// whole, and until then an earlier file of that name is left as it was.
#ifndef MOTE_IMAGE_IO_H
#define MOTE_IMAGE_IO_H

#include "mote/image.h"

// The most pixels along either side of a picture or a video.
#define MOTE_IMAGE_MAX_SIDE 32768

// ".png" takes every format but MOTE_PIXEL_GRAY_FLOAT. ".csv" takes the gray ones, and gets a line
// of numbers for each row of pixels.
MOTE_API bool mote_image_save(mote_context *context, const mote_image *image, const char *path,
                              mote_error *error);

// Video is encoded by the program `ffmpeg`, which must be on the PATH.
typedef struct mote_video mote_video;

// `fps` is from 0.01 to 1000.
//
// ".mp4" is H.264, whose sides are even: an odd one gets its last row or column twice.
// ".gif" loops for ever. It cannot show more than 50 frames a second, so above that it keeps every
// second frame, or every third and so on, and lasts as long.
MOTE_API mote_video *mote_video_open(mote_context *context, const char *path, int width, int height,
                                     double fps, mote_error *error);

// A frame has the video's size, and any format but MOTE_PIXEL_GRAY_FLOAT. What is transparent
// shows black. After a failure the video must still be ended by one of the calls below.
MOTE_API bool mote_video_add(mote_video *video, const mote_image *image, mote_error *error);

// Completes the file. It frees the video, whether or not it succeeds.
MOTE_API bool mote_video_finish(mote_video *video, mote_error *error);

// Frees the video, which may be NULL, and leaves no file.
MOTE_API void mote_video_abandon(mote_video *video);

#endif
