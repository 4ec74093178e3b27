// Reads a Radiance HDR image into a texture, through stb_image.
#include "io/image/texture_read.h"

#include <stb_image.h>

// A run of 127 samples takes two bytes, and a pixel has four samples.
#define MAX_PIXELS_IN_BYTE 16

typedef struct hdr_input {
    const file_contents *file;
    size_t offset;
    bool is_cut_off;
} hdr_input;

// stb_image takes the end of a file for zeros, so this notes that it asked for more. It then gets
// line ends, which bring a header or a run to an end.
static int read_bytes(void *user, char *to, int size) {
    hdr_input *input = user;
    size_t taken = MIN((size_t)size, input->file->size - input->offset);
    memcpy(to, input->file->bytes + input->offset, taken);
    input->offset += taken;

    // It fills its buffer with one call, and gets the rest of a lone pixel with another.
    bool has_run_out = taken == 0 || (size <= 4 && taken < (size_t)size);
    input->is_cut_off |= has_run_out;
    if (has_run_out)
        memset(to, '\n', (size_t)size);
    return has_run_out ? size : (int)taken;
}

static void skip_bytes(void *user, int count) {
    hdr_input *input = user;
    input->offset = MIN(input->offset + count, input->file->size);
}

static int is_at_end(void *user) {
    return ((const hdr_input *)user)->is_cut_off;
}

static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};

static bool store_pixels(texture_reader *reader, const float *pixels) {
    texels *grid = reader->grid;
    if (!mote_add_image_channels(reader, true, false))
        return false;

    for (int y = grid->size[1] - 1; y >= 0; y--)
        for (int i = 0; i < 3 * grid->size[0]; i++)
            grid->channels[i % 3][y * grid->size[0] + i / 3] = *pixels++;
    grid->is_linear = true;
    return true;
}

// The first check keeps a file from stb_image's other decoders.
bool mote_read_hdr(texture_reader *reader) {
    const stbi_uc *bytes = (const stbi_uc *)reader->file.bytes;
    int size = (int)reader->file.size;
    int width;
    int height;
    if (!stbi_is_hdr_from_memory(bytes, size) ||
        !stbi_info_from_memory(bytes, size, &width, &height, NULL))
        return FAIL_TEXTURE(reader,
                            "this is not a Radiance HDR image in RGB, with its top row first");
    if (!mote_set_texture_size(reader, (double[]){width, height, 1}))
        return false;

    hdr_input input = {&reader->file, 0, texel_count(reader->grid) / MAX_PIXELS_IN_BYTE > size};
    float *pixels = input.is_cut_off
                        ? NULL
                        : stbi_loadf_from_callbacks(&callbacks, &input, &width, &height, NULL, 3);
    bool is_read = pixels && !input.is_cut_off
                       ? store_pixels(reader, pixels)
                       : FAIL_TEXTURE(reader, "this HDR image is %s",
                                      input.is_cut_off ? "cut off" : "damaged");
    stbi_image_free(pixels);
    return is_read;
}
