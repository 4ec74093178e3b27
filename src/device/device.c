// Chooses and opens a device, and passes its scopes and its clock on to the graphics API.
#include "device/api.h"

static const mote_gl_desc default_desc = {.size = sizeof(mote_gl_desc)};

void mote_gl_desc_init(mote_gl_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

static bool open_api(mote_gl *gl, const mote_gl_desc *desc, mote_error *error) {
#ifdef MOTE_HAS_OPENGL
    if (desc->api == MOTE_GL_OPENGL)
        return mote_open_opengl(gl, desc->use_current, error);
#endif
#ifdef MOTE_HAS_WEBGPU
    if (desc->api == MOTE_GL_WEBGPU)
        return mote_open_webgpu(gl, desc->webgpu_device, error);
#endif
    return FAIL(error, MOTE_ERROR_SYSTEM, "this mote was built without %s",
                desc->api == MOTE_GL_OPENGL ? "OpenGL, which needs libepoxy and EGL"
                                            : "WebGPU, which needs wgpu-native");
}

static mote_gl *open_device(mote_context *context, const mote_gl_desc *desc, mote_error *error) {
    mote_gl *gl = mote_allocate_zeroed(context, 1, sizeof *gl);
    if (!gl) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }

    gl->context = context;
    gl->first_capacity = GPU_FIRST_CAPACITY;
    if (open_api(gl, desc, error))
        return gl;

    mote_gl_destroy(gl);
    return NULL;
}

// Running sims counts for most, and then being a real GPU.
static int rank_of(const mote_gl *gl) {
    return !gl ? 0 : gl->info.max_buffers == 0 ? 1 : gl->info.is_software ? 2 : 3;
}

// OpenGL wins a tie, since its floats round as the CPU's do. If neither opens, the error is that of
// the first that mote was built with.
static mote_gl *open_best(mote_context *context, mote_gl_desc desc, mote_error *error) {
    mote_error failure = {0};
    desc.api = MOTE_GL_OPENGL;
    mote_gl *opengl = open_device(context, &desc, &failure);
    desc.api = MOTE_GL_WEBGPU;
#ifdef MOTE_HAS_OPENGL
    mote_gl *webgpu = rank_of(opengl) < 3 ? open_device(context, &desc, NULL) : NULL;
#else
    mote_gl *webgpu = open_device(context, &desc, &failure);
#endif

    bool takes_webgpu = rank_of(webgpu) > rank_of(opengl);
    mote_gl_destroy(takes_webgpu ? opengl : webgpu);
    if (error && !opengl && !webgpu)
        *error = failure;
    return takes_webgpu ? webgpu : opengl;
}

static bool check_desc(const mote_gl_desc *desc, mote_error *error) {
    if ((unsigned)desc->api > MOTE_GL_BEST)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "there is no graphics API %d", (int)desc->api);
    if (desc->use_current && desc->api != MOTE_GL_OPENGL)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "`use_current` needs the `api` MOTE_GL_OPENGL");
    return !desc->webgpu_device || desc->api == MOTE_GL_WEBGPU ||
           FAIL(error, MOTE_ERROR_ARGUMENT, "`webgpu_device` needs the `api` MOTE_GL_WEBGPU");
}

mote_gl *mote_gl_create(mote_context *context, const mote_gl_desc *desc, mote_error *error) {
    mote_gl_desc wanted = default_desc;
    if (!context)
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the context is NULL");
    if (!context || !mote_read_desc(&wanted, desc, error) || !check_desc(&wanted, error))
        return NULL;
    return wanted.api == MOTE_GL_BEST ? open_best(context, wanted, error)
                                      : open_device(context, &wanted, error);
}

void mote_gl_destroy(mote_gl *gl) {
    if (!gl)
        return;

    mote_gpu_delete_programs(gl);
    if (gl->api)
        gl->api->close(gl);
    mote_release(gl->context, gl);
}

const mote_gl_info *mote_gl_describe(const mote_gl *gl) {
    return gl ? &gl->info : NULL;
}

void *mote_gl_webgpu_buffer(const mote_gl *gl, unsigned buffer) {
    return gl && gl->api->find_buffer ? gl->api->find_buffer(gl, buffer) : NULL;
}

bool mote_gpu_enter(mote_gl *gl, gpu_scope *scope, mote_error *error) {
    *scope = (gpu_scope){.gl = gl};
    gl->bound_heap = NULL;
    return gl->api->enter(scope, error);
}

void mote_gpu_leave(const gpu_scope *scope) {
    scope->gl->bound_heap = NULL;
    scope->gl->api->leave(scope);
}

bool mote_gpu_check(const mote_gl *gl, mote_error *error) {
    if (error && gl->failure.status != MOTE_OK)
        *error = gl->failure;
    return gl->failure.status == MOTE_OK;
}

gpu_timestamp mote_gpu_timestamp(mote_gl *gl) {
    return gl->api->timestamp(gl);
}

bool mote_gpu_timestamp_is_ready(const mote_gl *gl, gpu_timestamp stamp) {
    return gl->api->timestamp_is_ready(stamp);
}

uint64_t mote_gpu_read_timestamp(const mote_gl *gl, gpu_timestamp stamp) {
    return gl->api->read_timestamp(stamp);
}

double mote_gpu_seconds_since(mote_gl *gl, gpu_timestamp start) {
    uint64_t end = mote_gpu_read_timestamp(gl, mote_gpu_timestamp(gl));
    return 1e-9 * (double)(end - mote_gpu_read_timestamp(gl, start));
}
