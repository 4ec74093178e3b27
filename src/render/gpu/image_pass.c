// Makes a fragment shader of an image pass.
#include "render/gpu/image_pass.h"

gpu_shader *mote_gpu_image_pass(gpu_pool *pool, const image_pass_desc *desc) {
    string_builder text = {.memory = pool->memory};
    mote_string_print(&text, "#ifdef FRAGMENT\n");
    write_pass_text(&text, desc);
    mote_string_print(&text, "#endif");
    pool->failed |= text.failed;
    return mote_gpu_shader(pool, &(gpu_shader_desc){"shade_pixels.glsl", desc->argument_size,
                                                    .definitions = text.bytes});
}
