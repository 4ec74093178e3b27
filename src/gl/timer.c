// Times work on the device. Stamps, unlike GL_TIME_ELAPSED, can lie inside a query of the host's.
#include "gl/device.h"

#include <epoxy/gl.h>

gpu_timer mote_gpu_start_timer(void) {
    gpu_timer timer;
    glGenQueries(COUNT_OF(timer.stamps), timer.stamps);
    glQueryCounter(timer.stamps[0], GL_TIMESTAMP);
    return timer;
}

double mote_gpu_stop_timer(gpu_timer timer) {
    GLuint64 nanoseconds[2] = {0};
    glQueryCounter(timer.stamps[1], GL_TIMESTAMP);
    for (int i = 0; i < COUNT_OF(timer.stamps); i++)
        glGetQueryObjectui64v(timer.stamps[i], GL_QUERY_RESULT, &nanoseconds[i]);

    glDeleteQueries(COUNT_OF(timer.stamps), timer.stamps);
    return 1e-9 * (double)(nanoseconds[1] - nanoseconds[0]);
}
