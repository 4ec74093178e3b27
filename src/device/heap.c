// Packs arrays into the few buffers that a shader may have, and moves words in and out of them.
#include "device/api.h"

#define ALIGNMENT 64                 // words: the strictest that a device may ask of a bound range
#define MAX_STAGED ((size_t)4 << 20) // words

typedef struct initial_contents {
    gpu_array array;
    const void *words;
    size_t count;
} initial_contents;

static int find_bank(gpu_heap *heap, size_t words, bool is_atomic) {
    const mote_gl_info *info = &heap->gl->info;
    size_t room = info->max_buffer_bytes / 4;
    int first = heap->gl->api->has_atomic_bank && !is_atomic;
    int end = heap->gl->api->has_atomic_bank && is_atomic ? 1 : info->max_buffers;
    for (int bank = first; bank < end && words <= room; bank++)
        if (heap->words[bank] + words <= room)
            return bank;

    if (info->max_buffers == 0)
        (void)FAIL(heap->memory->error, MOTE_ERROR_LIMIT,
                   "compute shaders need OpenGL 4.3, and %s has %d.%d", info->renderer,
                   info->version / 10, info->version % 10);
    else if (words > room)
        (void)FAIL(heap->memory->error, MOTE_ERROR_LIMIT,
                   "an array of %zu values is too long for %s, which allows %zu", words,
                   info->renderer, room);
    else
        (void)FAIL(heap->memory->error, MOTE_ERROR_LIMIT,
                   "this needs more than the %d buffer%s of %.0f MB that %s gives a shader%s", end,
                   end > 1 ? "s" : "", 1e-6 * (double)info->max_buffer_bytes, info->renderer,
                   end > 1 ? "" : " for atomics");
    return -1;
}

static gpu_array add_array(gpu_heap *heap, size_t words, const void *contents, bool is_atomic) {
    size_t taken = ROUND_UP(MAX(words, 1), ALIGNMENT);
    int bank = heap->failed ? -1 : find_bank(heap, taken, is_atomic);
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

gpu_array mote_gpu_array(gpu_heap *heap, size_t words, const void *contents) {
    return add_array(heap, words, contents, false);
}

gpu_array mote_gpu_atomic_array(gpu_heap *heap, size_t words, const void *contents) {
    return add_array(heap, words, contents, true);
}

static bool create_bank(gpu_heap *heap, int bank) {
    mote_gl *gl = heap->gl;
    heap->buffers[bank] = gl->api->create_buffer(gl, 4 * MAX(heap->words[bank], 1));
    if (!mote_gpu_check(gl, heap->memory->error))
        return false;
    return heap->buffers[bank] ||
           FAIL(heap->memory->error, MOTE_ERROR_MEMORY, "%s is out of memory for %.0f MB more",
                gl->info.renderer, 4e-6 * (double)heap->words[bank]);
}

bool mote_gpu_commit(gpu_heap *heap) {
    if (heap->bank_count == 0)
        mote_gpu_array(heap, 1, NULL);

    heap->is_committed = true;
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
    if (heap->is_committed && mote_gpu_enter(heap->gl, &scope, NULL)) {
        for (int i = 0; i < heap->bank_count && heap->buffers[i]; i++)
            heap->gl->api->delete_buffer(heap->gl, heap->buffers[i]);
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

static bool has_work(const gpu_heap *heap, size_t words) {
    return words > 0 && mote_gpu_check(heap->gl, NULL);
}

void mote_gpu_upload(const gpu_heap *heap, gpu_array to, const void *from, size_t words) {
    for (size_t done = 0; done < words && has_work(heap, words); done += MAX_STAGED)
        heap->gl->api->upload(
            heap->gl, mote_gpu_range(heap, to + (uint32_t)done, MIN(words - done, MAX_STAGED)),
            (const char *)from + 4 * done);
}

gpu_readback mote_gpu_request(const gpu_heap *heap, gpu_array from, size_t words) {
    if (!has_work(heap, words))
        return (gpu_readback){.size = 4 * words};
    return heap->gl->api->request(heap->gl, mote_gpu_range(heap, from, words));
}

void mote_gpu_require_readback(mote_gl *gl, gpu_readback readback) {
    if (!readback.buffer && readback.size > 0 && mote_gpu_check(gl, NULL))
        (void)FAIL(&gl->failure, MOTE_ERROR_MEMORY, "%s is out of memory for a read-back",
                   gl->info.renderer);
}

static bool collect(mote_gl *gl, gpu_readback readback, void *to, bool waits) {
    if (readback.buffer && !gl->api->collect(gl, readback, to, waits))
        return false;
    if (to && !mote_gpu_check(gl, NULL))
        memset(to, 0, readback.size);
    return true;
}

// To wait may mean to wait for later work too, so this looks first.
bool mote_gpu_collect(mote_gl *gl, gpu_readback readback, void *to, bool waits) {
    if (collect(gl, readback, to, !to))
        return true;

    gl->downloads += waits;
    return waits && collect(gl, readback, to, true);
}

void mote_gpu_download(const gpu_heap *heap, void *to, gpu_array from, size_t words) {
    for (size_t done = 0; done < words; done += MAX_STAGED) {
        gpu_readback part =
            mote_gpu_request(heap, from + (uint32_t)done, MIN(words - done, MAX_STAGED));
        mote_gpu_require_readback(heap->gl, part);
        collect(heap->gl, part, (char *)to + 4 * done, true);
    }
    heap->gl->downloads++;
}

void mote_gpu_fill(const gpu_heap *heap, gpu_array to, uint32_t word, size_t words) {
    if (has_work(heap, words))
        heap->gl->api->fill(heap->gl, mote_gpu_range(heap, to, words), word);
}

void mote_gpu_copy_between(const gpu_heap *to_heap, gpu_array to, const gpu_heap *from_heap,
                           gpu_array from, size_t words) {
    if (has_work(to_heap, words))
        to_heap->gl->api->copy(to_heap->gl, mote_gpu_range(to_heap, to, words),
                               mote_gpu_range(from_heap, from, words));
}

void mote_gpu_copy(const gpu_heap *heap, gpu_array to, gpu_array from, size_t words) {
    mote_gpu_copy_between(heap, to, heap, from, words);
}
