// The game's OpenGL context, with a buffer in the place of its window.
#include "fragments.h"

#include <epoxy/egl.h>

bool open_window(void) {
    const EGLint kind[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                           EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 64, EGL_HEIGHT, 36, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    if (!epoxy_has_egl() ||
        !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
        return false;

    EGLConfig config;
    EGLint count = 0;
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, kind, &config, 1, &count) || count == 0)
        return false;

    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext made = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    return surface && made && eglMakeCurrent(display, surface, surface, made);
}
