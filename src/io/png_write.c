// Encodes PNG files.
//
// Stripes of rows are deflated apart, on all workers. Each ends on a whole byte, so that together
// they are one zlib stream, which is the same for any number of threads. libpng would use one
// thread, and needs setjmp.
#include "io/png_write.h"

#include "base/context.h"
#include "io/pixels.h"
#include "io/png_format.h"

#define FLUSH_SIZE 16 // more than the empty block that ends a stripe

// PNG's filters that need no other row. The second takes the pixel on the left from each.
enum {
    FILTER_NONE,
    FILTER_SUB
};

static const struct {
    uint8_t depth;
    uint8_t color_type;
    bool is_srgb; // gray images are mostly data, which no reader should adjust
} layouts[] = {
    [MOTE_PIXEL_RGB8] = {8, 2, true},
    [MOTE_PIXEL_RGBA8] = {8, 6, true},
    [MOTE_PIXEL_GRAY8] = {8, 0, false},
    [MOTE_PIXEL_GRAY16] = {16, 0, false},
};

typedef struct packer {
    z_stream stream;
    uint8_t *filtered; // one stripe
} packer;

typedef struct stripes {
    const mote_image *image;
    size_t line_size; // a row and the byte that names its filter
    int rows;         // in each but the last
    int count;
    size_t room;      // for one, deflated
    packer *packers;  // one for each worker
    uLong *checksums; // the Adler-32 of each
} stripes;

static void put_big_endian(uint8_t *to, uLong value) {
    for (int i = 0; i < 4; i++)
        to[i] = (uint8_t)(value >> (24 - 8 * i));
}

// Frames the data that lie after the chunk's head, and returns the size of the whole.
static size_t frame_chunk(uint8_t *chunk, const char *type, size_t size) {
    put_big_endian(chunk, size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_HEAD_SIZE + size, crc32(0, chunk + 4, (uInt)size + 4));
    return CHUNK_FRAME_SIZE + size;
}

static void write_small_chunk(output *file, const char *type, const void *data, size_t size) {
    uint8_t chunk[CHUNK_FRAME_SIZE + 16];
    memcpy(chunk + CHUNK_HEAD_SIZE, data, size);
    mote_output_write(file, chunk, frame_chunk(chunk, type, size));
}

// Filtering doubles each spark's cost, so it is kept for 16-bit gray, which is mostly smooth.
static void filter_row(const mote_image *image, int y, uint8_t *to) {
    if (image->format != MOTE_PIXEL_GRAY16) {
        *to++ = FILTER_NONE;
        memcpy(to, image_row(image, y), image_row_size(image));
        return;
    }

    const uint16_t *words = image_row(image, y);
    *to++ = FILTER_SUB;
    for (int x = 0; x < image->width; x++) {
        int left = x > 0 ? words[x - 1] : 0;
        *to++ = (uint8_t)((words[x] >> 8) - (left >> 8));
        *to++ = (uint8_t)(words[x] - left);
    }
}

static int rows_of_stripe(const stripes *all, int stripe) {
    return MIN(all->rows, all->image->height - stripe * all->rows);
}

static size_t encode_stripe(void *job, int stripe, int worker, char *to) {
    stripes *all = job;
    packer *own = &all->packers[worker];
    int rows = rows_of_stripe(all, stripe);
    for (int row = 0; row < rows; row++)
        filter_row(all->image, stripe * all->rows + row, own->filtered + row * all->line_size);

    uInt size = (uInt)(rows * all->line_size);
    all->checksums[stripe] = adler32(1, own->filtered, size);

    // With its memory taken and room for the worst case, deflate cannot fail.
    uint8_t *chunk = (uint8_t *)to;
    deflateReset(&own->stream);
    own->stream.next_in = own->filtered;
    own->stream.avail_in = size;
    own->stream.next_out = chunk + CHUNK_HEAD_SIZE;
    own->stream.avail_out = (uInt)all->room;
    deflate(&own->stream, stripe == all->count - 1 ? Z_FINISH : Z_SYNC_FLUSH);
    return frame_chunk(chunk, "IDAT", all->room - own->stream.avail_out);
}

static bool prepare_stripes(arena *memory, const mote_image *image, stripes *all) {
    int workers = memory->context->desc.threads;
    *all = (stripes){.image = image, .line_size = 1 + image_row_size(image)};
    all->rows = MIN(rows_in_piece(all->line_size), image->height);
    all->count = DIVIDE_UP(image->height, all->rows);
    all->packers = NEW_ARRAY(memory, packer, workers);
    all->checksums = NEW_ARRAY(memory, uLong, all->count);
    if (!all->packers || !all->checksums)
        return false;

    for (packer *own = all->packers; own < all->packers + workers; own++) {
        own->stream = zlib_stream_in(memory);
        own->filtered = mote_arena_allocate(memory, all->rows, all->line_size);
        if (!own->filtered || deflateInit2(&own->stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8,
                                           Z_DEFAULT_STRATEGY) != Z_OK)
            return false;
    }

    all->room = deflateBound(&all->packers->stream, all->rows * all->line_size) + FLUSH_SIZE;
    return true;
}

static void write_header(output *file, const mote_image *image) {
    uint8_t header[HEADER_SIZE] = {[8] = layouts[image->format].depth,
                                   layouts[image->format].color_type};
    put_big_endian(header, image->width);
    put_big_endian(header + 4, image->height);

    const uint8_t perceptual_intent = 0;
    mote_output_text(file, SIGNATURE);
    write_small_chunk(file, "IHDR", header, sizeof header);
    if (layouts[image->format].is_srgb)
        write_small_chunk(file, "sRGB", &perceptual_intent, 1);
}

static void write_zlib_stream(output *file, stripes *all) {
    const uint8_t header[] = {0x78, 0x01}; // deflate with a 32 KiB window, at its fastest
    write_small_chunk(file, "IDAT", header, sizeof header);
    mote_output_pieces(file, all->count, CHUNK_FRAME_SIZE + all->room, encode_stripe, all);

    uLong checksum = 1;
    for (int stripe = 0; stripe < all->count; stripe++) {
        z_off_t size = (z_off_t)(rows_of_stripe(all, stripe) * all->line_size);
        checksum = adler32_combine(checksum, all->checksums[stripe], size);
    }

    uint8_t trailer[4];
    put_big_endian(trailer, checksum);
    write_small_chunk(file, "IDAT", trailer, sizeof trailer);
}

bool mote_write_png(output *file, const mote_image *image, mote_error *error) {
    arena memory = {.context = file->context};
    stripes all;
    bool is_prepared = prepare_stripes(&memory, image, &all);
    if (is_prepared) {
        write_header(file, image);
        write_zlib_stream(file, &all);
        write_small_chunk(file, "IEND", "", 0);
    }

    mote_arena_release(&memory);
    return is_prepared || FAIL_MEMORY(error);
}
