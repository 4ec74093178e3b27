// What the parts of the GL renderer are made of: programs, targets, and draws of a count that only
// the device may know. All calls go between mote_enter_drawing and mote_leave_drawing.
#pragma once

#include "device/gl/state.h"
#include "render/camera/view.h"

// Owns objects of OpenGL's, so that they are deleted together. Start with {.gl, .memory}. A failure
// is reported to the arena's error and noted here, so only `failed` needs checking.
typedef struct gl_kit {
    mote_gl *gl;
    arena *memory;
    bool failed;
    LIST(struct gl_object) objects;
} gl_kit;

GLuint mote_kit_buffer(gl_kit *kit, const void *contents, size_t bytes);
GLuint mote_kit_vertex_array(gl_kit *kit);

// Fails the kit if the device has no texture so large.
bool mote_kit_fits(gl_kit *kit, int width, int height);

// It is left bound, with no filtering.
GLuint mote_kit_texture(gl_kit *kit, GLenum target);

// `names` are as for mote_add_draw_shaders. The text is compiled with VERTEX defined, then with
// GEOMETRY if it has that word, and with FRAGMENT.
GLuint mote_kit_variant(gl_kit *kit, const char *defines, const char *names);

static inline GLuint mote_kit_program(gl_kit *kit, const char *names) {
    return mote_kit_variant(kit, "", names);
}

typedef struct gl_target {
    GLuint framebuffer, texture;
    int width, height;
} gl_target;

gl_target mote_kit_target(gl_kit *kit, int width, int height, GLenum format);

// With as many samples as the device gives, up to `samples`. `depths` takes a texture of those.
gl_target mote_kit_sampled_target(gl_kit *kit, int width, int height, int *samples, GLuint *depths);
void mote_release_kit(gl_kit *kit);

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
    mote_vec2 film_size;
} view_uniforms;

view_uniforms mote_view_uniforms(const view *eye, int width, int height);
void mote_use_program(GLuint program, const view_uniforms *eye);

// An array on the device, and how many of its items to draw: `count`, unless `counter` has a
// buffer, in which case that word says.
typedef struct gl_items {
    mote_gl_range range;
    int count;
    mote_gl_range counter;
} gl_items;

// Replaces a buffer's contents, without waiting for the draws that use the old.
gl_items mote_stream_items(GLuint buffer, const void *items, int count, size_t size);

// Of floats, for the vertex array in use.
void mote_set_attribute(int location, mote_gl_range range, size_t offset, int size, size_t stride,
                        bool is_per_instance);

// `commands` is a buffer for the device's own count. With no `indices`, a strip of four is drawn.
void mote_draw_points(GLuint commands, const gl_items *points);
void mote_draw_instances(GLuint commands, const gl_items *instances, GLenum mode, int indices);

// A triangle that covers the target, for a program that starts with screen.glsl.
static inline void draw_screen(GLuint empty_array) {
    glBindVertexArray(empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
