// Times work on the device. Stamps, unlike GL_TIME_ELAPSED, can lie inside a query of the host's.
#include "device/device.h"

#include <epoxy/gl.h>

gpu_stamp mote_gpu_stamp(void) {
    gpu_stamp stamp;
    glGenQueries(1, &stamp);
    glQueryCounter(stamp, GL_TIMESTAMP);
    return stamp;
}

bool mote_gpu_has_passed(gpu_stamp stamp) {
    GLint is_there = GL_FALSE;
    glGetQueryObjectiv(stamp, GL_QUERY_RESULT_AVAILABLE, &is_there);
    return is_there;
}

uint64_t mote_gpu_read_stamp(gpu_stamp stamp) {
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(stamp, GL_QUERY_RESULT, &nanoseconds);
    glDeleteQueries(1, &stamp);
    return nanoseconds;
}

double mote_gpu_seconds_since(gpu_stamp start) {
    uint64_t end = mote_gpu_read_stamp(mote_gpu_stamp());
    return 1e-9 * (double)(end - mote_gpu_read_stamp(start));
}
