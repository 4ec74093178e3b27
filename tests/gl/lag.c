// Makes the shared device's read-backs arrive some frames late, as a real GPU's do.
#include "lag.h"

#include "device/api.h"
#include "gpu.h"

static const gpu_api *real;
static gpu_api lagging;
static int lag, frame;

// The read-backs that are under way.
static struct {
    unsigned buffer;
    int due;
} requests[256];

static int find_request(unsigned buffer) {
    int index = 0;
    while (requests[index].buffer != buffer)
        require(++index < COUNT_OF(requests));
    return index;
}

static gpu_readback request(mote_gl *gl, mote_gl_range from) {
    gpu_readback readback = real->request(gl, from);
    int index = find_request(0);
    requests[index].buffer = readback.buffer;
    requests[index].due = frame + lag;
    return readback;
}

static bool collect(mote_gl *gl, gpu_readback readback, void *to, bool waits) {
    int index = find_request(readback.buffer);
    if (!waits && frame < requests[index].due)
        return false;

    requests[index].buffer = 0;
    return real->collect(gl, readback, to, true);
}

void lag_begin(int frames) {
    lag = frames;
    real = gpu->api;
    lagging = *real;
    lagging.request = request;
    lagging.collect = collect;
    gpu->api = &lagging;
}

void lag_next_frame(void) {
    frame++;
}

void lag_end(void) {
    gpu->api = real;
    for (int i = 0; i < COUNT_OF(requests); i++)
        assert_int_equal(requests[i].buffer, 0);
}
