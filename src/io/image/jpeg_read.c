// Reads a JPEG into a texture, through libjpeg, and turns it upright as its Exif data say.
#include "io/image/texture_read.h"

#include "io/os/escape.h"

#include <libexif/exif-data.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#define EXIF_MARKER (JPEG_APP0 + 1)
#define MAX_SCANS \
    500 // each passes over the whole of a progressive image, and ordinary ones have ten

typedef struct jpeg_input {
    struct jpeg_decompress_struct jpeg; // first
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    texture_reader *reader;
} jpeg_input;

static void on_error(j_common_ptr jpeg) {
    jpeg_input *input = (jpeg_input *)jpeg;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    (void)FAIL_TEXTURE(input->reader, "this JPEG cannot be read: %s",
                       jpeg->err->msg_code == JWRN_JPEG_EOF ? "it is cut off" : message);
    longjmp(input->escape, 1);
}

// After most of its warnings, libjpeg would go on with made-up pixels.
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_NOT_SEQUENTIAL && code != JWRN_ADOBE_XFORM)
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
    jpeg_input *input = (jpeg_input *)jpeg;
    if (input->jpeg.input_scan_number <= MAX_SCANS)
        return;

    (void)FAIL_TEXTURE(input->reader, "this JPEG has more than %d scans", MAX_SCANS);
    longjmp(input->escape, 1);
}

typedef struct orientation {
    bool swaps_axes;
    bool flips_x, flips_y; // after the swap
} orientation;

static orientation find_orientation(const struct jpeg_decompress_struct *jpeg) {
    static const orientation by_number[] = {
        [2] = {false, true, false}, {false, true, true}, {false, false, true}, {true, false, false},
        {true, true, false},        {true, true, true},  {true, false, true}};
    int number = 0;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker && !number;
         marker = marker->next) {
        ExifData *exif = exif_data_new_from_data(marker->data, marker->data_length);
        const ExifEntry *entry =
            exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
        if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
            number = exif_get_short(entry->data, exif_data_get_byte_order(exif));
        exif_data_unref(exif);
    }
    return by_number[number < COUNT_OF(by_number) ? number : 0];
}

// Adobe's programs, which write nearly all CMYK, store each ink inverted.
static void store_row(const struct jpeg_decompress_struct *jpeg, orientation turn, int row,
                      const JSAMPLE *samples, const texels *grid) {
    int components = jpeg->output_components;
    for (int column = 0; column < (int)jpeg->output_width; column++, samples += components) {
        int x = turn.swaps_axes ? row : column;
        int y = turn.swaps_axes ? column : row;
        int texel = (turn.flips_y ? y : grid->size[1] - 1 - y) * grid->size[0] +
                    (turn.flips_x ? grid->size[0] - 1 - x : x);

        for (int k = 0; k < MIN(components, 3); k++)
            grid->channels[k][texel] =
                (float)samples[k] / 255 * (components == 4 ? (float)samples[3] / 255 : 1);
    }
}

static bool read_image(void *job) {
    jpeg_input *input = job;
    struct jpeg_decompress_struct *jpeg = &input->jpeg;
    texture_reader *reader = input->reader;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &input->progress;
    jpeg_mem_src(jpeg, (const unsigned char *)reader->file.bytes, (unsigned long)reader->file.size);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);

    orientation turn = find_orientation(jpeg);
    double size[3] = {1, 1, 1};
    size[turn.swaps_axes] = jpeg->image_width;
    size[!turn.swaps_axes] = jpeg->image_height;
    if (!mote_set_texture_size(reader, size))
        return false;

    // With Huffman's codes, a block of 64 pixels takes at least a bit.
    if (!jpeg->arith_code && (size_t)texel_count(reader->grid) / (8 * DCTSIZE2) > reader->file.size)
        return FAIL_TEXTURE(reader, "this JPEG is cut off: it is too short for its size");

    jpeg_start_decompress(jpeg);
    JSAMPROW samples =
        NEW_ARRAY(reader->scratch, JSAMPLE, jpeg->output_width * jpeg->output_components);
    if (!samples || !mote_add_image_channels(reader, jpeg->output_components >= 3, false))
        return false;

    for (int row = 0; row < (int)jpeg->output_height; row++) {
        jpeg_read_scanlines(jpeg, &samples, 1);
        store_row(jpeg, turn, row, samples, reader->grid);
    }
    return true;
}

bool mote_read_jpeg(texture_reader *reader) {
    jpeg_input input = {.progress.progress_monitor = on_progress, .reader = reader};
    input.jpeg.err = jpeg_std_error(&input.errors);
    input.errors.error_exit = on_error;
    input.errors.emit_message = on_message;

    reader->grid->is_lossy = true;
    bool is_read = mote_run_escapable(input.escape, read_image, &input);
    jpeg_destroy_decompress(&input.jpeg);
    return is_read;
}
