// What a graphics API must do for drawing.h. gl/ and webgpu/ each fill in this table, and api.h's
// rules hold for it.
#pragma once

#include "device/api.h"
#include "device/drawing.h"
#include "device/shader_text.h"

struct gpu_shader {
    gpu_shader_desc desc;
    sampler_list samplers;
    gpu_stream *command; // for indirect draws
    void *state;         // the API's own
};

typedef struct gpu_drawing_api {
    const char *stages; // the GLSL that each stage starts with

    // Called just inside a scope. NULL where a host shares no state with mote.
    void (*begin)(mote_gl *gl);
    void (*end)(mote_gl *gl);
    gpu_draw_limits (*limits)(const mote_gl *gl);
    bool (*blends_floats)(mote_gl *gl); // of 32 bits; NULL if it always does

    // False if there was no memory for it. Either way it must be deleted.
    bool (*create_texture)(mote_gl *gl, gpu_texture *texture);
    void (*delete_texture)(mote_gl *gl, const gpu_texture *texture);
    void (*upload_texels)(mote_gl *gl, const gpu_texture *to, gpu_texels from);
    void (*copy_to_texture)(mote_gl *gl, const gpu_texture *to, int first_row, mote_gl_range from);
    void (*copy_from_texture)(mote_gl *gl, mote_gl_range to, const gpu_texture *from);

    // As mote_gpu_borrow.
    bool (*borrow)(mote_gl *gl, const mote_gl_target *host, gpu_texture *color, gpu_texture *depths,
                   mote_error *error);

    // Sets `shader->state`, in `memory`. After a failure, `log` has the driver's message, and a
    // state that is not NULL must still be deleted.
    bool (*compile)(mote_gl *gl, gpu_shader *shader, const char *text, arena *memory,
                    mote_error *log);
    void (*delete_shader)(const gpu_shader *shader);

    // If `command` has a buffer, the counts are there: vertices, instances, and then zeros.
    void (*draw)(mote_gl *gl, const gpu_draw *draw, mote_gl_range command);
} gpu_drawing_api;

// Of one character of a layout.
static inline int attribute_words(char kind) {
    return kind == 'i' ? 1 : kind - '0';
}

static inline size_t layout_stride(const char *layout) {
    size_t words = 0;
    for (; *layout; layout++)
        words += attribute_words(*layout);
    return 4 * words;
}
