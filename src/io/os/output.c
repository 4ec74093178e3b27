// Writes a file under a temporary name beside its own, and renames it once it is whole.
#include "io/os/output.h"

#include "base/context.h"
#include "base/threads/parallel.h"
#include "io/os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_NAME_SIZE 48
#define MAX_ATTEMPTS 10000
#define MAX_BATCH 64

// Finds out before any writing whether the final rename would fail, or replace something that is
// not a writable file.
static bool check_target(const char *path, mode_t *permissions, mote_error *error) {
    struct stat status;
    *permissions = 0666;
    if (stat(path, &status) != 0)
        return errno == ENOENT || FAIL_SYSTEM(error, "write", path, errno);

    if (!S_ISREG(status.st_mode))
        return FAIL(error, MOTE_ERROR_SYSTEM, "cannot write \"%s\": it is a %s, not a file", path,
                    S_ISDIR(status.st_mode) ? "folder" : "pipe or device");
    if (access(path, W_OK) != 0)
        return FAIL_SYSTEM(error, "write", path, errno);

    *permissions = (status.st_mode & 0666) | S_IRUSR | S_IWUSR;
    return true;
}

static bool create_temporary(output *file, mode_t permissions, mote_error *error) {
    int folder_length = (int)(mote_path_name(file->path) - file->path);
    memcpy(file->temporary, file->path, folder_length);

    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        snprintf(file->temporary + folder_length, TEMPORARY_NAME_SIZE, ".mote-%ld-%d.part",
                 (long)getpid(), attempt);
        file->descriptor =
            open(file->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
        if (file->descriptor >= 0)
            return true;
        if (errno != EEXIST)
            break;
    }

    if (errno == ENOENT)
        return FAIL(error, MOTE_ERROR_SYSTEM, "cannot write \"%s\": there is no folder \"%.*s\"",
                    file->path, folder_length, file->path);
    return FAIL_SYSTEM(error, "write", file->path, errno);
}

static void reset(output *file) {
    mote_release(file->context, file->path);
    *file = (output){0};
}

bool mote_output_open(output *file, const mote_context *context, const char *path,
                      mote_error *error) {
    *file = (output){0};
    mode_t permissions;
    if (!check_target(path, &permissions, error))
        return false;

    size_t path_size = strlen(path) + 1;
    char *names = mote_allocate(context, 2 * path_size + TEMPORARY_NAME_SIZE, 1);
    if (!names)
        return FAIL_MEMORY(error);

    memcpy(names, path, path_size);
    *file = (output){.context = context, .path = names, .temporary = names + path_size};
    if (create_temporary(file, permissions, error))
        return true;

    reset(file);
    return false;
}

void mote_output_write(output *file, const void *bytes, size_t size) {
    const char *at = bytes;
    while (size > 0 && !file->fault) {
        ssize_t written = write(file->descriptor, at, size);
        if (written >= 0) {
            at += written;
            size -= written;
            file->size += written;
        } else if (errno != EINTR) {
            file->fault = errno;
        }
    }
}

void mote_output_text(output *file, const char *text) {
    mote_output_write(file, text, strlen(text));
}

void mote_output_print(output *file, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    if (length >= 0 && length < (int)sizeof text)
        mote_output_write(file, text, length);
    else if (!file->fault)
        file->fault = EOVERFLOW;
}

void mote_output_copy(output *file, const output *from, int64_t start, int64_t end) {
    char chunk[32 << 10];
    while (start < end && !file->fault) {
        size_t wanted = (size_t)MIN(end - start, (int64_t)sizeof chunk);
        ssize_t got = pread(from->descriptor, chunk, wanted, (off_t)start);
        if (got > 0) {
            mote_output_write(file, chunk, got);
            start += got;
        } else if (got == 0 || errno != EINTR) {
            file->fault = got == 0 ? EIO : errno;
        }
    }
}

typedef struct batch {
    chunk_encoder *encode;
    void *job;
    int first_chunk;
    char *buffers;
    size_t chunk_capacity; // of each buffer
    size_t sizes[MAX_BATCH];
} batch;

static void encode_in_batch(void *job, int slot, int worker) {
    batch *chunks = job;
    char *to = chunks->buffers + slot * chunks->chunk_capacity;
    chunks->sizes[slot] = chunks->encode(chunks->job, chunks->first_chunk + slot, worker, to);
}

void mote_output_chunks(output *file, int count, size_t chunk_capacity, chunk_encoder *encode,
                        void *job) {
    int slots = MIN(8 * file->context->desc.threads, MAX_BATCH);
    slots = MIN(slots, count);

    batch chunks = {.encode = encode, .job = job, .chunk_capacity = chunk_capacity};
    chunks.buffers = mote_allocate(file->context, slots, chunk_capacity);
    if (!chunks.buffers)
        file->fault = ENOMEM;

    for (; chunks.first_chunk < count && !file->fault; chunks.first_chunk += slots) {
        int filled = MIN(slots, count - chunks.first_chunk);
        mote_parallel_for(file->context, filled, encode_in_batch, &chunks);
        for (int slot = 0; slot < filled; slot++)
            mote_output_write(file, chunks.buffers + slot * chunk_capacity, chunks.sizes[slot]);
    }
    mote_release(file->context, chunks.buffers);
}

bool mote_output_commit(output *file, mote_error *error) {
    int fault = file->fault;

    // A network file system may report a full disk only now.
    if (close(file->descriptor) != 0 && !fault)
        fault = errno;
    if (!fault && rename(file->temporary, file->path) != 0)
        fault = errno;

    if (fault) {
        unlink(file->temporary);
        mote_report_system(error, "write", file->path, fault);
    }
    reset(file);
    return !fault;
}

void mote_output_abandon(output *file) {
    if (!file->temporary)
        return;

    close(file->descriptor);
    unlink(file->temporary);
    reset(file);
}
