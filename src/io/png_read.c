// Decodes PNG files of every colour type and depth. libpng would need setjmp.
#include "io/texture_read.h"

#include "io/png_format.h"

#include <stdlib.h>

#define MOST_COMPRESSION 1032 // deflate spends at least two bits on 258 bytes

// A colour type is a set of these.
enum {
    HAS_PALETTE = 1,
    HAS_COLOR = 2,
    HAS_ALPHA = 4
};

typedef struct chunk {
    const uint8_t *data;
    uint32_t size;
} chunk;

typedef struct decoder {
    texture_reader *reader;
    chunk header;
    chunk palette;
    chunk transparency; // alphas for the palette, or the one colour that is clear
    uint8_t *packed;    // all IDAT chunks together
    size_t packed_size;
    int depth;
    int type;
    int samples; // in a pixel
} decoder;

// The pixels that one pass of an image holds.
typedef struct lattice {
    int x;
    int y;
    int x_step;
    int y_step;
} lattice;

// The whole image, and then the seven passes of an interlaced one.
static const lattice passes[] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                 {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool damaged(decoder *d, const char *part) {
    return TEXTURE_FAULT(d->reader, "this PNG is damaged: its %s cannot be read", part);
}

static bool find_chunks(decoder *d) {
    const file_contents *file = &d->reader->file;
    if (file->size < SIGNATURE_SIZE || memcmp(file->bytes, SIGNATURE, SIGNATURE_SIZE) != 0)
        return TEXTURE_FAULT(d->reader, "this is not a PNG image");

    d->packed = NEW_ARRAY(d->reader->scratch, uint8_t, file->size);
    for (size_t offset = SIGNATURE_SIZE; d->packed;) {
        const uint8_t *at = (const uint8_t *)file->bytes + offset;
        size_t left = file->size - offset;
        if (left < CHUNK_FRAME_SIZE || big_endian(at) > left - CHUNK_FRAME_SIZE)
            return TEXTURE_FAULT(d->reader, "this PNG is cut off");

        const uint8_t *type = at + 4;
        chunk found = {at + CHUNK_HEAD_SIZE, big_endian(at)};
        if (crc32(0, type, found.size + 4) != big_endian(found.data + found.size))
            return TEXTURE_FAULT(d->reader, "this PNG is damaged: a checksum is wrong");
        if (memcmp(type, "IEND", 4) == 0)
            return true;

        if (memcmp(type, "IHDR", 4) == 0)
            d->header = found;
        if (memcmp(type, "PLTE", 4) == 0)
            d->palette = found;
        if (memcmp(type, "tRNS", 4) == 0)
            d->transparency = found;
        if (memcmp(type, "IDAT", 4) == 0) {
            memcpy(d->packed + d->packed_size, found.data, found.size);
            d->packed_size += found.size;
        }
        offset += CHUNK_FRAME_SIZE + found.size;
    }
    return false;
}

static bool read_header(decoder *d) {
    // By colour type: the samples in a pixel, and the depths allowed, each of which is one bit.
    static const int forms[][2] = {{1, 31}, {0, 0}, {3, 24}, {1, 15}, {2, 24}, {0, 0}, {4, 24}};

    const uint8_t *header = d->header.data;
    if (d->header.size != HEADER_SIZE || header[9] >= COUNT_OF(forms) || header[10] || header[11] ||
        header[12] > 1)
        return damaged(d, "header");

    d->depth = header[8];
    d->type = header[9];
    d->samples = forms[d->type][0];
    if (!(d->depth & forms[d->type][1]) || (d->depth & (d->depth - 1)))
        return damaged(d, "header");
    if (!mote_set_texture_size(d->reader,
                               (double[]){big_endian(header), big_endian(header + 4), 1}))
        return false;

    uint64_t bits = (uint64_t)texel_count(d->reader->grid) * d->samples * d->depth;
    if (bits / 8 / MOST_COMPRESSION > d->packed_size)
        return TEXTURE_FAULT(d->reader, "this PNG is cut off: it is too short for its size");

    float **channels = d->reader->grid->channels;
    for (int i = 0; i < 3; i++) {
        channels[i] = channels[0];
        if ((i == 0 || (d->type & HAS_COLOR)) && !mote_add_texture_channel(d->reader, i))
            return false;
    }
    return (!(d->type & HAS_ALPHA) && d->transparency.size == 0) ||
           mote_add_texture_channel(d->reader, 3);
}

static uint8_t paeth(int left, int above, int corner) {
    int to_left = abs(above - corner);
    int to_above = abs(left - corner);
    int to_corner = abs(left + above - 2 * corner);
    return (uint8_t)(to_left <= to_above && to_left <= to_corner ? left
                     : to_above <= to_corner                     ? above
                                                                 : corner);
}

static void unfilter(int filter, uint8_t *row, const uint8_t *previous, size_t size, size_t pixel) {
    for (size_t i = 0; i < size; i++) {
        uint8_t left = i >= pixel ? row[i - pixel] : 0;
        uint8_t corner = i >= pixel ? previous[i - pixel] : 0;
        const uint8_t guesses[] = {0, left, previous[i], (uint8_t)((left + previous[i]) / 2)};
        int guess = filter < COUNT_OF(guesses) ? guesses[filter] : paeth(left, previous[i], corner);
        row[i] = (uint8_t)(row[i] + guess);
    }
}

static uint32_t sample_at(const uint8_t *row, size_t index, int depth) {
    if (depth == 16)
        return (uint32_t)row[2 * index] << 8 | row[2 * index + 1];

    size_t bit = index * depth;
    return row[bit / 8] >> (8 - depth - bit % 8) & ((1u << depth) - 1);
}

static bool read_pixel(const decoder *d, const uint8_t *row, size_t x, float rgba[4]) {
    if (d->type & HAS_PALETTE) {
        uint32_t index = sample_at(row, x, d->depth);
        for (int i = 0; i < 3 && index < d->palette.size / 3; i++)
            rgba[i] = (float)d->palette.data[3 * index + i] / 255;
        rgba[3] = index < d->transparency.size ? (float)d->transparency.data[index] / 255 : 1;
        return index < d->palette.size / 3;
    }

    int colors = d->type & HAS_COLOR ? 3 : 1;
    float most = (float)((1u << d->depth) - 1);
    bool is_clear = d->transparency.size == 2u * colors;
    for (int i = 0; i < 3; i++) {
        uint32_t sample = sample_at(row, x * d->samples + i % colors, d->depth);
        is_clear = is_clear && sample == sample_at(d->transparency.data, i % colors, 16);
        rgba[i] = (float)sample / most;
    }

    rgba[3] = d->type & HAS_ALPHA ? (float)sample_at(row, x * d->samples + colors, d->depth) / most
                                  : (float)!is_clear;
    return true;
}

static bool inflate_row(decoder *d, z_stream *stream, uint8_t *row, size_t size) {
    stream->next_out = row;
    stream->avail_out = (uInt)size;
    if (inflate(stream, Z_SYNC_FLUSH) == Z_MEM_ERROR)
        return false;
    return (stream->avail_out == 0 && row[0] <= 4) || damaged(d, "pixels");
}

static bool read_pass(decoder *d, z_stream *stream, lattice pass) {
    texels *grid = d->reader->grid;
    int width = DIVIDE_UP(grid->size[0] - pass.x, pass.x_step);
    size_t bits = (size_t)d->samples * d->depth;
    size_t size = DIVIDE_UP(width * bits, 8);

    // Two rows, each after the byte that names its filter.
    uint8_t *rows = NEW_ARRAY(d->reader->scratch, uint8_t, 2 * (size + 1));
    for (int y = pass.y, turn = 0; rows && width > 0 && y < grid->size[1];
         y += pass.y_step, turn = !turn) {
        uint8_t *row = rows + turn * (size + 1);
        if (!inflate_row(d, stream, row, size + 1))
            return false;
        unfilter(row[0], row + 1, rows + !turn * (size + 1) + 1, size, DIVIDE_UP(bits, 8));

        for (int x = 0; x < width; x++) {
            float rgba[4];
            if (!read_pixel(d, row + 1, x, rgba))
                return damaged(d, "palette");

            int texel = (grid->size[1] - 1 - y) * grid->size[0] + pass.x + x * pass.x_step;
            for (int i = 0; i < 4 && grid->channels[i]; i++)
                grid->channels[i][texel] = rgba[i];
        }
    }
    return rows != NULL;
}

bool mote_read_png(texture_reader *reader) {
    decoder d = {.reader = reader};
    if (!find_chunks(&d) || !read_header(&d))
        return false;

    z_stream stream = zlib_stream_in(reader->scratch);
    stream.next_in = d.packed;
    stream.avail_in = (uInt)d.packed_size;
    if (inflateInit(&stream) != Z_OK)
        return FAIL_MEMORY(reader->error);

    bool is_interlaced = d.header.data[12];
    for (int i = is_interlaced; i < (is_interlaced ? COUNT_OF(passes) : 1); i++)
        if (!read_pass(&d, &stream, passes[i]))
            return false;
    return true;
}
