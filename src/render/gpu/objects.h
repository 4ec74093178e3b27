// Thin wrappers over OpenGL for the GL renderer: programs, render targets, and direct or indirect
// draws. All calls go between mote_enter_drawing and mote_leave_drawing.
#pragma once

#include "device/gl/state.h"
#include "render/camera/view.h"

// Owns OpenGL objects, so that they are deleted together. Start with {.gl, .memory}. A failure is
// reported to the arena's error and noted here, so only `failed` needs checking.
typedef struct gl_pool {
    mote_gl *gl;
    arena *memory;
    bool failed;
    LIST(struct gl_object) objects;
} gl_pool;

GLuint mote_gl_pool_buffer(gl_pool *pool, const void *contents, size_t bytes);
GLuint mote_gl_pool_vertex_array(gl_pool *pool);

// Marks the pool as failed if the GPU allows no texture so large.
bool mote_gl_pool_fits(gl_pool *pool, int width, int height);

// The texture is left bound, with no filtering.
GLuint mote_gl_pool_texture(gl_pool *pool, GLenum target);

// `names` are as for mote_add_draw_shaders. The text is compiled with VERTEX defined, then with
// GEOMETRY if it has that word, and with FRAGMENT.
GLuint mote_gl_pool_variant(gl_pool *pool, const char *defines, const char *names);

static inline GLuint mote_gl_pool_program(gl_pool *pool, const char *names) {
    return mote_gl_pool_variant(pool, "", names);
}

typedef struct gl_target {
    GLuint framebuffer, texture;
    int width, height;
} gl_target;

gl_target mote_gl_pool_target(gl_pool *pool, int width, int height, GLenum format);

// With as many samples as the GPU allows, up to `*samples`. `depths` receives a multisampled depth
// texture.
gl_target mote_gl_pool_multisample_target(gl_pool *pool, int width, int height, int *samples,
                                          GLuint *depths);
void mote_gl_pool_release(gl_pool *pool);

void mote_use_target(const gl_target *target);
void mote_clear_target(const gl_target *target);

// Each sets a uniform of the program in use.
void mote_set_floats(GLuint program, const char *name, int size, const void *values);
void mote_set_float(GLuint program, const char *name, float value);
void mote_set_int(GLuint program, const char *name, int value);
void mote_set_texture(GLuint program, const char *name, int unit, GLenum target, GLuint texture);

// The uniforms of view.glsl, in its order.
typedef struct view_uniforms {
    mote_vec3 position, right, up, forward;
    int32_t perspective;
    float pixels_per_metre, focus, lens_radius;
    mote_vec2 framebuffer_size;
} view_uniforms;

view_uniforms mote_view_uniforms(const view *eye, int width, int height);
void mote_use_program(GLuint program, const view_uniforms *eye);

// An array on the GPU, and how many of its items to draw: `count`, or, if `counter` has a buffer,
// the word at `counter`.
typedef struct gl_items {
    mote_gl_range range;
    int count;
    mote_gl_range counter;
} gl_items;

// Replaces a buffer's contents, without waiting for the draws that use the old contents.
gl_items mote_stream_items(GLuint buffer, const void *items, int count, size_t size);

// Sets a float attribute of the vertex array in use.
void mote_set_attribute(int location, mote_gl_range range, size_t offset, int size, size_t stride,
                        bool is_per_instance);

// `commands` is a buffer for indirect draws. With no `indices`, a strip of four vertices is drawn.
void mote_draw_points(GLuint commands, const gl_items *points);
void mote_draw_instances(GLuint commands, const gl_items *instances, GLenum mode, int indices);

// A triangle that covers the target, for a program that starts with screen.glsl.
static inline void draw_screen(GLuint empty_array) {
    glBindVertexArray(empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
