// Compiles compute shaders, shares those of equal text, and dispatches them.
#include "base/string_builder.h"
#include "device/api.h"
#include "device/shader_text.h"

#define MAX_GROUPS 65535 // along one axis, as both APIs promise
#define MAX_IDLE 64      // programs that are kept for a later sim

typedef struct linked_program {
    struct linked_program *next;
    arena memory; // holds all of it
    const char *text;
    uintptr_t handle;
    int users;
    bool has_constants;
} linked_program;

struct gpu_program {
    gpu_heap *heap;
    const char *name;
    const char *text;
    size_t argument_size;
    linked_program *linked;
    bool is_deferred;
};

gpu_program *mote_gpu_program(gpu_heap *heap, const char *name, const char *text,
                              size_t argument_size) {
    gpu_program *program = heap->failed ? NULL : NEW(heap->memory, gpu_program);
    const char *kept = program ? mote_arena_text(heap->memory, text, strlen(text)) : NULL;
    heap->failed = !kept || !PUSH(heap->memory, heap->programs, program);
    if (heap->failed)
        return NULL;

    *program = (gpu_program){heap, name, kept, argument_size, NULL, false};
    return program;
}

gpu_program *mote_gpu_variant(gpu_heap *heap, gpu_variant variant, const char *definitions,
                              size_t argument_size) {
    arena scratch = {.context = heap->memory->context, .error = heap->memory->error};
    string_builder text = {.memory = &scratch};
    if (definitions)
        mote_string_line(&text, "%s#define %s", definitions, variant.define);

    heap->failed |= !definitions || text.failed;
    gpu_program *program = mote_gpu_program(heap, variant.file, text.bytes, argument_size);
    mote_arena_release(&scratch);
    return program;
}

static bool compile(const gpu_program *program, linked_program *linked) {
    mote_gl *gl = program->heap->gl;
    mote_error log = {0};
    linked->has_constants = strstr(linked->text, "\nCONSTANTS(") != NULL;
    linked->handle = gl->api->compile(gl, linked->text, program->heap->bank_count, &log);
    if (linked->handle || !mote_gpu_check(gl, linked->memory.error))
        return linked->handle != 0;
    if (log.status == MOTE_ERROR_MEMORY)
        return FAIL_MEMORY(linked->memory.error);
    return FAIL(linked->memory.error, MOTE_ERROR_SYSTEM, "%s cannot compile %s: %s",
                gl->info.renderer, program->name ? program->name : "a pass", log.message);
}

// Deletes the programs that have no users, except the newest `kept`.
static void trim(mote_gl *gl, int kept, bool has_context) {
    for (linked_program **link = &gl->programs; *link;) {
        linked_program *linked = *link;
        if (linked->users > 0 || kept-- > 0) {
            link = &linked->next;
            continue;
        }

        *link = linked->next;
        if (has_context)
            gl->api->delete_program(gl, linked->handle);
        mote_arena_release(&linked->memory);
    }
}

static linked_program *find_or_compile(const gpu_program *program, const char *text) {
    mote_gl *gl = program->heap->gl;
    for (linked_program *known = gl->programs; known; known = known->next)
        if (same_text(known->text, text))
            return known;

    arena memory = {.context = gl->context, .error = program->heap->memory->error};
    linked_program *linked = NEW(&memory, linked_program);
    const char *kept = linked ? mote_arena_text(&memory, text, strlen(text)) : NULL;
    if (!kept) {
        mote_arena_release(&memory);
        return NULL;
    }

    trim(gl, MAX_IDLE, true);
    *linked = (linked_program){.next = gl->programs, .memory = memory, .text = kept};
    if (!compile(program, linked)) {
        mote_arena_release(&linked->memory);
        return NULL;
    }

    linked->memory.error = NULL;
    return gl->programs = linked;
}

bool mote_gpu_link(gpu_program *program) {
    if (program->is_deferred)
        return true;

    const gpu_heap *heap = program->heap;
    arena scratch = {.context = heap->gl->context, .error = heap->memory->error};
    const char *text =
        mote_gpu_shader_text(&scratch, heap, program->text, program->name, program->argument_size);
    program->linked = text ? find_or_compile(program, text) : NULL;
    mote_arena_release(&scratch);
    if (program->linked)
        program->linked->users++;
    return program->linked != NULL;
}

void mote_gpu_defer(gpu_program *program) {
    if (program)
        program->is_deferred = true;
}

bool mote_gpu_link_deferred(gpu_program *program) {
    program->is_deferred = false;
    return program->linked || mote_gpu_link(program);
}

void mote_gpu_unlink(gpu_program *program) {
    if (program->linked)
        program->linked->users--;
    program->linked = NULL;
}

void mote_gpu_delete_programs(mote_gl *gl) {
    gpu_scope scope;
    bool has_context = gl->programs && mote_gpu_enter(gl, &scope, NULL);
    trim(gl, 0, has_context);
    if (has_context)
        mote_gpu_leave(&scope);
}

const char *mote_gpu_program_text(const gpu_program *program) {
    return program->linked ? program->linked->text : NULL;
}

// As set_extent in heap.glsl.
void mote_gpu_make_extent(uint32_t count, uint32_t extent[GPU_EXTENT_WORDS]) {
    uint32_t groups = DIVIDE_UP(count, GPU_GROUP_SIZE);
    extent[1] = groups / MAX_GROUPS + 1;
    extent[0] = DIVIDE_UP(groups, extent[1]);
    extent[2] = 1;
    extent[GPU_EXTENT_COUNT] = count;
}

static void dispatch(const gpu_program *program, const void *arguments, gpu_dispatch work) {
    const gpu_heap *heap = program->heap;
    work.program = program->linked->handle;
    work.heap = heap;
    work.arguments = arguments;
    work.argument_words = program->argument_size / 4;
    if (program->linked->has_constants)
        work.constants = mote_gpu_range(heap, heap->constants, heap->constant_count);

    if (mote_gpu_check(heap->gl, NULL))
        heap->gl->api->dispatch(heap->gl, &work);
    heap->gl->dispatches++;
}

void mote_gpu_dispatch(const gpu_program *program, const void *arguments, size_t threads) {
    uint32_t extent[GPU_EXTENT_WORDS];
    mote_gpu_make_extent((uint32_t)threads, extent);
    dispatch(program, arguments, (gpu_dispatch){.groups = {extent[0], extent[1], extent[2]}});
}

void mote_gpu_dispatch_over(const gpu_program *program, const void *arguments, gpu_array extent) {
    dispatch(program, arguments,
             (gpu_dispatch){.indirect = mote_gpu_range(program->heap, extent, GPU_EXTENT_WORDS)});
}
