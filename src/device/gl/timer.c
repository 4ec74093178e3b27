// Times work on the device. Timestamps, unlike GL_TIME_ELAPSED, can lie inside a query of the
// host's.
#include "device/gl/opengl.h"

gpu_timestamp mote_opengl_timestamp(mote_gl *gl) {
    (void)gl;
    GLuint query;
    glGenQueries(1, &query);
    glQueryCounter(query, GL_TIMESTAMP);
    return query;
}

bool mote_opengl_timestamp_is_ready(gpu_timestamp stamp) {
    GLint is_available = GL_FALSE;
    glGetQueryObjectiv((GLuint)stamp, GL_QUERY_RESULT_AVAILABLE, &is_available);
    return is_available;
}

uint64_t mote_opengl_read_timestamp(gpu_timestamp stamp) {
    GLuint query = (GLuint)stamp;
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &nanoseconds);
    glDeleteQueries(1, &query);
    return nanoseconds;
}
