// Lays frames out as one picture, for a flipbook.
#include "mote/image_io.h"

#include "base/context.h"
#include "io/image/bleed.h"
#include "io/image/pixels.h"

#define SEEN_ALPHA 4 // of 255: from this much on, a cut edge shows

static bool check_frames(const mote_image *frames, int columns, int rows, mote_error *error) {
    if (columns < 1 || rows < 1)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a sheet of %dx%d has no frames", columns, rows);
    if (!mote_check_image(frames, error))
        return false;
    if (columns > MOTE_IMAGE_MAX_SIDE / frames->width ||
        rows > MOTE_IMAGE_MAX_SIDE / frames->height)
        return FAIL(error, MOTE_ERROR_LIMIT,
                    "%dx%d frames of %dx%d are past the limit of %d pixels a side", columns, rows,
                    frames->width, frames->height, MOTE_IMAGE_MAX_SIDE);

    for (int i = 1; i < columns * rows; i++) {
        if (!mote_check_image(&frames[i], error))
            return false;
        if (frames[i].width != frames->width || frames[i].height != frames->height ||
            frames[i].format != frames->format)
            return FAIL(error, MOTE_ERROR_ARGUMENT,
                        "frame %d of the sheet differs from the first in size or format", i + 1);
    }
    return true;
}

// Whether something reaches the edge of a frame that is not opaque all round.
static bool is_cut_off(const mote_image *frame) {
    int least = 255, most = 0;
    for (int y = 0; y < frame->height; y++) {
        const uint8_t *row = image_row(frame, y);
        int step = y == 0 || y == frame->height - 1 ? 1 : MAX(frame->width - 1, 1);
        for (int x = 0; x < frame->width; x += step) {
            least = MIN(least, row[4 * x + 3]);
            most = MAX(most, row[4 * x + 3]);
        }
    }
    return least < 255 && most >= SEEN_ALPHA;
}

static void warn_of_edges(const mote_context *context, const mote_image *frames, int count) {
    int first = 0;
    while (first < count && !is_cut_off(&frames[first]))
        first++;
    if (first < count)
        mote_warn(context, (source_location){0},
                  "frame %d of the sheet reaches its edge, which will show as a straight cut; move "
                  "the camera back, or lower the `bloom`",
                  first + 1);
}

bool mote_sheet_save(mote_context *context, const mote_image *frames, int columns, int rows,
                     const char *path, mote_error *error) {
    if (!context || !path)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "saving a sheet needs a context and a path");
    if (!check_frames(frames, columns, rows, error))
        return false;

    mote_image sheet = {frames->width * columns, frames->height * rows, frames->format, NULL};
    size_t stride = image_row_size(&sheet), cell_row = image_row_size(frames);
    uint8_t *pixels = mote_allocate(context, sheet.height, stride);
    bool has_room = pixels != NULL;
    sheet.pixels = pixels;

    for (int i = 0; has_room && i < columns * rows; i++) {
        uint8_t *cell =
            pixels + (size_t)(i / columns) * frames->height * stride + i % columns * cell_row;
        for (int y = 0; y < frames->height; y++)
            memcpy(cell + y * stride, image_row(&frames[i], y), cell_row);
        has_room = sheet.format != MOTE_PIXEL_RGBA8 ||
                   mote_bleed_colors(context, cell, frames->width, frames->height, stride);
    }

    bool is_saved = has_room ? mote_image_save(context, &sheet, path, error) : FAIL_MEMORY(error);
    if (is_saved && sheet.format == MOTE_PIXEL_RGBA8)
        warn_of_edges(context, frames, columns * rows);
    mote_release(context, pixels);
    return is_saved;
}
