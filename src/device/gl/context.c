// Finds or makes an OpenGL context, and leaves the host's state as it was found.
#include "device/gl/opengl.h"

#include <epoxy/egl.h>

#define MAX_DEVICES 16

// The buffer bindings that we change, and the version that brought each.
static const struct {
    GLenum target;
    GLenum binding;
    int version;
} targets[] = {
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, 31},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING, 31},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, 31},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, 43},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING, 43},
    {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING, 44},
};

// Mesa applies these to the word that fills a buffer, as if that were a pixel.
static const GLenum unpacking[] = {GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
                                   GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES};

static gpu_bound_range read_range(GLenum binding, GLenum start, GLenum size, int index) {
    gpu_bound_range range = {0};
    glGetIntegeri_v(binding, index, &range.buffer);
    glGetInteger64i_v(start, index, &range.start);
    glGetInteger64i_v(size, index, &range.size);
    return range;
}

static void save_bindings(gpu_scope *scope) {
    const mote_gl_info *info = &scope->gl->info;
    glGetIntegerv(GL_CURRENT_PROGRAM, &scope->program);
    for (int i = 0; i < COUNT_OF(targets) && targets[i].version <= info->version; i++)
        glGetIntegerv(targets[i].binding, &scope->targets[i]);

    for (int i = 0; i < info->max_buffers; i++)
        scope->banks[i] =
            read_range(GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                       GL_SHADER_STORAGE_BUFFER_SIZE, i);
    scope->constants =
        read_range(GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE, 0);

    for (int i = 0; i < COUNT_OF(unpacking); i++) {
        glGetIntegerv(unpacking[i], &scope->unpacking[i]);
        glPixelStorei(unpacking[i], 0);
    }

    // A query buffer would catch the timers' results.
    if (info->version >= 44)
        glBindBuffer(GL_QUERY_BUFFER, 0);
}

// The host may have had one of ours bound, which has since been deleted.
static GLuint if_alive(int buffer) {
    return buffer && glIsBuffer(buffer) ? buffer : 0;
}

static void restore_range(GLenum target, int index, gpu_bound_range range) {
    GLuint buffer = if_alive(range.buffer);
    if (buffer && range.size > 0)
        glBindBufferRange(target, index, buffer, (GLintptr)range.start, (GLsizeiptr)range.size);
    else
        glBindBufferBase(target, index, buffer);
}

static void restore_bindings(const gpu_scope *scope) {
    const mote_gl_info *info = &scope->gl->info;
    for (int i = 0; i < info->max_buffers; i++)
        restore_range(GL_SHADER_STORAGE_BUFFER, i, scope->banks[i]);
    restore_range(GL_UNIFORM_BUFFER, 0, scope->constants);

    for (int i = 0; i < COUNT_OF(targets) && targets[i].version <= info->version; i++)
        glBindBuffer(targets[i].target, if_alive(scope->targets[i]));
    for (int i = 0; i < COUNT_OF(unpacking); i++)
        glPixelStorei(unpacking[i], scope->unpacking[i]);
    glUseProgram(scope->program && glIsProgram(scope->program) ? scope->program : 0);
}

static bool switch_to_own(gpu_scope *scope, mote_error *error) {
    const opengl_device *own = opengl_of(scope->gl);
    scope->context = eglGetCurrentContext();
    if (scope->context == own->own_context)
        return true;

    scope->api = eglQueryAPI();
    scope->display = eglGetCurrentDisplay();
    scope->draw_surface = eglGetCurrentSurface(EGL_DRAW);
    scope->read_surface = eglGetCurrentSurface(EGL_READ);
    eglBindAPI(EGL_OPENGL_API);
    scope->has_switched =
        eglMakeCurrent(own->own_display, EGL_NO_SURFACE, EGL_NO_SURFACE, own->own_context);
    if (scope->has_switched)
        return true;

    EGLint cause = eglGetError();
    eglBindAPI(scope->api);
    return FAIL(error, MOTE_ERROR_SYSTEM,
                "mote's OpenGL context cannot be made current (EGL error 0x%x); a thread that has "
                "a context of its own should set `use_current`",
                (unsigned)cause);
}

static void switch_back(const gpu_scope *scope) {
    eglMakeCurrent(opengl_of(scope->gl)->own_display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                   EGL_NO_CONTEXT);
    eglBindAPI(scope->api);
    if (scope->context)
        eglMakeCurrent(scope->display, scope->draw_surface, scope->read_surface, scope->context);
}

static bool enter(gpu_scope *scope, mote_error *error) {
    const mote_gl *gl = scope->gl;
    if (opengl_of(gl)->own_context)
        return switch_to_own(scope, error);
    if (!glGetString(GL_VERSION))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "no OpenGL context is current on this thread");

    if (gl->info.version > 0)
        save_bindings(scope);
    return true;
}

static void leave(const gpu_scope *scope) {
    const mote_gl *gl = scope->gl;
    make_visible(gl, GL_ALL_BARRIER_BITS);

    if (scope->has_switched)
        switch_back(scope);
    else if (!opengl_of(gl)->own_context && gl->info.version > 0)
        restore_bindings(scope);
}

