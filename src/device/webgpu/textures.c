// Makes WebGPU's textures, and moves texels in and out of them.
#include "device/webgpu/drawing.h"

static const WGPUTextureFormat formats[] = {
    [GPU_RGBA8] = WGPUTextureFormat_RGBA8Unorm,    [GPU_RGBA16F] = WGPUTextureFormat_RGBA16Float,
    [GPU_RGBA32F] = WGPUTextureFormat_RGBA32Float, [GPU_R32F] = WGPUTextureFormat_R32Float,
    [GPU_DEPTH] = WGPUTextureFormat_Depth32Float,
};

// Each list ends with 0.
static const WGPUTextureFormat host_colors[] = {WGPUTextureFormat_RGBA8Unorm,
                                                WGPUTextureFormat_RGBA8UnormSrgb,
                                                WGPUTextureFormat_BGRA8Unorm,
                                                WGPUTextureFormat_BGRA8UnormSrgb,
                                                WGPUTextureFormat_RGB10A2Unorm,
                                                WGPUTextureFormat_RGBA16Float,
                                                0};
static const WGPUTextureFormat host_depths[] = {
    WGPUTextureFormat_Depth16Unorm,         WGPUTextureFormat_Depth24Plus,
    WGPUTextureFormat_Depth24PlusStencil8,  WGPUTextureFormat_Depth32Float,
    WGPUTextureFormat_Depth32FloatStencil8, 0};

static void make_view(gpu_texture *texture, WGPUTexture of) {
    WGPUTextureViewDescriptor view = {
        .dimension =
            texture->layers > 0 ? WGPUTextureViewDimension_2DArray : WGPUTextureViewDimension_2D,
        .mipLevelCount = MAX(texture->levels, 1),
        .arrayLayerCount = MAX(texture->layers, 1),
        .aspect =
            texture->format == GPU_DEPTH ? WGPUTextureAspect_DepthOnly : WGPUTextureAspect_All};
    texture->view = (uintptr_t)wgpuTextureCreateView(of, &view);
}

bool mote_webgpu_create_texture(mote_gl *gl, gpu_texture *texture) {
    if (!mote_webgpu_check(gl, &gl->failure))
        return false;

    texture->api_format = formats[texture->format];
    WGPUTextureDescriptor desc = {
        .usage = WGPUTextureUsage_TextureBinding |
                 (texture->layers > 0 ? 0 : WGPUTextureUsage_RenderAttachment) |
                 (texture->samples > 0 ? 0 : WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst),
        .dimension = WGPUTextureDimension_2D,
        .size = {texture->width, texture->height, MAX(texture->layers, 1)},
        .format = texture->api_format,
        .mipLevelCount = MAX(texture->levels, 1),
        .sampleCount = MAX(texture->samples, 1)};
    texture->handle = (uintptr_t)wgpuDeviceCreateTexture(webgpu_of(gl)->device, &desc);
    make_view(texture, texture_of(texture));
    return mote_webgpu_check(gl, NULL);
}

// A borrowed texture has only a view.
void mote_webgpu_delete_texture(mote_gl *gl, const gpu_texture *texture) {
    (void)gl;
    if (texture->view)
        wgpuTextureViewRelease(texture_view_of(texture));
    if (texture->handle)
        wgpuTextureRelease(texture_of(texture));
}

static WGPUTexelCopyTextureInfo texels_at(const gpu_texture *texture, int level, int row) {
    return (WGPUTexelCopyTextureInfo){
        texture_of(texture), level, {0, row, 0}, WGPUTextureAspect_All};
}

// A write to the queue goes ahead of all commands that are not yet submitted.
void mote_webgpu_upload_texels(mote_gl *gl, const gpu_texture *to, gpu_texels from) {
    size_t texel = texel_bytes(to->format);
    int layers = MAX(to->layers, 1);
    size_t texels = ((size_t)layers * from.height - 1) * from.stride + from.width;
    WGPUTexelCopyTextureInfo place = texels_at(to, from.level, 0);
    WGPUTexelCopyBufferLayout layout = {0, (uint32_t)(from.stride * texel), from.height};

    mote_webgpu_submit(gl);
    if (!has_failed(gl))
        wgpuQueueWriteTexture(webgpu_of(gl)->queue, &place, from.bytes, texels * texel, &layout,
                              &(WGPUExtent3D){from.width, from.height, layers});
    mote_webgpu_encoder(gl); // so that the write is submitted in its turn
}

