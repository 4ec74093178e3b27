// Reads the two formats of vector fields: Unreal's .fga and Unity's .vf.
#include "io/image/texture_read.h"

#include "base/number.h"
#include "io/text/text.h"
#include "mote/export.h"

#include <math.h>

#define SEPARATORS ", \t\n"
#define VF_HEADER_SIZE 10

static bool add_channels(texture_reader *reader, int count) {
    for (int channel = 0; channel < count; channel++)
        if (!mote_add_texture_channel(reader, channel))
            return false;
    return true;
}

static size_t skip_separators(const source *text, size_t offset) {
    return offset + strspn(text->text + offset, SEPARATORS);
}

static bool fail_truncated(const texture_reader *reader) {
    return FAIL_AT(reader->error,
                   ((source_location){&reader->text_source, reader->text_source.length}),
                   "the field is cut off: it has fewer numbers than its sizes ask for");
}

static bool read_number(texture_reader *reader, size_t *offset, float *value) {
    const source *text = &reader->text_source;
    source_location where = {text, skip_separators(text, *offset)};
    if (where.offset == text->length)
        return fail_truncated(reader);

    size_t length = mote_scan_float(text->text + where.offset, text->text + text->length, value);
    *offset = where.offset + length;
    return (length > 0 && isfinite(*value) && strchr(SEPARATORS, text->text[*offset])) ||
           FAIL_AT(reader->error, where, "expected a finite number");
}

// Text: three sizes, the minimum and maximum corners, and then the vectors.
bool mote_read_fga(texture_reader *reader) {
    texels *grid = reader->grid;
    size_t offset = 0;
    float header[9];
    if (!mote_decode_text(reader->scratch, &reader->file, &reader->text_source, reader->error))
        return false;
    for (int i = 0; i < COUNT_OF(header); i++)
        if (!read_number(reader, &offset, &header[i]))
            return false;

    grid->maker = MOTE_TOOL_UNREAL;
    grid->has_bounds = true;
    memcpy(grid->bounds, header + 3, sizeof grid->bounds);
    if (!mote_set_texture_size(reader, (double[]){header[0], header[1], header[2]}))
        return false;

    // A number takes at least a separator and a digit.
    if ((reader->text_source.length - offset) / 2 < 3 * (size_t)texel_count(grid))
        return fail_truncated(reader);
    if (!add_channels(reader, 3))
        return false;

    for (int i = 0; i < 3 * texel_count(grid); i++)
        if (!read_number(reader, &offset, &grid->channels[i % 3][i / 3]))
            return false;

    source_location rest = {&reader->text_source, skip_separators(&reader->text_source, offset)};
    return rest.offset == reader->text_source.length ||
           FAIL_AT(reader->error, rest, "the field has more numbers than its sizes ask for");
}

// "VF_V" for vectors or "VF_F" for scalars, three sizes of 16 bits, and then floats.
bool mote_read_vf(texture_reader *reader) {
    const char *bytes = reader->file.bytes;
    if (reader->file.size < VF_HEADER_SIZE ||
        (memcmp(bytes, "VF_V", 4) != 0 && memcmp(bytes, "VF_F", 4) != 0))
        return FAIL_TEXTURE(
            reader, "a .vf file starts with VF_V or VF_F and three sizes, and this does not");

    double size[3];
    reader->grid->maker = MOTE_TOOL_UNITY;
    for (int axis = 0; axis < 3; axis++)
        size[axis] = little_endian(bytes + 4 + 2 * axis, 2);
    if (!mote_set_texture_size(reader, size))
        return false;

    int channels = bytes[3] == 'V' ? 3 : 1;
    int count = channels * texel_count(reader->grid);
    size_t wanted = VF_HEADER_SIZE + count * sizeof(float);
    if (reader->file.size != wanted)
        return FAIL_TEXTURE(reader, "the field is %s: its sizes ask for %zu bytes, and it has %zu",
                            reader->file.size < wanted ? "cut off" : "too long", wanted,
                            reader->file.size);
    if (!add_channels(reader, channels))
        return false;

    for (int i = 0; i < count; i++) {
        float value = float_of_bits(little_endian(bytes + VF_HEADER_SIZE + i * sizeof(float), 4));
        if (!isfinite(value))
            return FAIL_TEXTURE(reader, "cell %d of the field is infinite or NaN", i / channels);
        reader->grid->channels[i % channels][i / channels] = value;
    }
    return true;
}
