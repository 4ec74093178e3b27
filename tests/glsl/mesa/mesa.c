// Compute shaders on Mesa's software renderer, llvmpipe, with no display.
#include "mesa.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>

#define BINDINGS 8

static GLuint buffers[BINDINGS];
static GLuint textures[BINDINGS];

const char *mesa_open(int threads) {
    static const char *const settings[][2] = {{"LIBGL_ALWAYS_SOFTWARE", "1"},
                                              {"GALLIUM_DRIVER", "llvmpipe"},
                                              {"MESA_SHADER_CACHE_DISABLE", "true"}};
    char digits[16];
    snprintf(digits, sizeof digits, "%d", threads);
    setenv("LP_NUM_THREADS", digits, 1);
    for (int i = 0; i < COUNT_OF(settings); i++)
        setenv(settings[i][0], settings[i][1], 1);

    if (!epoxy_has_egl() ||
        !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
        return "Mesa's EGL is not installed";

    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLContext context = eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API)
                             ? eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version)
                             : NULL;
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) ||
        !strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"))
        return "llvmpipe gives no OpenGL 4.5 context";

    glCreateBuffers(BINDINGS, buffers);
    return NULL;
}

const char *mesa_use(const char *shader) {
    static char log[4096];
    static GLuint program;
    glUseProgram(0);
    glDeleteProgram(program);

    GLint linked = 0;
    program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &shader);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        return log;

    glUseProgram(program);
    return NULL;
}

void mesa_buffer(int binding, const void *bytes, size_t size) {
    glNamedBufferData(buffers[binding], (GLsizeiptr)size, bytes, GL_DYNAMIC_COPY);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffers[binding]);
}

void mesa_read(int binding, void *bytes, size_t size) {
    glGetNamedBufferSubData(buffers[binding], 0, (GLsizeiptr)size, bytes);
}

void mesa_texture(int binding, const texels *grid, int wrap, bool is_nearest) {
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT,
                                  GL_CLAMP_TO_BORDER};
    static const GLenum axes[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};

    float *rgba = malloc(4 * sizeof *rgba * texel_count(grid));
    for (int i = 0; rgba && i < 4 * texel_count(grid); i++)
        rgba[i] = grid->channels[i % 4] ? grid->channels[i % 4][i / 4] : (float)(i % 4 == 3);

    const int *size = grid->size;
    GLenum target = size[2] > 1 ? GL_TEXTURE_3D : GL_TEXTURE_2D;
    glDeleteTextures(1, &textures[binding]);
    glGenTextures(1, &textures[binding]);
    glActiveTexture(GL_TEXTURE0 + binding);
    glBindTexture(target, textures[binding]);
    if (target == GL_TEXTURE_3D)
        glTexImage3D(target, 0, GL_RGBA32F, size[0], size[1], size[2], 0, GL_RGBA, GL_FLOAT, rgba);
    else
        glTexImage2D(target, 0, GL_RGBA32F, size[0], size[1], 0, GL_RGBA, GL_FLOAT, rgba);
    free(rgba);

    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, is_nearest ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, is_nearest ? GL_NEAREST : GL_LINEAR);
    for (int i = 0; i < COUNT_OF(axes); i++)
        glTexParameteri(target, axes[i], wraps[wrap]);
}

void mesa_run(int threads) {
    glDispatchCompute(DIVIDE_UP(threads, MESA_GROUP_SIZE), 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glFinish();
}