static WGPUTexelCopyBufferInfo rows_in(const mote_gl *gl, mote_gl_range range,
                                       const gpu_texture *texture, WGPUExtent3D *extent) {
    *extent = (WGPUExtent3D){texture->width, (uint32_t)(range.size / row_bytes(texture)), 1};
    return (WGPUTexelCopyBufferInfo){{range.offset, (uint32_t)row_bytes(texture), extent->height},
                                     slot_of(gl, range.buffer)->buffer};
}

void mote_webgpu_copy_to_texture(mote_gl *gl, const gpu_texture *to, int first_row,
                                 mote_gl_range from) {
    WGPUExtent3D extent;
    WGPUTexelCopyBufferInfo rows = rows_in(gl, from, to, &extent);
    WGPUTexelCopyTextureInfo place = texels_at(to, 0, first_row);
    wgpuCommandEncoderCopyBufferToTexture(mote_webgpu_encoder(gl), &rows, &place, &extent);
}

void mote_webgpu_copy_from_texture(mote_gl *gl, mote_gl_range to, const gpu_texture *from) {
    WGPUExtent3D extent;
    WGPUTexelCopyBufferInfo rows = rows_in(gl, to, from, &extent);
    WGPUTexelCopyTextureInfo place = texels_at(from, 0, 0);
    wgpuCommandEncoderCopyTextureToBuffer(mote_webgpu_encoder(gl), &place, &rows, &extent);
}

static bool is_listed(const WGPUTextureFormat *list, WGPUTextureFormat format) {
    while (*list && *list != format)
        list++;
    return *list != 0;
}

// A mistake that WebGPU had to find would end all work on the device.
static bool wrap(WGPUTexture host, gpu_texture *texture, mote_error *error) {
    bool is_depth = texture->format == GPU_DEPTH;
    const char *name = is_depth ? "webgpu_depths" : "webgpu_texture";
    if (!host)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "on WebGPU, %s needs a `%s`",
                    is_depth ? "a depth test" : "the target of mote_gl_render_to", name);

    WGPUTextureFormat format = wgpuTextureGetFormat(host);
    int width = (int)wgpuTextureGetWidth(host), height = (int)wgpuTextureGetHeight(host);
    if (wgpuTextureGetDimension(host) != WGPUTextureDimension_2D ||
        !is_listed(is_depth ? host_depths : host_colors, format))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "`%s` must be a 2D texture of %s", name,
                    is_depth ? "depths" : "rgba8unorm, bgra8unorm, rgb10a2unorm or rgba16float");
    if (!(wgpuTextureGetUsage(host) &
          (is_depth ? WGPUTextureUsage_TextureBinding : WGPUTextureUsage_RenderAttachment)))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "`%s` needs the usage %s", name,
                    is_depth ? "TextureBinding" : "RenderAttachment");
    if (width < texture->width || height < texture->height)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "`%s` is %d x %d, and the picture is %d x %d", name,
                    width, height, texture->width, texture->height);

    int samples = (int)wgpuTextureGetSampleCount(host);
    texture->samples = samples > 1 ? samples : 0;
    texture->api_format = format;
    texture->is_borrowed = true;
    texture->is_srgb =
        format == WGPUTextureFormat_RGBA8UnormSrgb || format == WGPUTextureFormat_BGRA8UnormSrgb;
    make_view(texture, host);
    return true;
}

bool mote_webgpu_borrow(mote_gl *gl, const mote_gl_target *host, gpu_texture *color,
                        gpu_texture *depths, mote_error *error) {
    (void)gl;
    if (depths)
        *depths = (gpu_texture){color->width, color->height, .format = GPU_DEPTH};
    return wrap(host->webgpu_texture, color, error) &&
           (!depths || wrap(host->webgpu_depths, depths, error));
}