static bool open_display(opengl_device *own, EGLenum platform, void *device) {
    EGLDisplay display = eglGetPlatformDisplayEXT(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;

    // The version, and whether a reset of the GPU is reported.
    static const EGLint versions[][3] = {{4, 3, EGL_LOSE_CONTEXT_ON_RESET},
                                         {4, 3, EGL_NO_RESET_NOTIFICATION},
                                         {3, 3, EGL_NO_RESET_NOTIFICATION}};
    for (int i = 0; i < COUNT_OF(versions) && !own->own_context; i++) {
        const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 versions[i][0],
                                 EGL_CONTEXT_MINOR_VERSION,
                                 versions[i][1],
                                 EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                 versions[i][2],
                                 EGL_NONE};
        own->own_context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    }
    own->own_display = own->own_context ? display : NULL;
    return own->own_context != NULL;
}

// EGL's device platform is the only way to reach NVIDIA's driver without a display.
static bool open_hardware(opengl_device *own) {
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(MAX_DEVICES, devices, &count))
        return false;

    for (int i = 0; i < count; i++) {
        const char *extensions = eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
        bool is_software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (!is_software && open_display(own, EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return true;
    }
    return false;
}

static bool make_context(opengl_device *own, mote_error *error) {
    if (!epoxy_has_egl())
        return FAIL(error, MOTE_ERROR_SYSTEM,
                    "there is no OpenGL context to be had, as libEGL is not installed");

    EGLenum host_api = eglQueryAPI();
    bool is_open = eglBindAPI(EGL_OPENGL_API) &&
                   (open_hardware(own) ||
                    (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
                     open_display(own, EGL_PLATFORM_SURFACELESS_MESA, NULL)));
    eglBindAPI(host_api);
    return is_open || FAIL(error, MOTE_ERROR_SYSTEM,
                           "there is no OpenGL context to be had: EGL finds no driver for OpenGL "
                           "3.3 or later; install the GPU's, or Mesa's software one");
}

static bool is_software(const char *renderer) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software",
                                        "Basic Render"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}

static mote_gl_info query_driver(void) {
    mote_gl_info info = {.renderer = (const char *)glGetString(GL_RENDERER),
                         .version = epoxy_is_desktop_gl() ? epoxy_gl_version() : 0};
    info.is_software = is_software(info.renderer);
    if (info.version < 43)
        return info;

    GLint64 block_size = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block_size);
    glGetIntegerv(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, &info.max_buffers);
    info.max_buffer_bytes = (size_t)MIN((uint64_t)block_size, GPU_MAX_BANK_BYTES);
    info.max_buffers = MIN(info.max_buffers, GPU_MAX_BANKS);
    return info;
}

static bool query_device(mote_gl *gl, mote_error *error) {
    gpu_scope scope;
    if (!mote_gpu_enter(gl, &scope, error))
        return false;

    mote_gl_info info = query_driver();
    bool is_enough = info.version >= 33 ||
                     FAIL(error, MOTE_ERROR_LIMIT, "mote needs OpenGL 3.3, and this is %s on %s",
                          (const char *)glGetString(GL_VERSION), info.renderer);
    mote_gpu_leave(&scope);
    if (is_enough)
        gl->info = info;
    return is_enough;
}

// The display stays initialised, since all of the process's users of EGL share it.
static void close_device(mote_gl *gl) {
    opengl_device *device = opengl_of(gl);
    gpu_scope scope;
    if ((device->staging || device->idle[0].buffer) && mote_gpu_enter(gl, &scope, NULL)) {
        mote_opengl_delete_staging(gl);
        mote_gpu_leave(&scope);
    }

    if (device->own_context)
        eglDestroyContext(device->own_display, device->own_context);
    mote_release(gl->context, device);
}

static const gpu_api opengl_api = {
    .banks = "#include \"opengl_banks.glsl\"",
    .drawing = &mote_opengl_drawing,
    .enter = enter,
    .leave = leave,
    .close = close_device,
    .create_buffer = mote_opengl_create_buffer,
    .delete_buffer = mote_opengl_delete_buffer,
    .upload = mote_opengl_upload,
    .fill = mote_opengl_fill,
    .copy = mote_opengl_copy,
    .request = mote_opengl_request,
    .collect = mote_opengl_collect,
    .compile = mote_opengl_compile,
    .delete_program = mote_opengl_delete_program,
    .dispatch = mote_opengl_dispatch,
    .timestamp = mote_opengl_timestamp,
    .timestamp_is_ready = mote_opengl_timestamp_is_ready,
    .read_timestamp = mote_opengl_read_timestamp,
};

bool mote_open_opengl(mote_gl *gl, bool use_current, mote_error *error) {
    gl->state = mote_allocate_zeroed(gl->context, 1, sizeof(opengl_device));
    if (!gl->state)
        return FAIL_MEMORY(error);

    gl->api = &opengl_api;
    return (use_current || make_context(opengl_of(gl), error)) && query_device(gl, error);
}
