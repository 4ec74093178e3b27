// A host's own WebGPU device, to lend to mote.
#include "gpu.h"

#ifdef HAS_WEBGPU

#include <wgpu.h>

static void keep_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter,
                         WGPUStringView message, void *result, void *unused) {
    (void)message;
    (void)unused;
    *(WGPUAdapter *)result = status == WGPURequestAdapterStatus_Success ? adapter : NULL;
}

static void keep_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                        void *result, void *unused) {
    (void)message;
    (void)unused;
    *(WGPUDevice *)result = status == WGPURequestDeviceStatus_Success ? device : NULL;
}

void *open_webgpu_device(void) {
    WGPUInstanceExtras extras = {.chain = {.sType = (WGPUSType)WGPUSType_InstanceExtras},
                                 .backends = WGPUInstanceBackend_Primary,
                                 .flags = WGPUInstanceFlag_Validation};
    WGPUInstance instance =
        wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    WGPUAdapter adapter = NULL;
    WGPUDevice device = NULL;
    wgpuInstanceRequestAdapter(
        instance, NULL,
        (WGPURequestAdapterCallbackInfo){.callback = keep_adapter, .userdata1 = &adapter});
    if (adapter) {
        wgpuAdapterRequestDevice(
            adapter, &(WGPUDeviceDescriptor){0},
            (WGPURequestDeviceCallbackInfo){.callback = keep_device, .userdata1 = &device});
        wgpuAdapterRelease(adapter);
    }
    wgpuInstanceRelease(instance);
    return device;
}

void close_webgpu_device(void *device) {
    if (device)
        wgpuDeviceRelease(device);
}

#else

void *open_webgpu_device(void) {
    return NULL;
}

void close_webgpu_device(void *device) {
    (void)device;
}

#endif
