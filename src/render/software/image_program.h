// A compiled image pass: what image_compile.c makes and image_pass.c runs.
#pragma once

#include "backend/vm/vm.h"
#include "render/software/image_pass.h"

#define PASS_SPAN 256 // pixels of a row that run together
#define PASS_MAX_TAPS 256
#define PASS_MAX_ARGUMENTS 256 // words

// The target is the last image, for blending.
#define TARGET_IMAGE PASS_MAX_IMAGES

// The program's uniform inputs. Its tables are each image's four channels.
typedef struct pass_inputs {
    int32_t first_pixel[2]; // of the span
    struct image_layout {
        int32_t last_pixel[2];
        int32_t strides[2];
    } images[PASS_MAX_IMAGES + 1];
    uint32_t arguments[PASS_MAX_ARGUMENTS];
} pass_inputs;

// A fetch whose offset from the pixel is the same all over the image. The program's first four
// columns are its result, and then each tap has four.
typedef struct pass_tap {
    int image;
    ir_value at[2];
    bool is_loaded[4];
} pass_tap;

struct image_pass {
    const mote_context *context;
    const vm_program *program;
    size_t argument_size;
    LIST(pass_tap) taps;
    const ir_instruction *code; // that the taps' coordinates refer to
    int load_count;
};

// What each worker has, after the interpreter's scratch.
typedef struct span_scratch {
    pass_inputs inputs;
    void *columns[4 + 4 * PASS_MAX_TAPS];
    _Alignas(MEMORY_ALIGNMENT) float spans[][PASS_SPAN]; // the result, and then room for each load
} span_scratch;

static inline size_t span_scratch_start(const image_pass *self) {
    return ROUND_UP(mote_vm_scratch_size(self->program), MEMORY_ALIGNMENT);
}
