// Makes and deletes the renderer's objects: buffers, textures, framebuffers and programs.
#include "render/gpu/objects.h"

#include "device/shader_text.h"

typedef enum object_kind {
    OBJECT_BUFFER,
    OBJECT_VERTEX_ARRAY,
    OBJECT_TEXTURE,
    OBJECT_FRAMEBUFFER,
    OBJECT_PROGRAM,
} object_kind;

typedef struct gl_object {
    object_kind kind;
    GLuint name;
} gl_object;

static void delete_object(gl_object object) {
    if (object.kind == OBJECT_BUFFER)
        glDeleteBuffers(1, &object.name);
    else if (object.kind == OBJECT_VERTEX_ARRAY)
        glDeleteVertexArrays(1, &object.name);
    else if (object.kind == OBJECT_TEXTURE)
        glDeleteTextures(1, &object.name);
    else if (object.kind == OBJECT_FRAMEBUFFER)
        glDeleteFramebuffers(1, &object.name);
    else
        glDeleteProgram(object.name);
}

// An object is created only once the list has room for it, so none can leak.
static GLuint *add_object(gl_pool *pool, object_kind kind) {
    pool->failed = pool->failed || !PUSH(pool->memory, pool->objects, (gl_object){kind, 0});
    return pool->failed ? NULL : &pool->objects.items[pool->objects.count - 1].name;
}

void mote_gl_pool_release(gl_pool *pool) {
    while (pool->objects.count > 0)
        delete_object(pool->objects.items[--pool->objects.count]);
}

GLuint mote_gl_pool_buffer(gl_pool *pool, const void *contents, size_t bytes) {
    GLuint *name = add_object(pool, OBJECT_BUFFER);
    if (!name)
        return 0;

    glGenBuffers(1, name);
    glBindBuffer(GL_ARRAY_BUFFER, *name);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, contents,
                 contents ? GL_STATIC_DRAW : GL_STREAM_DRAW);
    return *name;
}

GLuint mote_gl_pool_vertex_array(gl_pool *pool) {
    GLuint *name = add_object(pool, OBJECT_VERTEX_ARRAY);
    if (name)
        glGenVertexArrays(1, name);
    return name ? *name : 0;
}

GLuint mote_gl_pool_texture(gl_pool *pool, GLenum target) {
    GLuint *name = add_object(pool, OBJECT_TEXTURE);
    if (!name)
        return 0;

    glGenTextures(1, name);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(target, *name);
    if (target != GL_TEXTURE_2D_MULTISAMPLE) {
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    return *name;
}

bool mote_gl_pool_fits(gl_pool *pool, int width, int height) {
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    if (!pool->failed && MAX(width, height) > most)
        pool->failed = !FAIL(pool->memory->error, MOTE_ERROR_LIMIT,
                             "this picture needs a texture of %d x %d, and %s allows %d a side",
                             width, height, pool->gl->info.renderer, most);
    return !pool->failed;
}

// A texture that the device had no memory for leaves its framebuffer incomplete.
static void attach_textures(gl_pool *pool, gl_target *target, GLuint depths) {
    GLuint *name = add_object(pool, OBJECT_FRAMEBUFFER);
    if (!name)
        return;

    glGenFramebuffers(1, name);
    target->framebuffer = *name;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, *name);
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target->texture, 0);
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depths, 0);
    if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        pool->failed =
            !FAIL(pool->memory->error, MOTE_ERROR_MEMORY, "%s has no room for a picture of %d x %d",
                  pool->gl->info.renderer, target->width, target->height);
}

gl_target mote_gl_pool_target(gl_pool *pool, int width, int height, GLenum format) {
    gl_target target = {.texture = mote_gl_pool_texture(pool, GL_TEXTURE_2D), width, height};
    if (mote_gl_pool_fits(pool, width, height)) {
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
        attach_textures(pool, &target, 0);
    }
    return target;
}

static GLuint multisample_texture(gl_pool *pool, int width, int height, int samples,
                                  GLenum format) {
    GLuint texture = mote_gl_pool_texture(pool, GL_TEXTURE_2D_MULTISAMPLE);
    if (mote_gl_pool_fits(pool, width, height))
        glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, format, width, height, GL_TRUE);
    return texture;
}

gl_target mote_gl_pool_multisample_target(gl_pool *pool, int width, int height, int *samples,
                                          GLuint *depths) {
    GLint colors = 1, deep = 1;
    glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &colors);
    glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &deep);
    *samples = MIN(*samples, MIN(colors, deep));

    gl_target target = {
        .texture = multisample_texture(pool, width, height, *samples, GL_RGBA16F), width, height};
    *depths = multisample_texture(pool, width, height, *samples, GL_DEPTH_COMPONENT32F);
    attach_textures(pool, &target, *depths);
    return target;
}

static void attach_stage(GLuint program, GLenum stage, const char *define, const char *text,
                         char *log, GLsizei log_size) {
    const char *parts[] = {"#version 330\n#extension GL_ARB_sample_shading : enable\n#define ",
                           define, "\n", text};
    GLint compiled = 0;
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled)
        glGetShaderInfoLog(shader, log_size, NULL, log);

    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static bool link_program(const gl_pool *pool, GLuint program, const char *names, const char *text) {
    char log[400] = "";
    attach_stage(program, GL_VERTEX_SHADER, "VERTEX", text, log, sizeof log);
    if (strstr(text, "GEOMETRY"))
        attach_stage(program, GL_GEOMETRY_SHADER, "GEOMETRY", text, log, sizeof log);
    attach_stage(program, GL_FRAGMENT_SHADER, "FRAGMENT", text, log, sizeof log);

    GLint linked = 0;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked && !log[0])
        glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || FAIL(pool->memory->error, MOTE_ERROR_SYSTEM,
                          "%s refuses the shader \"%s\": %s", pool->gl->info.renderer, names, log);
}

GLuint mote_gl_pool_variant(gl_pool *pool, const char *defines, const char *names) {
    GLuint *name = add_object(pool, OBJECT_PROGRAM);
    if (!name)
        return 0;

    arena scratch = {.context = pool->memory->context, .error = pool->memory->error};
    string_builder text = {.memory = &scratch};
    mote_string_print(&text, "%s", defines);
    mote_add_draw_shaders(&text, names);
    *name = glCreateProgram();
    pool->failed = text.failed || !link_program(pool, *name, names, text.bytes);
    mote_arena_release(&scratch);
    return *name;
}
