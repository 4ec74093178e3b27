// Finds a WebGPU device through wgpu-native, or takes the host's.
#include "device/webgpu/webgpu_device.h"

#include <time.h>

static void keep_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter,
                         WGPUStringView message, void *result, void *unused) {
    (void)message;
    (void)unused;
    *(WGPUAdapter *)result = status == WGPURequestAdapterStatus_Success ? adapter : NULL;
}

static void keep_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                        void *result, void *error) {
    if (status == WGPURequestDeviceStatus_Success)
        *(WGPUDevice *)result = device;
    else
        (void)FAIL((mote_error *)error, MOTE_ERROR_SYSTEM, "WebGPU gives no device: %.*s",
                   (int)message.length, message.data);
}

static void note_loss(const WGPUDevice *device, WGPUDeviceLostReason reason, WGPUStringView message,
                      void *owner, void *unused) {
    (void)device;
    (void)reason;
    (void)message;
    (void)unused;
    mote_webgpu_note_loss(owner);
}

static bool describe_adapter(mote_gl *gl, WGPUAdapter adapter) {
    WGPUAdapterInfo info = {0};
    wgpuAdapterGetInfo(adapter, &info);
    gl->info.renderer =
        mote_arena_text(&webgpu_of(gl)->memory, info.device.data, info.device.length);
    gl->info.is_software = info.adapterType == WGPUAdapterType_CPU;
    wgpuAdapterInfoFreeMembers(info);
    return gl->info.renderer != NULL;
}

// wgpu-native answers each request before it returns. The device gets all that the adapter allows.
static bool request_device(mote_gl *gl, mote_error *error) {
    webgpu_device *device = webgpu_of(gl);
    WGPUInstanceExtras extras = {.chain = {.sType = (WGPUSType)WGPUSType_InstanceExtras},
                                 .backends = WGPUInstanceBackend_Primary};
    device->instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});

    WGPUAdapter adapter = NULL;
    wgpuInstanceRequestAdapter(
        device->instance,
        &(WGPURequestAdapterOptions){.powerPreference = WGPUPowerPreference_HighPerformance},
        (WGPURequestAdapterCallbackInfo){.callback = keep_adapter, .userdata1 = &adapter});
    if (!adapter)
        return FAIL(error, MOTE_ERROR_SYSTEM,
                    "WebGPU finds no driver for Vulkan, Metal or Direct3D 12; install the GPU's, "
                    "or Mesa's software one");

    WGPULimits limits = {0};
    wgpuAdapterGetLimits(adapter, &limits);

    // Most GPUs can then blend 32-bit floats.
    WGPUFeatureName formats =
        (WGPUFeatureName)WGPUNativeFeature_TextureAdapterSpecificFormatFeatures;
    WGPUDeviceDescriptor wanted = {
        .requiredFeatureCount = wgpuAdapterHasFeature(adapter, formats) ? 1 : 0,
        .requiredFeatures = &formats,
        .requiredLimits = &limits,
        .deviceLostCallbackInfo = {.callback = note_loss, .userdata1 = gl}};
    if (describe_adapter(gl, adapter))
        wgpuAdapterRequestDevice(adapter, &wanted,
                                 (WGPURequestDeviceCallbackInfo){.callback = keep_device,
                                                                 .userdata1 = &device->device,
                                                                 .userdata2 = error});
    wgpuAdapterRelease(adapter);
    return device->device != NULL;
}

static void close_device(mote_gl *gl) {
    webgpu_device *device = webgpu_of(gl);
    if (device->queue) {
        mote_webgpu_release_compute(gl);
        wgpuQueueRelease(device->queue);
    }
    if (device->device)
        wgpuDeviceRelease(device->device);
    if (device->instance)
        wgpuInstanceRelease(device->instance);
    mote_arena_release(&device->memory);
}

// wgpu-native does not say how long its timestamps' ticks are, so this waits and reads the CPU's
// clock.
static gpu_timestamp timestamp(mote_gl *gl) {
    mote_webgpu_submit(gl);
    if (!has_failed(gl))
        wgpuDevicePoll(webgpu_of(gl)->device, true, NULL);

    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static bool timestamp_is_ready(gpu_timestamp stamp) {
    (void)stamp;
    return true;
}

static uint64_t read_timestamp(gpu_timestamp stamp) {
    return stamp;
}

static const gpu_api webgpu_api = {
    .banks = "#include \"webgpu_banks.glsl\"",
    .has_atomic_bank = true,
    .drawing = &mote_webgpu_drawing,
    .enter = mote_webgpu_enter,
    .leave = mote_webgpu_leave,
    .close = close_device,
    .create_buffer = mote_webgpu_create_buffer,
    .delete_buffer = mote_webgpu_delete_buffer,
    .find_buffer = mote_webgpu_find_buffer,
    .upload = mote_webgpu_upload,
    .fill = mote_webgpu_fill,
    .copy = mote_webgpu_copy,
    .request = mote_webgpu_request,
    .collect = mote_webgpu_collect,
    .compile = mote_webgpu_compile,
    .delete_program = mote_webgpu_delete_program,
    .dispatch = mote_webgpu_dispatch,
    .timestamp = timestamp,
    .timestamp_is_ready = timestamp_is_ready,
    .read_timestamp = read_timestamp,
};

static bool prepare(mote_gl *gl, mote_error *error) {
    webgpu_device *device = webgpu_of(gl);
    WGPULimits limits = {0};
    wgpuDeviceGetLimits(device->device, &limits);
    gl->info.max_buffers = (int)MIN(limits.maxStorageBuffersPerShaderStage, GPU_MAX_BANKS);
    gl->info.max_buffer_bytes = (size_t)MIN(
        MIN(limits.maxStorageBufferBindingSize, limits.maxBufferSize), GPU_MAX_BANK_BYTES);

    gpu_scope scope;
    mote_error failure = {0};
    device->queue = wgpuDeviceGetQueue(device->device);
    mote_gpu_enter(gl, &scope, error);
    bool is_prepared = mote_webgpu_prepare_compute(gl, &failure);
    mote_gpu_leave(&scope);
    return is_prepared || FAIL(error, failure.status, "%s cannot run mote's shaders: %s",
                               gl->info.renderer, failure.message);
}

bool mote_open_webgpu(mote_gl *gl, void *host_device, mote_error *error) {
    arena memory = {.context = gl->context, .error = error};
    webgpu_device *device = gl->state = NEW(&memory, webgpu_device);
    if (!device)
        return false;

    *device = (webgpu_device){.memory = memory, .device = host_device};
    gl->api = &webgpu_api;
    gl->info = (mote_gl_info){.renderer = "the host's WebGPU device", .api = MOTE_GL_WEBGPU};
    if (host_device)
        wgpuDeviceAddRef(host_device);

    device->ring_bytes = NEW_ARRAY(&device->memory, char, RING_BYTES);
    bool is_open =
        device->ring_bytes && (host_device || request_device(gl, error)) && prepare(gl, error);
    device->memory.error = NULL;
    return is_open;
}
