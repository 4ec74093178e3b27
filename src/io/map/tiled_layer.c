// Decodes the tiles of a layer from Tiled.
#include "io/map/tiled.h"

#include "base/ascii.h"
#include "io/text/base64.h"

#include <zlib.h>

#define MAX_COORDINATE (1 << 30)
#define ZLIB_OR_GZIP (MAX_WBITS + 32)
#define MAX_COMPRESSION_RATIO 1032 // deflate spends at least two bits on 258 bytes

size_t mote_count_chunks(json_reader *reader, const json_t *layer) {
    const json_t *chunks = json_list(reader, layer, "chunks");
    return chunks ? json_array_size(chunks) : json_object_get(layer, "data") != NULL;
}

const json_t *mote_find_chunk(json_reader *reader, const json_t *layer, size_t index,
                              tile_area *area) {
    const json_t *chunks = json_list(reader, layer, "chunks");
    const json_t *chunk = chunks ? json_array_get(chunks, index) : layer;
    area->x = mote_json_whole(reader, chunk, "x", -MAX_COORDINATE, MAX_COORDINATE, 0);
    area->y = mote_json_whole(reader, chunk, "y", -MAX_COORDINATE, MAX_COORDINATE, 0);
    area->width = mote_json_whole(reader, chunk, "width", 1, MOTE_MAP_MAX_SIDE, REQUIRED);
    area->height = mote_json_whole(reader, chunk, "height", 1, MOTE_MAP_MAX_SIDE, REQUIRED);
    return chunk;
}

static bool store_tile(double number, uint32_t *tile) {
    bool is_tile = number >= 0 && number <= UINT32_MAX && number == floor(number);
    *tile = is_tile ? (uint32_t)number : 0;
    return is_tile;
}

// Each of these returns whether the data are exactly `count` tiles.

static bool read_list(const json_t *list, uint32_t *tiles, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(list, i);
        if (!json_is_real(item) || !store_tile(json_real_value(item), &tiles[i]))
            return false;
    }
    return json_array_size(list) == count;
}

static bool read_csv(const char *text, uint32_t *tiles, size_t count) {
    static const char separators[] = ", \t\r\n";
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, separators);
        span word = {text, text + strcspn(text, separators)};
        double number;
        if (!span_to_whole(word, &number) || !store_tile(number, &tiles[i]))
            return false;
        text = word.end;
    }
    return !text[strspn(text, separators)];
}

static bool inflate_exactly(const char *bytes, size_t size, void *to, size_t wanted) {
    z_stream stream = {.next_in = (Bytef *)bytes,
                       .avail_in = (uInt)size,
                       .next_out = to,
                       .avail_out = (uInt)wanted};
    bool is_whole = inflateInit2(&stream, ZLIB_OR_GZIP) == Z_OK &&
                    inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    inflateEnd(&stream);
    return is_whole;
}

// `bytes` is as long as the text.
static bool read_base64(const char *text, bool is_compressed, char *bytes, uint32_t *tiles,
                        size_t count) {
    size_t size;
    if (!decode_base64(text, bytes, &size) ||
        !(is_compressed ? inflate_exactly(bytes, size, tiles, 4 * count) : size == 4 * count))
        return false;

    for (size_t i = 0; i < count; i++)
        tiles[i] = little_endian((is_compressed ? (char *)tiles : bytes) + 4 * i, 4);
    return true;
}

const uint32_t *mote_decode_tiles(json_reader *reader, arena *memory, const json_t *layer,
                                  const json_t *chunk, size_t count) {
    const char *name = mote_json_text(reader, layer, "name", "");
    const char *compression = mote_json_text(reader, layer, "compression", "");
    bool is_base64 = same_text(mote_json_text(reader, layer, "encoding", ""), "base64");
    if (*compression && !same_text(compression, "zlib") && !same_text(compression, "gzip"))
        mote_json_fail(reader,
                       "layer \"%.*s\" is compressed with %.*s; in Tiled's map properties, choose "
                       "CSV, zlib or gzip",
                       SPAN_ARGUMENTS(span_of(name)), SPAN_ARGUMENTS(span_of(compression)));

    const json_t *data = json_object_get(chunk, "data");
    const char *text = json_string_value(data);
    size_t length = text ? json_string_length(data) : json_array_size(data);
    bool may_fit = count / (*compression ? MAX_COMPRESSION_RATIO : 1) <= length;

    uint32_t *tiles = reader->has_failed ? NULL : NEW_ARRAY(memory, uint32_t, may_fit ? count : 0);
    char *bytes = tiles ? NEW_ARRAY(memory, char, is_base64 ? length : 0) : NULL;
    if (!json_track(reader, bytes != NULL))
        return NULL;

    if (may_fit && (!text       ? read_list(data, tiles, count)
                    : is_base64 ? read_base64(text, *compression, bytes, tiles, count)
                                : read_csv(text, tiles, count)))
        return tiles;

    mote_json_fail(reader,
                   "the data of layer \"%.*s\" are not the %zu tiles that its size asks for",
                   SPAN_ARGUMENTS(span_of(name)), count);
    return NULL;
}
