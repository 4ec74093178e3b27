// Saves a picture as PNG or EXR, or a gray one as a grid of numbers.
#include "mote/image_io.h"

#include "io/image/pixels.h"
#include "io/image/png_write.h"
#include "io/os/path.h"
#include "io/text/decimal.h"

static char *put_gray(char *to, const void *row, mote_pixel_format format, int x) {
    if (format == MOTE_PIXEL_GRAY_FLOAT)
        return mote_put_float(to, ((const float *)row)[x]);
    if (format == MOTE_PIXEL_GRAY16)
        return mote_put_unsigned(to, ((const uint16_t *)row)[x]);
    return mote_put_unsigned(to, ((const uint8_t *)row)[x]);
}

static size_t encode_grid_row(void *job, int y, int worker, char *start) {
    (void)worker;
    const mote_image *image = job;
    const void *row = image_row(image, y);

    char *to = start;
    for (int x = 0; x < image->width; x++) {
        to = put_gray(to, row, image->format, x);
        *to++ = x + 1 < image->width ? ',' : '\n';
    }
    return to - start;
}

static void write_grid(output *file, mote_image image) {
    mote_output_chunks(file, image.height, image.width * DECIMAL_BUFFER_SIZE, encode_grid_row,
                       &image);
}

static bool check_format(const char *path, mote_pixel_format format, mote_error *error) {
    const char *fault = NULL;
    if (mote_path_has_extension(path, ".png")) {
        if (has_floats(format))
            fault = "PNG cannot hold floats; use .exr or .csv";
    } else if (mote_path_has_extension(path, ".exr")) {
        if (!has_floats(format))
            fault = "EXR holds floats; use .png";
    } else if (mote_path_has_extension(path, ".csv")) {
        if (format == MOTE_PIXEL_RGB8 || format == MOTE_PIXEL_RGBA8 ||
            format == MOTE_PIXEL_RGBA_FLOAT)
            fault = "only a gray image can be saved as CSV; use .png or .exr";
    } else {
        fault = "an image's name must end in .png, .exr or .csv";
    }
    return !fault || FAIL(error, MOTE_ERROR_ARGUMENT, "cannot write \"%s\": %s", path, fault);
}

bool mote_image_save(mote_context *context, const mote_image *image, const char *path,
                     mote_error *error) {
    if (!context || !path)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "saving an image needs a context and a path");

    if (!mote_check_image(image, error) || !check_format(path, image->format, error))
        return false;
    if (mote_path_has_extension(path, ".exr"))
        return mote_passes_save(context, &(mote_passes){.color = *image}, MOTE_TOOL_NONE, path,
                                error);

    output file;
    if (!mote_output_open(&file, context, path, error))
        return false;

    if (mote_path_has_extension(path, ".csv")) {
        write_grid(&file, *image);
    } else if (!mote_write_png(&file, image, error)) {
        mote_output_abandon(&file);
        return false;
    }
    return mote_output_commit(&file, error);
}
