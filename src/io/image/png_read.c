// Reads a PNG of any colour type and depth into a texture, through libpng.
#include "io/image/texture_read.h"

#include "io/image/png_memory.h"
#include "io/os/escape.h"

#define SIGNATURE_SIZE 8
#define MAX_COMPRESSION_RATIO 1032 // deflate spends at least two bits on 258 bytes

typedef struct png_input {
    png_structp png;
    texture_reader *reader;
    size_t offset;
} png_input;

static void on_error(png_structp png, const char *message) {
    texture_reader *reader = png_get_error_ptr(png);
    (void)FAIL_TEXTURE(reader, "this PNG is damaged: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    const texture_reader *reader = png_get_error_ptr(png);
    mote_warn(reader->memory->context, (source_location){&reader->text_source, 0},
              "this PNG has a fault: %s", message);
}

static void read_bytes(png_structp png, png_bytep to, size_t size) {
    png_input *input = png_get_io_ptr(png);
    if (size > input->reader->file.size - input->offset)
        png_error(png, "it is cut off");

    memcpy(to, input->reader->file.bytes + input->offset, size);
    input->offset += size;
}

static bool allocate_channels(texture_reader *reader, png_structp png, png_infop info) {
    double size[] = {png_get_image_width(png, info), png_get_image_height(png, info), 1};
    if (!mote_set_texture_size(reader, size))
        return false;

    uint64_t pixel_bytes = (uint64_t)png_get_rowbytes(png, info) * reader->grid->size[1];
    if (pixel_bytes / MAX_COMPRESSION_RATIO > reader->file.size)
        return FAIL_TEXTURE(reader, "this PNG is cut off: it is too short for its size");

    int type = png_get_color_type(png, info);
    bool has_alpha = (type & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
    return mote_add_image_channels(reader, type & PNG_COLOR_MASK_COLOR, has_alpha);
}

// A row of 16-bit RGBA. A sample that libpng has widened stands for the same fraction as before.
static void store_rgba_row(const texels *grid, int first_texel, const png_byte *row) {
    for (int i = 0; i < 4 && grid->channels[i]; i++) {
        const png_byte *sample = row + 2 * i;
        for (int x = 0; x < grid->size[0]; x++, sample += 8)
            grid->channels[i][first_texel + x] = (float)png_get_uint_16(sample) / 65535;
    }
}

// libpng can apply the palette itself, but then turns an index past its end into black, silently.
static void store_indexed_row(const texels *grid, int first_texel, const png_byte *row,
                              png_structp png, png_infop info) {
    png_colorp colors = NULL;
    png_bytep alphas = NULL;
    int color_count = 0;
    int alpha_count = 0;
    png_get_PLTE(png, info, &colors, &color_count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);

    for (int x = 0; x < grid->size[0]; x++) {
        if (row[x] >= color_count)
            png_error(png, "a pixel's colour is not in its palette");

        png_color color = colors[row[x]];
        png_byte alpha = row[x] < alpha_count ? alphas[row[x]] : 255;
        const png_byte rgba[] = {color.red, color.green, color.blue, alpha};
        for (int i = 0; i < 4 && grid->channels[i]; i++)
            grid->channels[i][first_texel + x] = (float)rgba[i] / 255;
    }
}

static bool read_pixels(texture_reader *reader, png_structp png, png_infop info) {
    bool is_indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    if (is_indexed) {
        png_set_packing(png);
    } else {
        png_set_expand_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    }
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    // Each pass of an interlaced image adds to every row. Other images need one row at a time.
    const texels *grid = reader->grid;
    int kept_rows = passes > 1 ? grid->size[1] : 1;
    size_t row_size = png_get_rowbytes(png, info);
    png_bytep rows = mote_arena_allocate(reader->scratch, kept_rows, row_size);
    if (!rows)
        return false;

    for (int pass = 1; pass <= passes; pass++) {
        for (int y = 0; y < grid->size[1]; y++) {
            png_bytep row = rows + y % kept_rows * row_size;
            png_read_row(png, row, NULL);

            int first_texel = (grid->size[1] - 1 - y) * grid->size[0];
            if (pass == passes && is_indexed)
                store_indexed_row(grid, first_texel, row, png, info);
            else if (pass == passes)
                store_rgba_row(grid, first_texel, row);
        }
    }
    png_read_end(png, NULL);
    return true;
}

static bool read_image(void *job) {
    png_input *input = job;
    png_structp png = input->png;
    png_set_read_fn(png, input, read_bytes);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);

    // Text, colour profiles and other metadata are skipped unread, and mote's own limits apply.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(png, 0);

    png_infop info = png_create_info_struct(png);
    png_read_info(png, info);
    return allocate_channels(input->reader, png, info) && read_pixels(input->reader, png, info);
}

bool mote_read_png(texture_reader *reader) {
    const file_contents *file = &reader->file;
    if (file->size < SIGNATURE_SIZE || png_sig_cmp((png_bytep)file->bytes, 0, SIGNATURE_SIZE) != 0)
        return FAIL_TEXTURE(reader, "this is not a PNG image");

    png_structp png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, reader, on_error, on_warning,
                                 reader->scratch, allocate_for_libpng, release_for_libpng);
    if (!png)
        return FAIL_MEMORY(reader->error);
    return mote_run_escapable(png_jmpbuf(png), read_image, &(png_input){png, reader, 0});
}
