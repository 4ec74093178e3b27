// The calls that src/gpu answers with a browser's WebGPU. Most are the entries of gpu_api and
// gpu_drawing_api of the same names, and the rest take WGSL in place of GLSL.
#pragma once

#include "device/drawing_api.h"
#include "host.h"

typedef struct webgpu_limits {
    int buffers;
    double buffer_bytes;
    int texture_side, texture_layers;
} webgpu_limits;

void IMPORT(webgpu_open)(const char *transfer_wgsl, webgpu_limits *limits);
void IMPORT(webgpu_close)(mote_gl *gl);
bool IMPORT(webgpu_enter)(gpu_scope *scope, mote_error *error);
void IMPORT(webgpu_leave)(const gpu_scope *scope);

unsigned IMPORT(webgpu_create_buffer)(mote_gl *gl, size_t bytes);
void IMPORT(webgpu_delete_buffer)(mote_gl *gl, unsigned buffer);
void IMPORT(webgpu_upload)(mote_gl *gl, mote_gl_range to, const void *from);
void IMPORT(webgpu_fill)(mote_gl *gl, mote_gl_range to, uint32_t word);
void IMPORT(webgpu_copy)(mote_gl *gl, mote_gl_range to, mote_gl_range from);
unsigned IMPORT(webgpu_request)(mote_gl_range from);
bool IMPORT(webgpu_collect)(mote_gl *gl, gpu_readback readback, void *to, bool waits);

uintptr_t IMPORT(webgpu_compile)(const char *wgsl, int banks);
void IMPORT(webgpu_delete_program)(mote_gl *gl, uintptr_t program);
void IMPORT(webgpu_dispatch)(const gpu_dispatch *work, const unsigned *banks, int bank_count);

gpu_timestamp IMPORT(webgpu_timestamp)(mote_gl *gl);
bool IMPORT(webgpu_timestamp_is_ready)(gpu_timestamp stamp);
uint64_t IMPORT(webgpu_read_timestamp)(gpu_timestamp stamp);

bool IMPORT(webgpu_blends_floats)(mote_gl *gl);
bool IMPORT(webgpu_create_texture)(mote_gl *gl, gpu_texture *texture);
void IMPORT(webgpu_delete_texture)(mote_gl *gl, const gpu_texture *texture);
void IMPORT(webgpu_upload_texels)(mote_gl *gl, const gpu_texture *to, gpu_texels from);
void IMPORT(webgpu_copy_to_texture)(mote_gl *gl, const gpu_texture *to, int first_row,
                                    mote_gl_range from);
void IMPORT(webgpu_copy_from_texture)(mote_gl *gl, mote_gl_range to, const gpu_texture *from);

uintptr_t IMPORT(webgpu_compile_stages)(const gpu_shader *shader, const char *vertex_wgsl,
                                        const char *fragment_wgsl);
void IMPORT(webgpu_delete_shader)(const gpu_shader *shader);
void IMPORT(webgpu_draw)(mote_gl *gl, const gpu_draw *draw, mote_gl_range command);

// `texts` has a name and a text for each file, each ending with a zero byte. It is never freed.
bool mote_web_set_shaders(const char *texts, int count, mote_error *error);

// WebGPU reports errors only later. After this call, the device does no more work.
void mote_web_fail_gpu(mote_gl *gl, const char *cause);
