// Reads an OpenEXR image into a texture.
#include "io/image/texture_read.h"

#include "io/image/openexr.h"

#include <math.h>

#define LARGEST_HALF 65504

static float *const *begin(void *user, double width, double height, bool has_color,
                           bool has_alpha) {
    texture_reader *reader = user;
    bool has_room = mote_set_texture_size(reader, (double[]){width, height, 1}) &&
                    mote_add_image_channels(reader, has_color, has_alpha);
    return has_room ? reader->grid->channels : NULL;
}

// The sun of a panorama often overflows half floats, and a renderer may leave a NaN.
static void make_finite(const texture_reader *reader) {
    int mended = 0;
    for (int k = 0; k < 4 && reader->grid->channels[k]; k++) {
        float *values = reader->grid->channels[k];
        for (int i = 0; i < texel_count(reader->grid); i++) {
            mended += !isfinite(values[i]);
            if (!isfinite(values[i]))
                values[i] = isnan(values[i]) ? 0 : copysignf(LARGEST_HALF, values[i]);
        }
    }

    if (mended > 0)
        mote_warn(reader->memory->context, (source_location){&reader->text_source, 0},
                  "%d values are not finite: infinity becomes %d, and NaN 0", mended, LARGEST_HALF);
}

bool mote_read_exr(texture_reader *reader) {
    exr_image image = {.begin = begin, .user = reader};
    if (!mote_decode_exr(reader->file.bytes, reader->file.size, &image))
        return image.fault[0] && FAIL_TEXTURE(reader, "this EXR cannot be read: %s", image.fault);

    make_finite(reader);
    reader->grid->is_linear = true;
    return true;
}
