// Saves pictures on other threads, while the run simulates and draws the next frames.
//
// A PNG is compressed on one thread, and drawn on all of them, so several frames are compressed at
// once. Each gets a thread of its own, and joining that thread is the only synchronisation.
#include "picture_queue.h"

#include "base/threads/threads.h"
#include "mote/image_io.h"

#include <stdlib.h>

#define MAX_QUEUED_BYTES ((size_t)256 << 20) // compressing takes as much again, or a little more

typedef struct picture_job {
    mote_context *context; // its own, because a context serves one thread at a time
    void *pixels;
    mote_image image;
    char path[OS_PATH_SIZE];

    thread thread;
    bool is_running;
    bool has_failed;
    mote_error error;
} picture_job;

static int open_jobs(picture_queue *queue, size_t bytes) {
    size_t fitting = MAX_QUEUED_BYTES / bytes;
    int count = fitting < (size_t)queue->threads ? (int)fitting : queue->threads;
    count = count > 0 ? count : 1;

    queue->jobs = calloc(count, sizeof *queue->jobs);
    if (!queue->jobs)
        return fail("out of memory");
    queue->job_count = count;

    mote_context_desc desc = mote_context_defaults();
    desc.threads = 1;
    for (picture_job *job = queue->jobs; job < queue->jobs + count; job++) {
        job->context = mote_context_create(&desc, NULL);
        job->pixels = malloc(bytes);
        if (!job->context || !job->pixels)
            return fail("out of memory");
    }
    return EXIT_OK;
}

static THREAD_RESULT save_picture(void *argument) {
    picture_job *job = argument;
    job->has_failed = !mote_image_save(job->context, &job->image, job->path, &job->error);
    return 0;
}

// A full disk fails every picture in the queue, and one message is enough.
static int join_job(picture_queue *queue, picture_job *job) {
    if (job->is_running)
        thread_join(job->thread);
    job->is_running = false;

    if (job->has_failed && !queue->has_failed)
        report(&job->error);
    queue->has_failed |= job->has_failed;
    return queue->has_failed ? EXIT_FAILED : EXIT_OK;
}

int queue_picture(picture_queue *queue, const mote_image *image, const char *path) {
    if (!queue->jobs && open_jobs(queue, image_bytes(image)) != EXIT_OK)
        return EXIT_FAILED;

    picture_job *job = &queue->jobs[queue->next];
    if (join_job(queue, job) != EXIT_OK)
        return EXIT_FAILED;
    queue->next = (queue->next + 1) % queue->job_count;

    job->image = *image;
    job->image.pixels = memcpy(job->pixels, image->pixels, image_bytes(image));
    snprintf(job->path, sizeof job->path, "%s", path);

    job->is_running = queue->threads > 1 && thread_start(&job->thread, save_picture, job);
    if (job->is_running)
        return EXIT_OK;

    save_picture(job);
    return join_job(queue, job);
}

int flush_pictures(picture_queue *queue) {
    for (int i = 0; i < queue->job_count; i++)
        join_job(queue, &queue->jobs[(queue->next + i) % queue->job_count]);
    return queue->has_failed ? EXIT_FAILED : EXIT_OK;
}

void close_pictures(picture_queue *queue) {
    flush_pictures(queue);
    for (int i = 0; i < queue->job_count; i++) {
        mote_context_destroy(queue->jobs[i].context);
        free(queue->jobs[i].pixels);
    }
    free(queue->jobs);
}
