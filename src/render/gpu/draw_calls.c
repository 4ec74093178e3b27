// Sets a program's uniforms and attributes, and draws.
#include "render/gpu/objects.h"

void mote_use_target(const gl_target *target) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}

void mote_clear_target(const gl_target *target) {
    mote_use_target(target);
    glClearBufferfv(GL_COLOR, 0, (const float[]){0, 0, 0, 0});
}

void mote_set_floats(GLuint program, const char *name, int size, const void *values) {
    GLint location = glGetUniformLocation(program, name);
    (size == 2 ? glUniform2fv : size == 3 ? glUniform3fv : glUniform4fv)(location, 1, values);
}

void mote_set_float(GLuint program, const char *name, float value) {
    glUniform1f(glGetUniformLocation(program, name), value);
}

void mote_set_int(GLuint program, const char *name, int value) {
    glUniform1i(glGetUniformLocation(program, name), value);
}

void mote_set_texture(GLuint program, const char *name, int unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
    mote_set_int(program, name, unit);
}

view_uniforms mote_view_uniforms(const view *eye, int width, int height) {
    return (view_uniforms){eye->position, eye->right,       eye->up,
                           eye->forward,  eye->perspective, eye->zoom * (float)height,
                           eye->focus,    eye->lens_radius, {(float)width, (float)height}};
}

void mote_use_program(GLuint program, const view_uniforms *eye) {
    glUseProgram(program);
    mote_set_floats(program, "eye_position", 3, &eye->position);
    mote_set_floats(program, "eye_right", 3, &eye->right);
    mote_set_floats(program, "eye_up", 3, &eye->up);
    mote_set_floats(program, "eye_forward", 3, &eye->forward);
    mote_set_int(program, "perspective", eye->perspective);
    mote_set_float(program, "pixels_per_metre", eye->pixels_per_metre);
    mote_set_float(program, "focus", eye->focus);
    mote_set_float(program, "lens_radius", eye->lens_radius);
    mote_set_floats(program, "framebuffer_size", 2, &eye->framebuffer_size);
}

gl_items mote_stream_items(GLuint buffer, const void *items, int count, size_t size) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * size), items, GL_STREAM_DRAW);
    return (gl_items){.range = {buffer, 0, count * size}, .count = count};
}

void mote_set_attribute(int location, mote_gl_range range, size_t offset, int size, size_t stride,
                        bool is_per_instance) {
    if (!range.buffer) {
        glDisableVertexAttribArray(location);
        return;
    }

    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset so
    const void *start = (const void *)(range.offset + offset);
    glBindBuffer(GL_ARRAY_BUFFER, range.buffer);
    glVertexAttribPointer(location, size, GL_FLOAT, GL_FALSE, (GLsizei)stride, start);
    glVertexAttribDivisor(location, is_per_instance);
    glEnableVertexAttribArray(location);
}

// Both kinds of indirect command start with the vertex and instance counts; the rest is zeros.
static void write_command(GLuint commands, uint32_t vertices, mote_gl_range counter, int word) {
    const uint32_t command[5] = {vertices, 1};
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands);
    glBufferData(GL_DRAW_INDIRECT_BUFFER, sizeof command, command, GL_STREAM_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, counter.buffer);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_DRAW_INDIRECT_BUFFER, (GLintptr)counter.offset,
                        4 * word, 4);
}

void mote_draw_points(GLuint commands, const gl_items *points) {
    if (!points->counter.buffer) {
        glDrawArrays(GL_POINTS, 0, points->count);
        return;
    }
    write_command(commands, 0, points->counter, 0);
    glDrawArraysIndirect(GL_POINTS, NULL);
}

void mote_draw_instances(GLuint commands, const gl_items *instances, GLenum mode, int indices) {
    bool is_counted = instances->counter.buffer != 0;
    if (is_counted)
        write_command(commands, indices > 0 ? indices : 4, instances->counter, 1);

    if (indices > 0 && is_counted)
        glDrawElementsIndirect(mode, GL_UNSIGNED_INT, NULL);
    else if (indices > 0)
        glDrawElementsInstanced(mode, indices, GL_UNSIGNED_INT, NULL, instances->count);
    else if (is_counted)
        glDrawArraysIndirect(mode, NULL);
    else
        glDrawArraysInstanced(mode, 0, 4, instances->count);
}
