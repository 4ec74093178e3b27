// Draws with WebGPU, in a render pass for each draw.
#include "device/webgpu/drawing.h"

static gpu_draw_limits limits(const mote_gl *gl) {
    WGPULimits most = {0};
    wgpuDeviceGetLimits(webgpu_of(gl)->device, &most);
    return (gpu_draw_limits){.texture_side = (int)most.maxTextureDimension2D,
                             .texture_layers = (int)most.maxTextureArrayLayers,
                             .samples = 4,
                             .has_exact_depths = true};
}

static WGPUBindGroup make_group(mote_gl *gl, const gpu_draw *draw) {
    const gpu_shader *shader = draw->shader;
    const webgpu_shader *own = shader->state;
    size_t size = shader->desc.argument_size;
    WGPUBindGroupEntry entries[FIRST_TEXTURE_BINDING + GPU_MAX_TEXTURES] = {
        {.binding = 0,
         .buffer = webgpu_of(gl)->ring,
         .offset = size > 0 ? mote_webgpu_stage(gl, draw->arguments, size) : 0,
         .size = 4 * GPU_MAX_ARGUMENTS},
        {.binding = 1, .sampler = own->sampler}};

    for (int i = 0; i < shader->samplers.count; i++)
        entries[FIRST_TEXTURE_BINDING + i] =
            (WGPUBindGroupEntry){.binding = FIRST_TEXTURE_BINDING + i,
                                 .textureView = texture_view_of(draw->textures[i])};
    return wgpuDeviceCreateBindGroup(
        webgpu_of(gl)->device,
        &(WGPUBindGroupDescriptor){.layout = own->layout,
                                   .entryCount = FIRST_TEXTURE_BINDING + shader->samplers.count,
                                   .entries = entries});
}

static WGPURenderPassEncoder begin_pass(mote_gl *gl, const gpu_draw *draw) {
    WGPULoadOp load = draw->clears ? WGPULoadOp_Clear : WGPULoadOp_Load;
    WGPURenderPassColorAttachment color = {.view = texture_view_of(draw->target),
                                           .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                           .loadOp = load,
                                           .storeOp = WGPUStoreOp_Store};
    WGPURenderPassDepthStencilAttachment depths = {
        .view = draw->depths ? texture_view_of(draw->depths) : NULL,
        .depthLoadOp = load,
        .depthStoreOp = WGPUStoreOp_Store};
    return wgpuCommandEncoderBeginRenderPass(
        mote_webgpu_encoder(gl),
        &(WGPURenderPassDescriptor){.colorAttachmentCount = 1,
                                    .colorAttachments = &color,
                                    .depthStencilAttachment = draw->depths ? &depths : NULL});
}

static void draw_vertices(const mote_gl *gl, WGPURenderPassEncoder pass, const gpu_draw *draw,
                          mote_gl_range command) {
    for (int i = 0; i < GPU_MAX_VERTEX_BUFFERS && draw->shader->desc.layouts[i]; i++)
        wgpuRenderPassEncoderSetVertexBuffer(pass, i, slot_of(gl, draw->vertices[i].buffer)->buffer,
                                             draw->vertices[i].offset, WGPU_WHOLE_SIZE);
    if (draw->indices.buffer)
        wgpuRenderPassEncoderSetIndexBuffer(pass, slot_of(gl, draw->indices.buffer)->buffer,
                                            WGPUIndexFormat_Uint32, 0, WGPU_WHOLE_SIZE);

    if (command.buffer && draw->indices.buffer)
        wgpuRenderPassEncoderDrawIndexedIndirect(pass, slot_of(gl, command.buffer)->buffer, 0);
    else if (command.buffer)
        wgpuRenderPassEncoderDrawIndirect(pass, slot_of(gl, command.buffer)->buffer, 0);
    else if (draw->indices.buffer)
        wgpuRenderPassEncoderDrawIndexed(pass, draw->vertex_count, draw->instances.count, 0, 0, 0);
    else
        wgpuRenderPassEncoderDraw(pass, draw->vertex_count, draw->instances.count, 0, 0);
}

static void draw_triangles(mote_gl *gl, const gpu_draw *draw, mote_gl_range command) {
    WGPURenderPipeline pipeline = draw->shader ? mote_webgpu_pipeline(gl, draw) : NULL;
    if (has_failed(gl))
        return;

    WGPUBindGroup group = pipeline ? make_group(gl, draw) : NULL;
    WGPURenderPassEncoder pass = begin_pass(gl, draw);
    if (pipeline) {
        wgpuRenderPassEncoderSetViewport(pass, 0, 0, (float)draw->target->width,
                                         (float)draw->target->height, 0, 1);
        wgpuRenderPassEncoderSetPipeline(pass, pipeline);
        wgpuRenderPassEncoderSetBindGroup(pass, 0, group, 0, NULL);
        draw_vertices(gl, pass, draw, command);
        wgpuBindGroupRelease(group);
    }
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
}

const gpu_drawing_api mote_webgpu_drawing = {
    .stages = "webgpu_stages.glsl",
    .limits = limits,
    .blends_floats = mote_webgpu_blends_floats,
    .create_texture = mote_webgpu_create_texture,
    .delete_texture = mote_webgpu_delete_texture,
    .upload_texels = mote_webgpu_upload_texels,
    .copy_to_texture = mote_webgpu_copy_to_texture,
    .copy_from_texture = mote_webgpu_copy_from_texture,
    .borrow = mote_webgpu_borrow,
    .compile = mote_webgpu_compile_stages,
    .delete_shader = mote_webgpu_delete_shader,
    .draw = draw_triangles,
};
