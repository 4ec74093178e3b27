// Times work on the device. Timestamps, unlike GL_TIME_ELAPSED, can lie inside a query of the
// host's.
#include "device/device.h"

#include <epoxy/gl.h>

gpu_timestamp mote_gpu_timestamp(void) {
    gpu_timestamp stamp;
    glGenQueries(1, &stamp);
    glQueryCounter(stamp, GL_TIMESTAMP);
    return stamp;
}

bool mote_gpu_timestamp_is_ready(gpu_timestamp stamp) {
    GLint is_available = GL_FALSE;
    glGetQueryObjectiv(stamp, GL_QUERY_RESULT_AVAILABLE, &is_available);
    return is_available;
}

uint64_t mote_gpu_read_timestamp(gpu_timestamp stamp) {
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(stamp, GL_QUERY_RESULT, &nanoseconds);
    glDeleteQueries(1, &stamp);
    return nanoseconds;
}

double mote_gpu_seconds_since(gpu_timestamp start) {
    uint64_t end = mote_gpu_read_timestamp(mote_gpu_timestamp());
    return 1e-9 * (double)(end - mote_gpu_read_timestamp(start));
}
