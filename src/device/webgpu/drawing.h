// The entries of WebGPU's gpu_drawing_api.
#pragma once

#include "device/drawing_api.h"
#include "device/webgpu/translate.h"
#include "device/webgpu/webgpu_device.h"

#define KEPT_PIPELINES 4 // for each shader

// All that a pipeline fixes beyond its shader.
typedef struct pipeline_key {
    unsigned format, samples, blend;
    unsigned has_depths, has_indices, culls;
} pipeline_key;

typedef struct webgpu_shader {
    WGPUShaderModule vertex, fragment;
    WGPUBindGroupLayout layout;
    WGPUSampler sampler;

    pipeline_key keys[KEPT_PIPELINES];
    WGPURenderPipeline pipelines[KEPT_PIPELINES];
    int oldest;
} webgpu_shader;

static inline WGPUTexture texture_of(const gpu_texture *texture) {
    return (WGPUTexture)texture->handle; // NOLINT(performance-no-int-to-ptr)
}

static inline WGPUTextureView texture_view_of(const gpu_texture *texture) {
    return (WGPUTextureView)texture->view; // NOLINT(performance-no-int-to-ptr)
}

// textures.c

bool mote_webgpu_create_texture(mote_gl *gl, gpu_texture *texture);
void mote_webgpu_delete_texture(mote_gl *gl, const gpu_texture *texture);
void mote_webgpu_upload_texels(mote_gl *gl, const gpu_texture *to, gpu_texels from);
void mote_webgpu_copy_to_texture(mote_gl *gl, const gpu_texture *to, int first_row,
                                 mote_gl_range from);
void mote_webgpu_copy_from_texture(mote_gl *gl, mote_gl_range to, const gpu_texture *from);
bool mote_webgpu_borrow(mote_gl *gl, const mote_gl_target *host, gpu_texture *color,
                        gpu_texture *depths, mote_error *error);

// shaders.c

bool mote_webgpu_compile_stages(mote_gl *gl, gpu_shader *shader, const char *text, arena *memory,
                                mote_error *log);
void mote_webgpu_delete_shader(const gpu_shader *shader);

bool mote_webgpu_blends_floats(mote_gl *gl);

// Made the first time that a draw needs it.
WGPURenderPipeline mote_webgpu_pipeline(mote_gl *gl, const gpu_draw *draw);
