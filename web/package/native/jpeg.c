// Reads a JPEG through the browser's own decoder, which spares the download one of 50 KB.
#include "host.h"
#include "io/image/texture_read.h"

bool mote_read_jpeg(texture_reader *reader) {
    host_picture picture = {0};
    host_decode_picture(reader->file.bytes, reader->file.size, &picture);
    if (!picture.pixels)
        return FAIL_TEXTURE(reader, "this JPEG cannot be read: %s", picture.fault);

    texels *grid = reader->grid;
    grid->is_lossy = true;
    if (!mote_set_texture_size(reader, (double[]){picture.width, picture.height, 1}) ||
        !mote_add_image_channels(reader, true, false))
        return false;

    const uint8_t *pixel = picture.pixels;
    for (int y = picture.height - 1; y >= 0; y--)
        for (int x = 0; x < picture.width; x++, pixel += 4)
            for (int k = 0; k < 3; k++)
                grid->channels[k][y * picture.width + x] = (float)pixel[k] / 255;
    return true;
}
