// Gathers WebGPU's commands, submits them, and catches their errors.
#include "device/webgpu/webgpu_device.h"

static void keep_error(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                       void *caught, void *unused) {
    (void)status;
    (void)unused;
    if (type != WGPUErrorType_NoError)
        (void)FAIL((mote_error *)caught,
                   type == WGPUErrorType_OutOfMemory ? MOTE_ERROR_MEMORY : MOTE_ERROR_SYSTEM,
                   "%.*s", (int)message.length, message.data);
}

static void push_error_scopes(WGPUDevice device) {
    wgpuDevicePushErrorScope(device, WGPUErrorFilter_Validation);
    wgpuDevicePushErrorScope(device, WGPUErrorFilter_OutOfMemory);
}

// wgpu-native answers before it returns.
static void pop_error_scopes(WGPUDevice device, mote_error *caught) {
    WGPUPopErrorScopeCallbackInfo answer = {
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = keep_error, .userdata1 = caught};
    wgpuDevicePopErrorScope(device, answer);
    wgpuDevicePopErrorScope(device, answer);
}

void mote_webgpu_note_loss(mote_gl *gl) {
    if (!has_failed(gl))
        (void)FAIL(&gl->failure, MOTE_ERROR_SYSTEM, "%s was lost, and its sims with it",
                   gl->info.renderer);
}

// Only its owner is told that a device is lost. But a lost one calls any buffer invalid.
bool mote_webgpu_is_lost(const mote_gl *gl) {
    WGPUDevice device = webgpu_of(gl)->device;
    mote_error caught = {0};
    push_error_scopes(device);
    wgpuBufferRelease(wgpuDeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_CopyDst, .size = 4}));
    pop_error_scopes(device, &caught);
    return caught.status == MOTE_ERROR_SYSTEM;
}

bool mote_webgpu_check(mote_gl *gl, mote_error *error) {
    mote_error caught = {0};
    pop_error_scopes(webgpu_of(gl)->device, &caught);
    push_error_scopes(webgpu_of(gl)->device);
    if (caught.status != MOTE_OK && mote_webgpu_is_lost(gl)) {
        mote_webgpu_note_loss(gl);
        caught = gl->failure;
    }

    if (caught.status != MOTE_OK && error && error->status == MOTE_OK)
        *error = caught;
    return caught.status == MOTE_OK && mote_gpu_check(gl, error);
}

bool mote_webgpu_enter(gpu_scope *scope, mote_error *error) {
    (void)error;
    webgpu_device *device = webgpu_of(scope->gl);
    if (device->depth++ == 0)
        push_error_scopes(device->device);
    return true;
}

void mote_webgpu_leave(const gpu_scope *scope) {
    webgpu_device *device = webgpu_of(scope->gl);
    if (--device->depth > 0)
        return;

    mote_webgpu_submit(scope->gl);
    mote_webgpu_check(scope->gl, &scope->gl->failure);
    pop_error_scopes(device->device, NULL);
}

WGPUCommandEncoder mote_webgpu_encoder(mote_gl *gl) {
    webgpu_device *device = webgpu_of(gl);
    if (device->pass) {
        wgpuComputePassEncoderEnd(device->pass);
        wgpuComputePassEncoderRelease(device->pass);
        device->pass = NULL;
    }

    if (!device->encoder)
        device->encoder = wgpuDeviceCreateCommandEncoder(device->device, NULL);
    return device->encoder;
}

WGPUComputePassEncoder mote_webgpu_pass(mote_gl *gl) {
    webgpu_device *device = webgpu_of(gl);
    if (!device->pass)
        device->pass = wgpuCommandEncoderBeginComputePass(mote_webgpu_encoder(gl), NULL);
    return device->pass;
}

// A binding of arguments always has the greatest size, so that much must fit.
uint32_t mote_webgpu_stage(mote_gl *gl, const void *bytes, size_t size) {
    webgpu_device *device = webgpu_of(gl);
    if (device->ring_used + MAX(size, 4 * GPU_MAX_ARGUMENTS) > RING_BYTES)
        mote_webgpu_submit(gl);

    size_t offset = device->ring_used;
    memcpy(device->ring_bytes + offset, bytes, size);
    device->ring_used += ROUND_UP(size, RING_ALIGNMENT);
    return (uint32_t)offset;
}

void mote_webgpu_submit(mote_gl *gl) {
    webgpu_device *device = webgpu_of(gl);
    if (!device->encoder)
        return;

    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(mote_webgpu_encoder(gl), NULL);
    wgpuQueueWriteBuffer(device->queue, device->ring, 0, device->ring_bytes, device->ring_used);
    if (mote_webgpu_check(gl, &gl->failure))
        wgpuQueueSubmit(device->queue, 1, &commands);

    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(device->encoder);
    device->encoder = NULL;
    device->ring_used = 0;
}
