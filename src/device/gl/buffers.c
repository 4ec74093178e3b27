// Makes OpenGL's buffers, and moves words in and out of them.
//
// Transfers pass through a buffer of their own. So an upload never waits for the device, and no
// driver is tempted to move a bank into the host's memory.
#include "device/gl/opengl.h"

#define MAX_IDLE_BYTES (64 << 20) // in all the idle read-back buffers

// Asking for the size detects a failed allocation without consuming one of the host's errors from
// glGetError.
static GLuint allocate(size_t bytes, GLenum usage) {
    GLuint buffer;
    GLint64 size = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, NULL, usage);
    glGetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &size);
    if ((size_t)size == bytes)
        return buffer;

    glDeleteBuffers(1, &buffer);
    return 0;
}

unsigned mote_opengl_create_buffer(mote_gl *gl, size_t bytes) {
    GLuint buffer = allocate(bytes, GL_STATIC_COPY);
    if (buffer && gl->info.max_buffers > 0)
        mote_opengl_fill(gl, (mote_gl_range){buffer, 0, bytes}, 0);
    return buffer;
}

void mote_opengl_delete_buffer(mote_gl *gl, unsigned buffer) {
    (void)gl;
    glDeleteBuffers(1, &buffer);
}

void mote_opengl_copy(mote_gl *gl, mote_gl_range to, mote_gl_range from) {
    make_visible(gl, GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBuffer(GL_COPY_READ_BUFFER, from.buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, to.buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from.offset,
                        (GLintptr)to.offset, (GLsizeiptr)to.size);
}

void mote_opengl_upload(mote_gl *gl, mote_gl_range to, const void *from) {
    opengl_device *device = opengl_of(gl);
    if (!device->staging)
        glGenBuffers(1, &device->staging);

    glBindBuffer(GL_COPY_READ_BUFFER, device->staging);
    glBufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)to.size, from, GL_STREAM_DRAW);
    mote_opengl_copy(gl, to, (mote_gl_range){device->staging, 0, to.size});
}

void mote_opengl_fill(mote_gl *gl, mote_gl_range to, uint32_t word) {
    make_visible(gl, GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBuffer(GL_COPY_WRITE_BUFFER, to.buffer);
    glClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, (GLintptr)to.offset, (GLsizeiptr)to.size,
                         GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
}

// A driver may take far longer to make a buffer in the host's memory than to fill it.
static GLuint readback_buffer(gpu_readback *idle, size_t bytes) {
    for (int i = 0; i < MAX_IDLE_READBACKS; i++) {
        GLuint buffer = idle[i].buffer;
        if (buffer && idle[i].size == bytes) {
            memmove(idle + i, idle + i + 1, (MAX_IDLE_READBACKS - 1 - i) * sizeof *idle);
            idle[MAX_IDLE_READBACKS - 1] = (gpu_readback){0};
            return buffer;
        }
    }
    return allocate(bytes, GL_STREAM_READ);
}

// Deletes the oldest, until the rest are within `bytes`.
static void trim_idle(gpu_readback *idle, size_t bytes) {
    size_t total = 0;
    for (int i = 0; i < MAX_IDLE_READBACKS; i++) {
        total += idle[i].size;
        if (total > bytes) {
            glDeleteBuffers(1, &idle[i].buffer);
            idle[i] = (gpu_readback){0};
        }
    }
}

static void keep_idle(gpu_readback *idle, gpu_readback readback) {
    glDeleteBuffers(1, &idle[MAX_IDLE_READBACKS - 1].buffer);
    memmove(idle + 1, idle, (MAX_IDLE_READBACKS - 1) * sizeof *idle);
    idle[0] = readback;
    trim_idle(idle, MAX_IDLE_BYTES);
}

void mote_opengl_delete_staging(mote_gl *gl) {
    glDeleteBuffers(1, &opengl_of(gl)->staging);
    trim_idle(opengl_of(gl)->idle, 0);
}

gpu_readback mote_opengl_request(mote_gl *gl, mote_gl_range from) {
    gpu_readback readback = {readback_buffer(opengl_of(gl)->idle, from.size), from.size, NULL};
    if (!readback.buffer)
        return readback;

    mote_opengl_copy(gl, (mote_gl_range){readback.buffer, 0, from.size}, from);
    readback.fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    return readback;
}

bool mote_opengl_collect(mote_gl *gl, gpu_readback readback, void *to, bool waits) {
    if (!waits && glClientWaitSync(readback.fence, 0, 0) == GL_TIMEOUT_EXPIRED)
        return false;

    glBindBuffer(GL_COPY_READ_BUFFER, readback.buffer);
    if (to)
        glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)readback.size, to);
    glDeleteSync(readback.fence);
    keep_idle(opengl_of(gl)->idle, readback);

    if (gl->info.version >= 45 && glGetGraphicsResetStatus() != GL_NO_ERROR)
        (void)FAIL(&gl->failure, MOTE_ERROR_SYSTEM, "%s was reset, and its sims are lost",
                   gl->info.renderer);
    return true;
}
