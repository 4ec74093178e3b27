// Writes a file under a temporary name beside its own, and renames it once it is whole.
#include "io/os/output.h"

#include "base/context.h"
#include "base/threads/parallel.h"

#include <errno.h>
#include <stdarg.h>

#define TEMPORARY_NAME_SIZE 48
#define MAX_ATTEMPTS 10000
#define MAX_BATCH 64

// Finds out before any writing whether the final rename would fail, or replace something that is
// not a writable file.
static bool check_target(const char *path, int *permissions, mote_error *error) {
    file_status status;
    int fault = mote_os_status(path, &status);
    *permissions = fault ? DEFAULT_PERMISSIONS : status.permissions;
    if (fault)
        return fault == ENOENT || FAIL_SYSTEM(error, "write", path, fault);

    if (status.kind != FILE_REGULAR)
        return FAIL(error, MOTE_ERROR_SYSTEM, "cannot write \"%s\": it is a %s, not a file", path,
                    status.kind == FILE_FOLDER ? "folder" : "pipe or device");
    return status.is_writable || FAIL_SYSTEM(error, "write", path, EACCES);
}

static bool create_temporary(output *file, int permissions, mote_error *error) {
    int folder_length = (int)(strrchr(file->target, '/') + 1 - file->target);
    memcpy(file->temporary, file->target, folder_length);

    int fault = EEXIST;
    mote_os_lock();
    for (int attempt = 0; attempt < MAX_ATTEMPTS && fault == EEXIST; attempt++) {
        snprintf(file->temporary + folder_length, TEMPORARY_NAME_SIZE, ".mote-%ld-%d.part",
                 mote_os_process_id(), attempt);
        fault = mote_os_create(file->temporary, permissions, &file->stream);
    }
    if (!fault)
        mote_add_cleanup(&file->cleanup);
    mote_os_unlock();

    if (fault == ENOENT)
        return FAIL(error, MOTE_ERROR_SYSTEM, "cannot write \"%s\": there is no folder \"%.*s\"",
                    file->path, folder_length, file->target);
    return !fault || FAIL_SYSTEM(error, "write", file->path, fault);
}

static void reset(output *file) {
    mote_release(file->context, file->path);
    *file = (output){0};
}

bool mote_output_open(output *file, const mote_context *context, const char *path,
                      mote_error *error) {
    *file = (output){0};
    int permissions;
    if (!check_target(path, &permissions, error))
        return false;

    char target[OS_PATH_SIZE];
    int fault = mote_os_resolve(path, target);
    if (fault)
        return FAIL_SYSTEM(error, "write", path, fault);

    size_t path_size = strlen(path) + 1;
    size_t target_size = strlen(target) + 1;
    char *names = mote_allocate(context, path_size + 2 * target_size + TEMPORARY_NAME_SIZE, 1);
    if (!names)
        return FAIL_MEMORY(error);

    file->context = context;
    file->path = memcpy(names, path, path_size);
    file->target = memcpy(names + path_size, target, target_size);
    file->cleanup.file = file->temporary = file->target + target_size;
    if (!create_temporary(file, permissions, error)) {
        reset(file);
        return false;
    }

    // Writes are large, and a full disk should show at once.
    setvbuf(file->stream, NULL, _IONBF, 0);
    return true;
}

// A network file system may report a full disk only now.
void mote_output_hand_over(output *file) {
    if (file->stream && fclose(file->stream) != 0 && !file->fault)
        file->fault = errno;
    file->stream = NULL;
}

void mote_output_write(output *file, const void *bytes, size_t size) {
    if (file->fault || size == 0)
        return;

    if (fwrite(bytes, 1, size, file->stream) == size)
        file->size += (int64_t)size;
    else
        file->fault = errno ? errno : EIO;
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
    if (!file->fault)
        file->fault = mote_os_seek(from->stream, start);

    for (size_t size; start < end && !file->fault; start += (int64_t)size) {
        size = (size_t)MIN(end - start, (int64_t)sizeof chunk);
        if (fread(chunk, 1, size, from->stream) != size)
            file->fault = EIO;
        mote_output_write(file, chunk, size);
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
    mote_output_hand_over(file);

    mote_os_lock();
    int fault = file->fault ? file->fault : mote_os_rename(file->temporary, file->target);
    if (fault)
        mote_os_remove(file->temporary);
    mote_cancel_cleanup(&file->cleanup);
    mote_os_unlock();

    if (fault)
        mote_report_system(error, "write", file->path, fault);
    reset(file);
    return !fault;
}

void mote_output_abandon(output *file) {
    if (!file->temporary)
        return;

    file->fault = ECANCELED;
    mote_output_commit(file, NULL);
}
