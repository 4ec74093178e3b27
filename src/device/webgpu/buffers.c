// Makes WebGPU's buffers, and moves words in and out of them.
#include "device/webgpu/webgpu_device.h"

unsigned mote_webgpu_allocate(mote_gl *gl, size_t bytes, WGPUBufferUsage usage) {
    webgpu_device *device = webgpu_of(gl);
    int index = 0;
    while (index < device->slots.count && device->slots.items[index].buffer)
        index++;
    if (!mote_webgpu_check(gl, &gl->failure) ||
        (index == device->slots.count && !PUSH(&device->memory, device->slots, (buffer_slot){0})))
        return 0;

    WGPUBuffer buffer = wgpuDeviceCreateBuffer(
        device->device, &(WGPUBufferDescriptor){.usage = usage, .size = bytes});
    if (!mote_webgpu_check(gl, NULL)) {
        wgpuBufferRelease(buffer);
        return 0;
    }

    device->slots.items[index] = (buffer_slot){.buffer = buffer};
    return (unsigned)index + 1;
}

unsigned mote_webgpu_create_buffer(mote_gl *gl, size_t bytes) {
    return mote_webgpu_allocate(gl, bytes,
                                WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc |
                                    WGPUBufferUsage_CopyDst | WGPUBufferUsage_Vertex |
                                    WGPUBufferUsage_Index | WGPUBufferUsage_Indirect);
}

void mote_webgpu_delete_buffer(mote_gl *gl, unsigned buffer) {
    webgpu_device *device = webgpu_of(gl);
    wgpuBufferRelease(slot_of(gl, buffer)->buffer);
    slot_of(gl, buffer)->buffer = NULL;

    // The group would keep the buffer's memory alive.
    if (device->bank_group)
        wgpuBindGroupRelease(device->bank_group);
    device->bank_group = NULL;
    gl->bound_heap = NULL;
}

// A write to the queue goes ahead of all commands that are not yet submitted.
void mote_webgpu_upload(mote_gl *gl, mote_gl_range to, const void *from) {
    webgpu_device *device = webgpu_of(gl);
    WGPUBuffer buffer = slot_of(gl, to.buffer)->buffer;
    if (to.size <= RING_BYTES / 4) {
        uint32_t offset = mote_webgpu_stage(gl, from, to.size);
        wgpuCommandEncoderCopyBufferToBuffer(mote_webgpu_encoder(gl), device->ring, offset, buffer,
                                             to.offset, to.size);
        return;
    }

    mote_webgpu_submit(gl);
    wgpuQueueWriteBuffer(device->queue, buffer, to.offset, from, to.size);
    mote_webgpu_encoder(gl); // so that the write is submitted in its turn
}

void mote_webgpu_fill(mote_gl *gl, mote_gl_range to, uint32_t word) {
    if (word != 0)
        mote_webgpu_transfer(gl, to, true, word);
    else
        wgpuCommandEncoderClearBuffer(mote_webgpu_encoder(gl), slot_of(gl, to.buffer)->buffer,
                                      to.offset, to.size);
}

void mote_webgpu_copy(mote_gl *gl, mote_gl_range to, mote_gl_range from) {
    if (to.buffer == from.buffer)
        mote_webgpu_transfer(gl, to, false, (uint32_t)(from.offset / 4));
    else
        wgpuCommandEncoderCopyBufferToBuffer(mote_webgpu_encoder(gl),
                                             slot_of(gl, from.buffer)->buffer, from.offset,
                                             slot_of(gl, to.buffer)->buffer, to.offset, to.size);
}

// The slots may have moved since the request, and a cancelled one may have been freed.
static void note_mapping(WGPUMapAsyncStatus status, WGPUStringView message, void *state,
                         void *buffer) {
    (void)message;
    webgpu_device *device = state;
    for (int i = 0; i < device->slots.count; i++)
        if (device->slots.items[i].buffer == buffer)
            device->slots.items[i].mapping = status;
}

gpu_readback mote_webgpu_request(mote_gl *gl, mote_gl_range from) {
    gpu_readback readback = {
        mote_webgpu_allocate(gl, from.size, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst),
        from.size, NULL};
    if (!readback.buffer)
        return readback;

    mote_webgpu_copy(gl, (mote_gl_range){readback.buffer, 0, from.size}, from);
    mote_webgpu_submit(gl);

    WGPUBuffer buffer = slot_of(gl, readback.buffer)->buffer;
    wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, from.size,
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                   .callback = note_mapping,
                                                   .userdata1 = webgpu_of(gl),
                                                   .userdata2 = buffer});
    return readback;
}

// Destroying the buffer ends a mapping that is under way, so no callback outlives the device.
bool mote_webgpu_collect(mote_gl *gl, gpu_readback readback, void *to, bool waits) {
    const buffer_slot *slot = slot_of(gl, readback.buffer);
    if (to && !slot->mapping && !has_failed(gl))
        wgpuDevicePoll(webgpu_of(gl)->device, waits, NULL);
    if (to && !slot->mapping && !has_failed(gl) && !waits)
        return false;

    // A lost device reports its mappings as made, and then ends the process if one is read.
    if (to && (slot->mapping != WGPUMapAsyncStatus_Success || mote_webgpu_is_lost(gl)))
        mote_webgpu_note_loss(gl);
    if (to && !has_failed(gl))
        memcpy(to, wgpuBufferGetConstMappedRange(slot->buffer, 0, readback.size), readback.size);

    wgpuBufferDestroy(slot->buffer);
    mote_webgpu_delete_buffer(gl, readback.buffer);
    return true;
}

void *mote_webgpu_find_buffer(const mote_gl *gl, unsigned buffer) {
    bool exists = buffer > 0 && buffer <= (unsigned)webgpu_of(gl)->slots.count;
    return exists ? slot_of(gl, buffer)->buffer : NULL;
}
