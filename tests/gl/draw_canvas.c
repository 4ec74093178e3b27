// A host's own picture and depth buffer, in the API of the tests' device.
#include "draw_canvas.h"

#include <epoxy/gl.h>

static uint8_t pixels[PICTURE_HEIGHT][PICTURE_WIDTH][3];

static void attach(GLenum attachment, GLenum format, int samples) {
    GLuint store;
    glGenRenderbuffers(1, &store);
    glBindRenderbuffer(GL_RENDERBUFFER, store);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, CANVAS_WIDTH, CANVAS_HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, store);
}

static void open_in_opengl(canvas_desc desc, mote_gl_target *target) {
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    attach(GL_COLOR_ATTACHMENT0, desc.is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, desc.samples);
    attach(desc.is_srgb ? GL_DEPTH_ATTACHMENT : GL_DEPTH_STENCIL_ATTACHMENT,
           desc.is_srgb ? GL_DEPTH_COMPONENT32F : GL_DEPTH24_STENCIL8, desc.samples);
    glClearBufferfv(GL_COLOR, 0, (const float[]){1, 0.4f, 0, 1});
    glClearBufferfv(GL_DEPTH, 0, &desc.nothing);

    glEnable(GL_SCISSOR_TEST);
    glScissor(0, PICTURE_HEIGHT - WALL_BOTTOM, WALL_RIGHT, WALL_BOTTOM);
    glClearBufferfv(GL_DEPTH, 0, &desc.wall);
    glDisable(GL_SCISSOR_TEST);
}

static void close_in_opengl(mote_gl_target target) {
    GLuint resolved;
    glGenFramebuffers(1, &resolved);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved);
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target.framebuffer);
    glBlitFramebuffer(0, 0, CANVAS_WIDTH, CANVAS_HEIGHT, 0, 0, CANVAS_WIDTH, CANVAS_HEIGHT,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);

    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    for (int y = 0; y < PICTURE_HEIGHT; y++)
        glReadPixels(0, PICTURE_HEIGHT - 1 - y, PICTURE_WIDTH, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     pixels[y]);
    glDeleteFramebuffers(1, &resolved);
    glDeleteFramebuffers(1, &target.framebuffer);
}

#ifdef HAS_WEBGPU

#include <wgpu.h>

static const WGPUExtent3D extent = {CANVAS_WIDTH, CANVAS_HEIGHT, 1};

static WGPUTexture create_texture(WGPUTextureFormat format, WGPUTextureUsage usage, int samples) {
    return wgpuDeviceCreateTexture(lent_device,
                                   &(WGPUTextureDescriptor){.usage = usage,
                                                            .dimension = WGPUTextureDimension_2D,
                                                            .size = extent,
                                                            .format = format,
                                                            .mipLevelCount = 1,
                                                            .sampleCount = samples});
}

static void submit(WGPUCommandEncoder encoder) {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    WGPUQueue queue = wgpuDeviceGetQueue(lent_device);
    wgpuQueueSubmit(queue, 1, &commands);
    wgpuQueueRelease(queue);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
}

static void run_empty_pass(WGPURenderPassDescriptor desc) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(lent_device, NULL);
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &desc);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    submit(encoder);
}

static void open_multisampled(canvas_desc desc, mote_gl_target *target) {
    const WGPUTextureUsage usage = WGPUTextureUsage_RenderAttachment;
    target->webgpu_texture = create_texture(WGPUTextureFormat_BGRA8Unorm, usage, desc.samples);
    target->webgpu_depths = create_texture(WGPUTextureFormat_Depth24PlusStencil8,
                                           usage | WGPUTextureUsage_TextureBinding, desc.samples);

    WGPURenderPassDepthStencilAttachment depths = {
        wgpuTextureCreateView(target->webgpu_depths, NULL),
        WGPULoadOp_Clear,
        WGPUStoreOp_Store,
        desc.wall,
        .stencilLoadOp = WGPULoadOp_Clear,
        .stencilStoreOp = WGPUStoreOp_Store};
    run_empty_pass((WGPURenderPassDescriptor){.depthStencilAttachment = &depths});
    wgpuTextureViewRelease(depths.view);
}

// Takes the place of `samples`.
static WGPUTexture resolve(WGPUTexture samples) {
    WGPUTexture plain =
        create_texture(WGPUTextureFormat_BGRA8Unorm,
                       WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc, 1);
    WGPURenderPassColorAttachment color = {.view = wgpuTextureCreateView(samples, NULL),
                                           .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                           .resolveTarget = wgpuTextureCreateView(plain, NULL),
                                           .loadOp = WGPULoadOp_Load,
                                           .storeOp = WGPUStoreOp_Store};
    run_empty_pass(
        (WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &color});
    wgpuTextureViewRelease(color.view);
    wgpuTextureViewRelease(color.resolveTarget);
    wgpuTextureRelease(samples);
    return plain;
}

