// Packs arrays into the few buffers that a shader may have, and moves words in and out of them.
#include "device/device.h"

#include <epoxy/gl.h>

#define ALIGNMENT 64                  // words: the strictest that OpenGL may ask of a bound range
#define MAX_STAGED ((size_t)16 << 20) // bytes

typedef struct initial_contents {
    gpu_array array;
    const void *words;
    size_t count;
} initial_contents;

static int find_bank(gpu_heap *heap, size_t words) {
    const mote_gl_info *info = &heap->gl->info;
    size_t room = info->max_buffer_bytes / 4;
    for (int bank = 0; bank < info->max_buffers && words <= room; bank++)
        if (heap->words[bank] + words <= room)
            return bank;

    if (info->version < 43)
        (void)FAIL(heap->memory->error, MOTE_ERROR_LIMIT,
                   "compute shaders need OpenGL 4.3, and %s has %d.%d", info->renderer,
                   info->version / 10, info->version % 10);
    else if (words > room)
        (void)FAIL(heap->memory->error, MOTE_ERROR_LIMIT,
                   "an array of %zu values is too long for %s, which allows %zu", words,
                   info->renderer, room);
    else
        (void)FAIL(heap->memory->error, MOTE_ERROR_LIMIT,
                   "this needs more than the %d buffers of %.0f MB that %s gives a shader",
                   info->max_buffers, 1e-6 * (double)info->max_buffer_bytes, info->renderer);
    return -1;
}

gpu_array mote_gpu_array(gpu_heap *heap, size_t words, const void *contents) {
    size_t taken = ROUND_UP(MAX(words, 1), ALIGNMENT);
    int bank = heap->failed ? -1 : find_bank(heap, taken);
    if (bank < 0) {
        heap->failed = true;
        return 0;
    }

    gpu_array array = (uint32_t)bank << GPU_BANK_SHIFT | (uint32_t)heap->words[bank];
    heap->words[bank] += taken;
    heap->bank_count = MAX(heap->bank_count, bank + 1);
    if (contents)
        heap->failed =
            !PUSH(heap->memory, heap->contents, (initial_contents){array, contents, words});
    return array;
}

// Asking for the size detects a failed allocation without consuming one of the host's errors from
// glGetError.
static bool create_bank(gpu_heap *heap, int bank) {
    GLint64 size = 0;
    glGenBuffers(1, &heap->buffers[bank]);
    glBindBuffer(GL_COPY_WRITE_BUFFER, heap->buffers[bank]);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(4 * heap->words[bank]), NULL, GL_STATIC_COPY);
    glGetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &size);
    if ((size_t)size != 4 * heap->words[bank])
        return FAIL(heap->memory->error, MOTE_ERROR_MEMORY, "%s is out of memory for %.0f MB more",
                    heap->gl->info.renderer, 4e-6 * (double)heap->words[bank]);

    mote_gpu_fill(heap, (uint32_t)bank << GPU_BANK_SHIFT, 0, heap->words[bank]);
    return true;
}

bool mote_gpu_commit(gpu_heap *heap) {
    if (heap->bank_count == 0)
        mote_gpu_array(heap, 1, NULL);

    glGenBuffers(1, &heap->staging);
    for (int i = 0; i < heap->bank_count && !heap->failed; i++)
        heap->failed = !create_bank(heap, i);
    for (int i = 0; i < heap->programs.count && !heap->failed; i++)
        heap->failed = !mote_gpu_link(heap->programs.items[i]);

    for (int i = 0; i < heap->contents.count && !heap->failed; i++) {
        initial_contents first = heap->contents.items[i];
        mote_gpu_upload(heap, first.array, first.words, first.count);
    }
    return !heap->failed;
}

void mote_gpu_release(gpu_heap *heap) {
    for (int i = 0; i < heap->programs.count; i++)
        mote_gpu_unlink(heap->programs.items[i]);

    gpu_scope scope;
    if (heap->staging && mote_gpu_enter(heap->gl, &scope, NULL)) {
        glDeleteBuffers(heap->bank_count, heap->buffers);
        glDeleteBuffers(1, &heap->staging);
        mote_gpu_leave(&scope);
    }
    *heap = (gpu_heap){.gl = heap->gl, .memory = heap->memory};
}

