// Writes an image as a PNG, through libpng and libdeflate.
#include "io/image/png_write.h"

#include "io/image/pixels.h"
#include "io/png_memory.h"

#include <libdeflate.h>

#define COMPRESSION_LEVEL 1 // the fastest
#define MAX_BUFFERED_SIZE (256 * MEBIBYTE)

static const struct {
    int depth;
    int color_type;
    bool is_srgb; // gray images are mostly data, which no reader should adjust
} layouts[] = {
    [MOTE_PIXEL_RGB8] = {8, PNG_COLOR_TYPE_RGB, true},
    [MOTE_PIXEL_RGBA8] = {8, PNG_COLOR_TYPE_RGBA, true},
    [MOTE_PIXEL_GRAY8] = {8, PNG_COLOR_TYPE_GRAY, false},
    [MOTE_PIXEL_GRAY16] = {16, PNG_COLOR_TYPE_GRAY, false},
};

// libpng warns only of a caller's mistakes here, so its warnings come to this too.
static void on_error(png_structp png, const char *message) {
    const output *file = png_get_error_ptr(png);
    const arena *memory = png_get_mem_ptr(png);
    (void)FAIL(memory->error, MOTE_ERROR_SYSTEM, "cannot write \"%s\": %s", file->path, message);
    png_longjmp(png, 1);
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
    mote_output_write(png_get_io_ptr(png), bytes, size);
}

// An output has no buffer, and libpng's default would take it for a FILE.
static void flush_nothing(png_structp png) {
    (void)png;
}

// libpng filters and compresses a row at a time, with zlib.
static void stream_pixels(png_structp png, const mote_image *image) {
    bool is_little_endian = *(const uint8_t *)&(uint16_t){1};
    if (is_little_endian)
        png_set_swap(png);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);

    for (int y = 0; y < image->height; y++)
        png_write_row(png, image_row(image, y));
    png_write_end(png, NULL);
}

// libdeflate is twice as fast as zlib, but needs all rows at once. They are left unfiltered, since
// a filter would double the cost of each spark.
static bool write_buffered_pixels(png_structp png, const mote_image *image) {
    const arena *memory = png_get_mem_ptr(png);
    size_t line_size = 1 + image_row_size(image);
    size_t size = line_size * image->height;
    size_t room = libdeflate_zlib_compress_bound(NULL, size);

    png_bytep lines = mote_allocate(memory->context, size + room, 1);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    bool has_memory = lines && compressor;
    if (has_memory) {
        for (int y = 0; y < image->height; y++) {
            lines[y * line_size] = PNG_FILTER_VALUE_NONE;
            memcpy(lines + y * line_size + 1, image_row(image, y), line_size - 1);
        }
        size_t packed_size = libdeflate_zlib_compress(compressor, lines, size, lines + size, room);
        png_write_chunk(png, (png_const_bytep) "IDAT", lines + size, packed_size);
        png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    }

    libdeflate_free_compressor(compressor);
    mote_release(memory->context, lines);
    return has_memory || FAIL_MEMORY(memory->error);
}

static bool write_image(png_structp png, output *file, const mote_image *image) {
    png_set_write_fn(png, file, write_bytes, flush_nothing);

    png_infop info = png_create_info_struct(png);
    png_set_IHDR(png, info, image->width, image->height, layouts[image->format].depth,
                 layouts[image->format].color_type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
                 PNG_FILTER_TYPE_BASE);
    if (layouts[image->format].is_srgb)
        png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);

    // 16-bit gray is mostly smooth, and gains from a filter.
    bool fits_buffer = (uint64_t)image_row_size(image) * image->height <= MAX_BUFFERED_SIZE;
    if (fits_buffer && image->format != MOTE_PIXEL_GRAY16)
        return write_buffered_pixels(png, image);

    stream_pixels(png, image);
    return true;
}

static bool try_to_write(arena *memory, output *file, const mote_image *image) {
    png_structp png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, file, on_error, on_error,
                                                memory, allocate_for_libpng, release_for_libpng);
    if (!png)
        return false;
    if (setjmp(png_jmpbuf(png)))
        return false;
    return write_image(png, file, image);
}

bool mote_write_png(output *file, const mote_image *image, mote_error *error) {
    arena memory = {.context = file->context, .error = error};
    bool is_written = try_to_write(&memory, file, image);
    mote_arena_release(&memory);
    return is_written;
}
