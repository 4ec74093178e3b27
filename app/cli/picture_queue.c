// Saves pictures on other threads, while the run simulates and draws the next frames.
//
// A picture is compressed on one thread, and drawn on all of them, so several frames are compressed
// at once. Each gets a thread of its own, and joining that thread is the only synchronisation.
#include "picture_queue.h"

#include "base/threads/threads.h"

#include <stdlib.h>

#define MAX_QUEUED_BYTES ((size_t)256 << 20) // compressing takes as much again, or a little more

typedef struct picture_job {
    mote_context *context; // its own, because a context serves one thread at a time
    char *memory;
    size_t capacity;
    mote_passes frame; // in that memory
    mote_tool tool;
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
        if (!job->context)
            return fail("out of memory");
    }
    return EXIT_OK;
}

static THREAD_RESULT save_picture(void *argument) {
    picture_job *job = argument;
    const mote_image *color = &job->frame.color;
    job->has_failed =
        color->format == MOTE_PIXEL_RGBA_FLOAT
            ? !mote_passes_save(job->context, &job->frame, job->tool, job->path, &job->error)
            : !mote_image_save(job->context, color, job->path, &job->error);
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

static size_t pass_bytes(const mote_passes *frame, const float *pass, int channels) {
    return pass ? sizeof *pass * channels * frame->color.width * frame->color.height : 0;
}

static size_t frame_bytes(const mote_passes *frame) {
    return image_bytes(&frame->color) + pass_bytes(frame, frame->depth, 1) +
           pass_bytes(frame, frame->normal, 3) + pass_bytes(frame, frame->motion, 4);
}

static const void *copy_to(char **to, const void *from, size_t bytes) {
    *to += bytes;
    return from ? memcpy(*to - bytes, from, bytes) : NULL;
}

// False if memory runs out.
static bool copy_frame(picture_job *job, const mote_passes *frame) {
    if (job->capacity < frame_bytes(frame)) {
        free(job->memory);
        job->memory = malloc(frame_bytes(frame));
        job->capacity = job->memory ? frame_bytes(frame) : 0;
    }

    char *to = job->memory;
    if (!to)
        return false;

    job->frame = *frame;
    job->frame.color.pixels = copy_to(&to, frame->color.pixels, image_bytes(&frame->color));
    job->frame.depth = copy_to(&to, frame->depth, pass_bytes(frame, frame->depth, 1));
    job->frame.normal = copy_to(&to, frame->normal, pass_bytes(frame, frame->normal, 3));
    job->frame.motion = copy_to(&to, frame->motion, pass_bytes(frame, frame->motion, 4));
    return true;
}

int queue_picture(picture_queue *queue, const mote_passes *frame, mote_tool tool,
                  const char *path) {
    if (!queue->jobs && open_jobs(queue, frame_bytes(frame)) != EXIT_OK)
        return EXIT_FAILED;

    picture_job *job = &queue->jobs[queue->next];
    if (join_job(queue, job) != EXIT_OK)
        return EXIT_FAILED;
    queue->next = (queue->next + 1) % queue->job_count;

    if (!copy_frame(job, frame))
        return fail("out of memory");
    job->tool = tool;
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
        free(queue->jobs[i].memory);
    }
    free(queue->jobs);
}
