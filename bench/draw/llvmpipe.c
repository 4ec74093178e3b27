// The peer: additive GL points on Mesa's software rasteriser, with no display.
#include "llvmpipe.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char vertex_source[] = "#version 330 core\n"
                                    "layout(location = 0) in vec3 position;\n"
                                    "layout(location = 1) in vec3 color;\n"
                                    "uniform mat4 transform;\n"
                                    "flat out vec3 light;\n"
                                    "void main() {\n"
                                    "    gl_Position = transform * vec4(position, 1.0);\n"
                                    "    light = color;\n"
                                    "}\n";

static const char fragment_source[] = "#version 330 core\n"
                                      "flat in vec3 light;\n"
                                      "out vec4 pixel;\n"
                                      "void main() { pixel = vec4(0.1 * light, 1.0); }\n";

static bool complain(const char *problem) {
    fprintf(stderr, "llvmpipe: %s\n", problem);
    return false;
}

static bool open_context(int threads) {
    char number[16];
    snprintf(number, sizeof number, "%d", threads);
    setenv("LP_NUM_THREADS", number, 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);

    if (!epoxy_has_egl() ||
        !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
        return complain("Mesa's EGL is not installed");

    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return complain("cannot start EGL");

    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return complain("cannot make an OpenGL 3.3 context");

    return strstr((const char *)glGetString(GL_RENDERER), "llvmpipe") ||
           complain("EGL chose another driver");
}

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void make_target(const llvmpipe *peer) {
    GLuint framebuffer, storage;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, peer->width, peer->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);

    glViewport(0, 0, peer->width, peer->height);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
}

static void upload(const llvmpipe *peer, const gl_point *points) {
    GLuint layout, buffer;
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, peer->count * (GLsizeiptr)sizeof *points, points, GL_STATIC_DRAW);

    glBindVertexBuffer(0, buffer, 0, sizeof *points);
    for (GLuint input = 0; input < 2; input++) {
        glVertexAttribFormat(input, 3, GL_FLOAT, GL_FALSE, input * (GLuint)sizeof(mote_vec3));
        glVertexAttribBinding(input, 0);
        glEnableVertexAttribArray(input);
    }
}

bool llvmpipe_open(const llvmpipe *peer, int threads, const gl_point *points, mote_mat4 transform) {
    if (!open_context(threads))
        return false;

    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex_source);
    attach(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "transform"), 1, GL_FALSE,
                       (const float *)&transform);

    make_target(peer);
    upload(peer, points);
    return glGetError() == GL_NO_ERROR || complain("OpenGL refused the set-up");
}

void llvmpipe_draw(void *peer) {
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_POINTS, 0, ((const llvmpipe *)peer)->count);
    glFinish();
}

void llvmpipe_read(const llvmpipe *peer, uint8_t *pixels) {
    glReadPixels(0, 0, peer->width, peer->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}
