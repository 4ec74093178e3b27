// Writes an image as a PNG, through libpng.
#include "io/image/png_write.h"

#include "io/image/pixels.h"
#include "io/image/png_memory.h"

#define COMPRESSION_LEVEL 1 // the fastest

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

// libpng warns only of a caller's mistakes here, so its warnings are errors too.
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

static void write_image(png_structp png, output *file, const mote_image *image) {
    png_set_write_fn(png, file, write_bytes, flush_nothing);

    png_infop info = png_create_info_struct(png);
    png_set_IHDR(png, info, image->width, image->height, layouts[image->format].depth,
                 layouts[image->format].color_type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
                 PNG_FILTER_TYPE_BASE);
    if (layouts[image->format].is_srgb)
        png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);

    bool is_little_endian = *(const uint8_t *)&(uint16_t){1};
    if (is_little_endian)
        png_set_swap(png);

    // 16-bit gray is mostly smooth, and gains from a filter. Sparks would cost twice as much.
    png_set_filter(png, PNG_FILTER_TYPE_BASE,
                   image->format == MOTE_PIXEL_GRAY16 ? PNG_FILTER_SUB : PNG_FILTER_NONE);
    png_set_compression_level(png, COMPRESSION_LEVEL);

    for (int y = 0; y < image->height; y++)
        png_write_row(png, image_row(image, y));
    png_write_end(png, NULL);
}

static bool try_to_write(arena *memory, output *file, const mote_image *image) {
    png_structp png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, file, on_error, on_error,
                                                memory, allocate_for_libpng, release_for_libpng);
    if (!png)
        return false;
    if (setjmp(png_jmpbuf(png)))
        return false;

    write_image(png, file, image);
    return true;
}

bool mote_write_png(output *file, const mote_image *image, mote_error *error) {
    arena memory = {.context = file->context, .error = error};
    bool is_written = try_to_write(&memory, file, image);
    mote_arena_release(&memory);
    return is_written;
}
