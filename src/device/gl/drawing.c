// Compiles OpenGL's vertex and fragment shaders, and draws with them.
#include "device/gl/drawing.h"

typedef struct opengl_shader {
    GLuint program, vertex_array;
    GLint arguments;
} opengl_shader;

// Where a driver cannot shade each sample, it shades each pixel.
static const char header[] = "#version 330\n"
                             "#extension GL_ARB_shading_language_420pack : enable\n"
                             "#extension GL_ARB_gpu_shader5 : enable\n"
                             "#ifndef GL_ARB_gpu_shader5\n#define sample\n#endif\n";

static void begin(mote_gl *gl) {
    mote_save_draw_state(gl, &opengl_of(gl)->host_state);
}

static void end(mote_gl *gl) {
    mote_restore_draw_state(gl, &opengl_of(gl)->host_state);
}

static gpu_draw_limits limits(const mote_gl *gl) {
    gpu_draw_limits most = {.rows_run_upward = true, .has_exact_depths = has_clip_control(gl)};
    GLint depth_samples = 1;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most.texture_side);
    glGetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &most.texture_layers);
    glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &most.samples);
    glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &depth_samples);
    most.samples = MIN(most.samples, depth_samples);
    return most;
}

static void attach_stage(const mote_gl *gl, GLuint program, GLenum stage, const char *text,
                         mote_error *log) {
    const char *parts[] = {
        header, stage == GL_VERTEX_SHADER ? "#define VERTEX\n" : "#define FRAGMENT\n",
        has_clip_control(gl) ? "#define DEPTHS_FROM_ZERO 1\n" : "#define DEPTHS_FROM_ZERO 0\n",
        text};
    GLint is_compiled = GL_FALSE;
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (!is_compiled)
        glGetShaderInfoLog(shader, sizeof log->message, NULL, log->message);

    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static bool compile(mote_gl *gl, gpu_shader *shader, const char *text, arena *memory,
                    mote_error *log) {
    opengl_shader *own = shader->state = NEW(memory, opengl_shader);
    if (!own)
        return false;

    GLint is_linked = GL_FALSE;
    own->program = glCreateProgram();
    glGenVertexArrays(1, &own->vertex_array);
    attach_stage(gl, own->program, GL_VERTEX_SHADER, text, log);
    attach_stage(gl, own->program, GL_FRAGMENT_SHADER, text, log);
    glLinkProgram(own->program);
    glGetProgramiv(own->program, GL_LINK_STATUS, &is_linked);
    if (!is_linked && !log->message[0])
        glGetProgramInfoLog(own->program, sizeof log->message, NULL, log->message);
    if (!is_linked)
        return false;

    own->arguments = glGetUniformLocation(own->program, "arguments");
    glUseProgram(own->program);
    for (int i = 0; i < shader->samplers.count; i++)
        glUniform1i(glGetUniformLocation(own->program, shader->samplers.items[i].name), i);
    return true;
}

static void delete_shader(const gpu_shader *shader) {
    const opengl_shader *own = shader->state;
    glDeleteProgram(own->program);
    glDeleteVertexArrays(1, &own->vertex_array);
}

static void use_target(const gpu_draw *draw) {
    const float zeros[4] = {0};
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)draw->target->view);
    glViewport(0, 0, draw->target->width, draw->target->height);
    if (draw->depths)
        glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, (GLuint)draw->depths->handle,
                             0);

    if (draw->clears)
        glClearBufferfv(GL_COLOR, 0, zeros);
    if (draw->clears && draw->depths)
        glClearBufferfv(GL_DEPTH, 0, zeros);
}

static void use_raster(const mote_gl *gl, const gpu_draw *draw) {
    static const GLint factors[][2] = {[GPU_REPLACE] = {GL_ONE, GL_ZERO},
                                       [GPU_ADD] = {GL_ONE, GL_ONE},
                                       [GPU_OVER] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
                                       [GPU_UNDER] = {GL_ONE_MINUS_DST_ALPHA, GL_ONE},
                                       [GPU_MULTIPLY] = {GL_ZERO, GL_SRC_COLOR}};
    (draw->depths ? glEnable : glDisable)(GL_DEPTH_TEST);
    (draw->culls ? glEnable : glDisable)(GL_CULL_FACE);
    (draw->target->samples > 0 ? glEnable : glDisable)(GL_MULTISAMPLE);
    (draw->blend != GPU_REPLACE ? glEnablei : glDisablei)(GL_BLEND, 0);
    mote_set_blend(gl, factors[draw->blend][0], factors[draw->blend][1]);
}

static void use_vertices(const gpu_draw *draw) {
    const gpu_shader_desc *desc = &draw->shader->desc;
    for (int i = 0, location = 0; i < GPU_MAX_VERTEX_BUFFERS && desc->layouts[i]; i++) {
        GLsizei stride = (GLsizei)layout_stride(desc->layouts[i]);
        size_t offset = draw->vertices[i].offset;
        glBindBuffer(GL_ARRAY_BUFFER, draw->vertices[i].buffer);

        for (const char *kind = desc->layouts[i]; *kind; kind++, location++) {
            int words = attribute_words(*kind);
            if (*kind == 'i')
                glVertexAttribIPointer(location, 1, GL_INT, stride, as_pointer(offset));
            else
                glVertexAttribPointer(location, words, GL_FLOAT, false, stride, as_pointer(offset));
            glVertexAttribDivisor(location, i >= desc->per_vertex_buffers);
            glEnableVertexAttribArray(location);
            offset += 4 * (size_t)words;
        }
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, draw->indices.buffer);
}

static void use_shader(const gpu_draw *draw) {
    const opengl_shader *own = draw->shader->state;
    size_t size = draw->shader->desc.argument_size;
    uint32_t arguments[GPU_MAX_ARGUMENTS] = {0};
    if (size > 0)
        memcpy(arguments, draw->arguments, size);

    glUseProgram(own->program);
    glUniform4uiv(own->arguments, (GLsizei)DIVIDE_UP(size, 16), arguments);
    for (int i = 0; i < draw->shader->samplers.count; i++)
        bind_texture(draw->textures[i], i);
    glBindVertexArray(own->vertex_array);
    use_vertices(draw);
}

static void draw_triangles(mote_gl *gl, const gpu_draw *draw, mote_gl_range command) {
    use_target(draw);
    if (!draw->shader)
        return;

    make_visible(gl, GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    use_raster(gl, draw);
    use_shader(draw);
    if (command.buffer)
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, command.buffer);

    if (command.buffer && draw->indices.buffer)
        glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL);
    else if (command.buffer)
        glDrawArraysIndirect(GL_TRIANGLE_STRIP, NULL);
    else if (draw->indices.buffer)
        glDrawElementsInstanced(GL_TRIANGLES, draw->vertex_count, GL_UNSIGNED_INT, NULL,
                                draw->instances.count);
    else
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, draw->vertex_count, draw->instances.count);
}

const gpu_drawing_api mote_opengl_drawing = {
    .stages = "opengl_stages.glsl",
    .begin = begin,
    .end = end,
    .limits = limits,
    .create_texture = mote_opengl_create_texture,
    .delete_texture = mote_opengl_delete_texture,
    .upload_texels = mote_opengl_upload_texels,
    .copy_to_texture = mote_opengl_copy_to_texture,
    .copy_from_texture = mote_opengl_copy_from_texture,
    .borrow = mote_opengl_borrow,
    .compile = compile,
    .delete_shader = delete_shader,
    .draw = draw_triangles,
};