static WGPUTexture make_texture(WGPUTextureFormat format, WGPUTextureUsage usage,
                                const void *texels, size_t size) {
    WGPUTexture texture = create_texture(format, usage | WGPUTextureUsage_CopyDst, 1);
    WGPUQueue queue = wgpuDeviceGetQueue(lent_device);
    wgpuQueueWriteTexture(
        queue, &(WGPUTexelCopyTextureInfo){texture, .aspect = WGPUTextureAspect_All}, texels, size,
        &(WGPUTexelCopyBufferLayout){0, (uint32_t)(size / CANVAS_HEIGHT), CANVAS_HEIGHT}, &extent);
    wgpuQueueRelease(queue);
    return texture;
}

static void open_in_webgpu(canvas_desc desc, mote_gl_target *target) {
    static uint8_t colors[CANVAS_HEIGHT][CANVAS_WIDTH][4];
    static uint16_t depths[CANVAS_HEIGHT][CANVAS_WIDTH];
    if (desc.samples > 0) {
        open_multisampled(desc, target);
        return;
    }

    for (int y = 0; y < CANVAS_HEIGHT; y++)
        for (int x = 0; x < CANVAS_WIDTH; x++) {
            float depth = x < WALL_RIGHT && y < WALL_BOTTOM ? desc.wall : desc.nothing;
            depths[y][x] = (uint16_t)(65535 * depth + 0.5f);
            memcpy(colors[y][x], (const uint8_t[]){0, 102, 255, 255}, 4);
        }

    target->webgpu_texture = make_texture(
        desc.is_srgb ? WGPUTextureFormat_BGRA8UnormSrgb : WGPUTextureFormat_BGRA8Unorm,
        WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc, colors, sizeof colors);
    target->webgpu_depths = make_texture(WGPUTextureFormat_Depth16Unorm,
                                         WGPUTextureUsage_TextureBinding, depths, sizeof depths);
}

static void close_in_webgpu(mote_gl_target target) {
    static uint8_t colors[CANVAS_HEIGHT][CANVAS_WIDTH][4];
    if (wgpuTextureGetSampleCount(target.webgpu_texture) > 1)
        target.webgpu_texture = resolve(target.webgpu_texture);

    heap_fixture fixture;
    heap_fixture_open(&fixture);
    gpu_array array = mote_gpu_array(&fixture.heap, sizeof colors / 4, NULL);
    heap_fixture_commit(&fixture);

    mote_gl_range range = mote_gpu_range(&fixture.heap, array, sizeof colors / 4);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(lent_device, NULL);
    wgpuCommandEncoderCopyTextureToBuffer(
        encoder,
        &(WGPUTexelCopyTextureInfo){target.webgpu_texture, .aspect = WGPUTextureAspect_All},
        &(WGPUTexelCopyBufferInfo){{range.offset, sizeof colors[0], CANVAS_HEIGHT},
                                   mote_gl_webgpu_buffer(gpu, range.buffer)},
        &extent);
    submit(encoder);
    mote_gpu_download(&fixture.heap, colors, array, sizeof colors / 4);
    heap_fixture_close(&fixture);

    for (int y = 0; y < PICTURE_HEIGHT; y++)
        for (int x = 0; x < PICTURE_WIDTH; x++)
            for (int k = 0; k < 3; k++)
                pixels[y][x][k] = colors[y][x][2 - k];
    wgpuTextureRelease(target.webgpu_texture);
    wgpuTextureRelease(target.webgpu_depths);
}

#else

#define open_in_webgpu open_in_opengl
#define close_in_webgpu close_in_opengl

#endif

mote_gl_target canvas_open(canvas_desc desc) {
    mote_gl_target target = mote_gl_target_defaults();
    gpu_scope scope;
    require(mote_gpu_enter(gpu, &scope, NULL));
    if (on_webgpu())
        open_in_webgpu(desc, &target);
    else
        open_in_opengl(desc, &target);
    mote_gpu_leave(&scope);
    return target;
}

const mote_image *canvas_close(mote_gl_target target) {
    static const mote_image image = {PICTURE_WIDTH, PICTURE_HEIGHT, MOTE_PIXEL_RGB8, pixels};
    gpu_scope scope;
    require(mote_gpu_enter(gpu, &scope, NULL));
    if (on_webgpu())
        close_in_webgpu(target);
    else
        close_in_opengl(target);
    mote_gpu_leave(&scope);
    check_device();
    return &image;
}
