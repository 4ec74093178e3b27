// Compiles compute shaders, shares those of equal text, and dispatches them.
#include "base/string_builder.h"
#include "device/device.h"
#include "device/shader_text.h"

#include <epoxy/gl.h>
#include <stdlib.h>

#define MAX_GROUPS 65535 // along one axis, as OpenGL promises
#define MAX_IDLE 64      // programs that are kept for a later sim
#define UNIFORM "\nuniform "

typedef struct argument {
    GLint location;
    char kind; // 'f', 'i' or 'u'
    int components;
    int count;
} argument;

typedef struct linked_program {
    struct linked_program *next;
    arena memory; // holds all of it
    const char *text;
    GLuint name;
    int users;
    LIST(argument) arguments;
    size_t argument_size;
} linked_program;

struct gpu_program {
    gpu_heap *heap;
    const char *name;
    const char *text;
    size_t argument_size;
    linked_program *linked;
};

gpu_program *mote_gpu_program(gpu_heap *heap, const char *name, const char *text,
                              size_t argument_size) {
    gpu_program *program = heap->failed ? NULL : NEW(heap->memory, gpu_program);
    const char *kept = program ? mote_arena_text(heap->memory, text, strlen(text)) : NULL;
    heap->failed = !kept || !PUSH(heap->memory, heap->programs, program);
    if (heap->failed)
        return NULL;

    *program = (gpu_program){heap, name, kept, argument_size, NULL};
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

// declaration: TYPE NAME [ "[" COUNT "]" ] { "," NAME [ "[" COUNT "]" ] } ";"
static bool read_declaration(linked_program *linked, const char *at) {
    size_t length = strcspn(at, " ");
    argument next = {.kind = (char)(*at == 'v' ? 'f' : *at),
                     .components = at[length - 1] == 't' ? 1 : at[length - 1] - '0'};

    for (at += length; *at && *at != ';'; at += strcspn(at, ",;")) {
        at += strspn(at, ", \n");
        length = strcspn(at, "[,;");
        const char *name = mote_arena_text(&linked->memory, at, length);
        if (!name)
            return false;

        next.location = glGetUniformLocation(linked->name, name);
        next.count = at[length] == '[' ? (int)strtol(at + length + 1, NULL, 10) : 1;
        linked->argument_size += sizeof(uint32_t) * next.components * next.count;
        if (!PUSH(&linked->memory, linked->arguments, next))
            return false;
    }
    return true;
}

static bool compile(const gpu_program *program, linked_program *linked) {
    GLint is_linked = GL_FALSE;
    linked->name = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &linked->text);
    glGetProgramiv(linked->name, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        char log[400] = "";
        glGetProgramInfoLog(linked->name, sizeof log, NULL, log);
        return FAIL(linked->memory.error, MOTE_ERROR_SYSTEM, "%s cannot compile %s: %s",
                    program->heap->gl->info.renderer, program->name ? program->name : "a pass",
                    log);
    }

    for (const char *at = strstr(linked->text, UNIFORM); at; at = strstr(at + 1, UNIFORM))
        if (!read_declaration(linked, at + strlen(UNIFORM)))
            return false;
    return true;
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
            glDeleteProgram(linked->name);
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
        glDeleteProgram(linked->name);
        mote_arena_release(&linked->memory);
        return NULL;
    }

    linked->memory.error = NULL;
    return gl->programs = linked;
}

bool mote_gpu_link(gpu_program *program) {
    const gpu_heap *heap = program->heap;
    arena scratch = {.context = heap->gl->context, .error = heap->memory->error};
    const char *text =
        mote_gpu_shader_text(&scratch, heap->bank_count, program->text, program->name);
    program->linked = text ? find_or_compile(program, text) : NULL;
    mote_arena_release(&scratch);
    if (!program->linked)
        return false;

    program->linked->users++;
    return program->linked->argument_size == program->argument_size ||
           FAIL(heap->memory->error, MOTE_ERROR_ARGUMENT,
                "%s has %zu bytes of uniforms, and is given %zu",
                program->name ? program->name : "a shader", program->linked->argument_size,
                program->argument_size);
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
    return program->linked->text;
}

static void set_argument(const argument *to, const void *words) {
    const PFNGLUNIFORM1FVPROC floats[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    const PFNGLUNIFORM1IVPROC ints[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
    const PFNGLUNIFORM1UIVPROC uints[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv,
                                          glUniform4uiv};
    if (to->kind == 'f')
        floats[to->components - 1](to->location, to->count, words);
    else if (to->kind == 'i')
        ints[to->components - 1](to->location, to->count, words);
    else
        uints[to->components - 1](to->location, to->count, words);
}

static void bind_heap(const gpu_heap *heap) {
    for (int i = 0; i < heap->bank_count; i++)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, heap->buffers[i]);

    mote_gl_range range = mote_gpu_range(heap, heap->constants, heap->constant_count);
    if (range.size > 0)
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, range.buffer, (GLintptr)range.offset,
                          (GLsizeiptr)range.size);
    heap->gl->bound_heap = heap;
}

static void begin_dispatch(const gpu_program *program, const uint32_t *words) {
    if (program->heap->gl->bound_heap != program->heap)
        bind_heap(program->heap);

    glUseProgram(program->linked->name);
    for (int i = 0; i < program->linked->arguments.count; i++) {
        const argument *next = &program->linked->arguments.items[i];
        if (next->location >= 0)
            set_argument(next, words);
        words += next->components * next->count;
    }
}

static void end_dispatch(mote_gl *gl) {
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT |
                    GL_COMMAND_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    gl->needs_barrier = true;
    gl->dispatches++;
}

// As set_extent in heap.glsl.
void mote_gpu_make_extent(uint32_t count, uint32_t extent[GPU_EXTENT_WORDS]) {
    uint32_t groups = DIVIDE_UP(count, GPU_GROUP_SIZE);
    extent[1] = groups / MAX_GROUPS + 1;
    extent[0] = DIVIDE_UP(groups, extent[1]);
    extent[2] = 1;
    extent[GPU_EXTENT_COUNT] = count;
}

void mote_gpu_dispatch(const gpu_program *program, const void *arguments, size_t threads) {
    uint32_t extent[GPU_EXTENT_WORDS];
    mote_gpu_make_extent((uint32_t)threads, extent);
    begin_dispatch(program, arguments);
    glDispatchCompute(extent[0], extent[1], extent[2]);
    end_dispatch(program->heap->gl);
}

void mote_gpu_dispatch_over(const gpu_program *program, const void *arguments, gpu_array extent) {
    mote_gl_range range = mote_gpu_range(program->heap, extent, GPU_EXTENT_WORDS);
    begin_dispatch(program, arguments);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, range.buffer);
    glDispatchComputeIndirect((GLintptr)range.offset);
    end_dispatch(program->heap->gl);
}
