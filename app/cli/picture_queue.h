// Saves pictures on other threads, while the run simulates and draws the next frames.
#pragma once

#include "cli.h"

#include "mote/image_io.h"

// Of an image that a renderer gives.
static inline size_t image_bytes(const mote_image *image) {
    size_t pixel = image->format == MOTE_PIXEL_RGB8    ? 3
                   : image->format == MOTE_PIXEL_RGBA8 ? 4
                                                       : 16;
    return (size_t)image->width * image->height * pixel;
}

// Start with it zeroed, and with `threads` set. With one thread, a picture is saved at once.
typedef struct picture_queue {
    int threads;
    struct picture_job *jobs; // a ring, made for the first picture
    int job_count;
    int next; // the oldest job, which is the next to be reused
    bool has_failed;
} picture_queue;

// Each returns an exit status. A picture's failure is reported by a later call, and only the first.

// Copies the frame, which for a PNG is only its `color`. It waits if the queue is full.
int queue_picture(picture_queue *queue, const mote_passes *frame, mote_tool tool, const char *path);

// Returns when every picture so far has been saved, or has failed and left no file.
int flush_pictures(picture_queue *queue);

// Flushes the queue, and frees it.
void close_pictures(picture_queue *queue);
