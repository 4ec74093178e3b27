// A browser's WebGPU as a device. This translates the shaders, and JavaScript does the rest.
#include "gpu.h"

#include "device/webgpu/translate.h"

#include <stdlib.h>

const source *mote_embedded_shaders;

bool mote_web_set_shaders(const char *texts, int count, mote_error *error) {
    source *files = calloc((size_t)count + 1, sizeof *files);
    if (!files)
        return FAIL(error, MOTE_ERROR_MEMORY, "out of memory");

    for (int i = 0; i < count; i++) {
        const char *text = texts + strlen(texts) + 1;
        files[i] = (source){.name = texts, .text = text, .length = strlen(text)};
        texts = text + files[i].length + 1;
    }
    mote_embedded_shaders = files;
    return true;
}

void mote_web_fail_gpu(mote_gl *gl, const char *cause) {
    if (gl->failure.status == MOTE_OK)
        (void)FAIL(&gl->failure, MOTE_ERROR_SYSTEM, "WebGPU failed, and its sims with it: %s",
                   cause);
}

static gpu_readback request(mote_gl *gl, mote_gl_range from) {
    (void)gl;
    return (gpu_readback){webgpu_request(from), from.size, NULL};
}

static uintptr_t compile(mote_gl *gl, const char *text, int banks, mote_error *log) {
    arena scratch = {.context = gl->context, .error = log};
    const char *wgsl = mote_translate_compute(&scratch, text, banks);
    uintptr_t program = wgsl ? webgpu_compile(wgsl, banks) : 0;
    mote_arena_release(&scratch);
    return program;
}

static void dispatch(mote_gl *gl, const gpu_dispatch *work) {
    (void)gl;
    webgpu_dispatch(work, work->heap->buffers, work->heap->bank_count);
}

static gpu_draw_limits limits(const mote_gl *gl) {
    const webgpu_limits *most = gl->state;
    return (gpu_draw_limits){most->texture_side, most->texture_layers, .samples = 4,
                             .has_exact_depths = true};
}

// The host's texture is a handle of JavaScript's, which makes it as large as the picture.
static bool borrow(mote_gl *gl, const mote_gl_target *host, gpu_texture *color, gpu_texture *depths,
                   mote_error *error) {
    (void)gl, (void)depths, (void)error;
    color->handle = (uintptr_t)host->webgpu_texture;
    color->is_borrowed = true;
    return true;
}

static bool compile_stages(mote_gl *gl, gpu_shader *shader, const char *text, arena *memory,
                           mote_error *log) {
    (void)memory;
    arena scratch = {.context = gl->context, .error = log};
    const sampler_list *samplers = &shader->samplers;
    const char *vertex = mote_translate_stage(&scratch, text, samplers, WGSL_VERTEX);
    const char *fragment =
        vertex ? mote_translate_stage(&scratch, text, samplers, WGSL_FRAGMENT) : NULL;
    if (fragment) // NOLINTNEXTLINE(performance-no-int-to-ptr)
        shader->state = (void *)webgpu_compile_stages(shader, vertex, fragment);

    mote_arena_release(&scratch);
    return shader->state != NULL;
}

static const gpu_drawing_api drawing_api = {
    .stages = "webgpu_stages.glsl",
    .limits = limits,
    .blends_floats = webgpu_blends_floats,
    .create_texture = webgpu_create_texture,
    .delete_texture = webgpu_delete_texture,
    .upload_texels = webgpu_upload_texels,
    .copy_to_texture = webgpu_copy_to_texture,
    .copy_from_texture = webgpu_copy_from_texture,
    .borrow = borrow,
    .compile = compile_stages,
    .delete_shader = webgpu_delete_shader,
    .draw = webgpu_draw,
};

static const gpu_api api = {
    .banks = "#include \"webgpu_banks.glsl\"",
    .has_atomic_bank = true,
    .drawing = &drawing_api,
    .enter = webgpu_enter,
    .leave = webgpu_leave,
    .close = webgpu_close,
    .create_buffer = webgpu_create_buffer,
    .delete_buffer = webgpu_delete_buffer,
    .upload = webgpu_upload,
    .fill = webgpu_fill,
    .copy = webgpu_copy,
    .request = request,
    .collect = webgpu_collect,
    .compile = compile,
    .delete_program = webgpu_delete_program,
    .dispatch = dispatch,
    .timestamp = webgpu_timestamp,
    .timestamp_is_ready = webgpu_timestamp_is_ready,
    .read_timestamp = webgpu_read_timestamp,
};

// An instance of the module has one device.
bool mote_open_webgpu(mote_gl *gl, void *host_device, mote_error *error) {
    (void)host_device, (void)error;
    static webgpu_limits most;
    webgpu_open(mote_find_shader("transfer.wgsl")->text, &most);

    gl->api = &api;
    gl->state = &most;
    gl->info = (mote_gl_info){.renderer = "this browser's GPU",
                              .max_buffer_bytes =
                                  (size_t)MIN(most.buffer_bytes, (double)GPU_MAX_BANK_BYTES),
                              .max_buffers = MIN(most.buffers, GPU_MAX_BANKS),
                              .api = MOTE_GL_WEBGPU};
    return true;
}
