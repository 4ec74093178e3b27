// Compiles OpenGL's compute shaders, and dispatches them.
#include "device/gl/opengl.h"

uintptr_t mote_opengl_compile(mote_gl *gl, const char *text, int banks, mote_error *log) {
    (void)gl;
    (void)banks;
    GLint is_linked = GL_FALSE;
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked)
        return program;

    glGetProgramInfoLog(program, sizeof log->message, NULL, log->message);
    glDeleteProgram(program);
    return 0;
}

void mote_opengl_delete_program(mote_gl *gl, uintptr_t program) {
    (void)gl;
    glDeleteProgram((GLuint)program);
}

static void bind_heap(mote_gl *gl, const gpu_heap *heap) {
    for (int i = 0; i < heap->bank_count; i++)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, heap->buffers[i]);

    mote_gl_range range = mote_gpu_range(heap, heap->constants, heap->constant_count);
    if (range.size > 0)
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, range.buffer, (GLintptr)range.offset,
                          (GLsizeiptr)range.size);
    gl->bound_heap = heap;
}

void mote_opengl_dispatch(mote_gl *gl, const gpu_dispatch *work) {
    make_visible(gl, GL_SHADER_STORAGE_BARRIER_BIT |
                         (work->constants.size > 0 ? GL_UNIFORM_BARRIER_BIT : 0) |
                         (work->indirect.buffer ? GL_COMMAND_BARRIER_BIT : 0));
    if (gl->bound_heap != work->heap)
        bind_heap(gl, work->heap);

    uint32_t arguments[GPU_MAX_ARGUMENTS] = {0};
    memcpy(arguments, work->arguments, work->argument_words * sizeof *arguments);
    glUseProgram((GLuint)work->program);
    glUniform4uiv(glGetUniformLocation((GLuint)work->program, "arguments"),
                  (GLsizei)DIVIDE_UP(work->argument_words, 4), arguments);

    if (work->indirect.buffer) {
        glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, work->indirect.buffer);
        glDispatchComputeIndirect((GLintptr)work->indirect.offset);
    } else {
        glDispatchCompute(work->groups[0], work->groups[1], work->groups[2]);
    }
    opengl_of(gl)->stale = GL_ALL_BARRIER_BITS;
}
