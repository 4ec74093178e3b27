// Writes an image as a PNG.
#pragma once

#include "io/os/output.h"
#include "mote/image.h"

// `image` has been checked, and has an integer format.
bool mote_write_png(output *file, const mote_image *image, mote_error *error);
