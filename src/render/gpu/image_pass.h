// Makes a fragment shader of an image pass (see render/image_pass.h), for draw_screen.
#pragma once

#include "device/drawing.h"
#include "render/image_pass.h"

// A failure is noted in the pool.
MOTE_PRIVATE_API gpu_shader *mote_gpu_image_pass(gpu_pool *pool, const image_pass_desc *desc);