mote_gl_range mote_gpu_range(const gpu_heap *heap, gpu_array array, size_t words) {
    size_t first = array & ((1u << GPU_BANK_SHIFT) - 1);
    return (mote_gl_range){heap->buffers[array >> GPU_BANK_SHIFT], 4 * first, 4 * words};
}

gpu_array mote_gpu_array_at(const gpu_heap *heap, mote_gl_range range) {
    for (int bank = 0; bank < heap->bank_count; bank++)
        if (heap->buffers[bank] == range.buffer)
            return (uint32_t)bank << GPU_BANK_SHIFT | (uint32_t)(range.offset / 4);
    return GPU_NO_ARRAY;
}

bool mote_gpu_join(gpu_heap *joined, const gpu_heap *first, const gpu_heap *second,
                   mote_error *error) {
    const mote_gl_info *info = &joined->gl->info;
    int banks = first->bank_count + second->bank_count;
    if (banks > info->max_buffers)
        return FAIL(error, MOTE_ERROR_LIMIT, "this needs %d buffers, and %s gives a shader %d",
                    banks, info->renderer, info->max_buffers);

    for (int i = 0; i < banks; i++)
        joined->buffers[i] =
            i < first->bank_count ? first->buffers[i] : second->buffers[i - first->bank_count];
    joined->gl->bound_heap = NULL;
    if (banks == joined->bank_count)
        return true;

    joined->memory->error = error;
    joined->bank_count = banks;
    for (int i = 0; i < joined->programs.count && joined->bank_count > 0; i++) {
        mote_gpu_unlink(joined->programs.items[i]);
        if (!mote_gpu_link(joined->programs.items[i]))
            joined->bank_count = 0;
    }
    return joined->bank_count > 0;
}

// Returns the array's offset in the buffer.
static GLintptr bind(const gpu_heap *heap, GLenum target, gpu_array array) {
    mote_gl_range range = mote_gpu_range(heap, array, 0);
    glBindBuffer(target, range.buffer);
    return (GLintptr)range.offset;
}

// Transfers pass through a buffer of their own, orphaned each time. So an upload never waits
// for the device, and no driver is tempted to move a bank into the host's memory.
void mote_gpu_upload(const gpu_heap *heap, gpu_array to, const void *from, size_t words) {
    GLintptr offset = bind(heap, GL_COPY_WRITE_BUFFER, to);
    glBindBuffer(GL_COPY_READ_BUFFER, heap->staging);
    for (size_t done = 0; done < 4 * words; done += MAX_STAGED) {
        GLsizeiptr size = (GLsizeiptr)MIN(4 * words - done, MAX_STAGED);
        glBufferData(GL_COPY_READ_BUFFER, size, (const char *)from + done, GL_STREAM_DRAW);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, offset + (GLintptr)done,
                            size);
    }
}

void mote_gpu_download(const gpu_heap *heap, void *to, gpu_array from, size_t words) {
    GLintptr offset = bind(heap, GL_COPY_READ_BUFFER, from);
    glBindBuffer(GL_COPY_WRITE_BUFFER, heap->staging);
    for (size_t done = 0; done < 4 * words; done += MAX_STAGED) {
        GLsizeiptr size = (GLsizeiptr)MIN(4 * words - done, MAX_STAGED);
        glBufferData(GL_COPY_WRITE_BUFFER, size, NULL, GL_STREAM_READ);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, offset + (GLintptr)done, 0,
                            size);
        glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, size, (char *)to + done);
    }
    heap->gl->downloads++;
}

void mote_gpu_fill(const gpu_heap *heap, gpu_array to, uint32_t word, size_t words) {
    GLintptr offset = bind(heap, GL_COPY_WRITE_BUFFER, to);
    if (words > 0)
        glClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, offset, (GLsizeiptr)(4 * words),
                             GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
}

void mote_gpu_copy(const gpu_heap *heap, gpu_array to, gpu_array from, size_t words) {
    GLintptr read_offset = bind(heap, GL_COPY_READ_BUFFER, from);
    GLintptr write_offset = bind(heap, GL_COPY_WRITE_BUFFER, to);
    if (words > 0)
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, read_offset, write_offset,
                            (GLsizeiptr)(4 * words));
}
