// Chooses a texture's format, and checks its size for the format's reader.
#include "io/image/texture_read.h"

#include "base/ascii.h"
#include "io/os/asset.h"
#include "io/os/file_type.h"

#include <math.h>

#define MAX_FILE_SIZE (1024 * MEBIBYTE)

bool mote_set_texture_size(texture_reader *reader, const double size[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (size[axis] < 1 || size[axis] != floor(size[axis]))
            return FAIL_TEXTURE(reader, "a size must be a whole number above 0, not %g",
                                size[axis]);

    if (MAX(size[0], size[1]) > reader->max_side) {
        mote_report(reader->error, MOTE_ERROR_LIMIT, (source_location){&reader->text_source, 0},
                    "this is %g by %g, and the limit for a side is %d", size[0], size[1],
                    reader->max_side);
        return false;
    }
    if (size[0] * size[1] * size[2] > MAX_TEXELS) {
        mote_report(reader->error, MOTE_ERROR_LIMIT, (source_location){&reader->text_source, 0},
                    "this is %g by %g by %g, and the limit is %d texels", size[0], size[1], size[2],
                    MAX_TEXELS);
        return false;
    }

    for (int axis = 0; axis < 3; axis++)
        reader->grid->size[axis] = (int)size[axis];
    return true;
}

bool mote_add_texture_channel(texture_reader *reader, int channel) {
    reader->grid->channels[channel] = NEW_ARRAY(reader->memory, float, texel_count(reader->grid));
    return reader->grid->channels[channel] != NULL;
}

bool mote_add_image_channels(texture_reader *reader, bool has_color, bool has_alpha) {
    for (int i = 0; i < 3; i++) {
        reader->grid->channels[i] = reader->grid->channels[0];
        if ((i == 0 || has_color) && !mote_add_texture_channel(reader, i))
            return false;
    }
    return !has_alpha || mote_add_texture_channel(reader, 3);
}

#ifdef MOTE_HAS_JPEG
#define JPEG_READER(extension) {extension, NULL}, mote_read_jpeg
#else
#define JPEG_READER(extension) {extension, "libjpeg and libexif"}, NULL
#endif

#ifdef MOTE_HAS_HDR
#define HDR_READER {".hdr", NULL}, mote_read_hdr
#else
#define HDR_READER {".hdr", "stb_image"}, NULL
#endif

#ifdef MOTE_HAS_EXR
#define EXR_READER {".exr", NULL}, mote_read_exr
#else
#define EXR_READER {".exr", "OpenEXR"}, NULL
#endif

static const struct texture_format {
    file_type type;
    bool (*read)(texture_reader *reader);
    const char *signature; // of an image
} formats[] = {
    {{".png", NULL}, mote_read_png, "\x89PNG"},
    {JPEG_READER(".jpg"), "\xff\xd8\xff"},
    {JPEG_READER(".jpeg"), "\xff\xd8\xff"},
    {HDR_READER, "#?R"},
    {EXR_READER, "v/1\x01"},
    {{".fga", NULL}, mote_read_fga, NULL},
    {{".vf", NULL}, mote_read_vf, NULL},
};

// An image that was saved from a web page often has the extension of another kind.
static bool read_by_signature(const struct texture_format *named, texture_reader *reader) {
    const struct texture_format *format = named;
    for (int i = 0; named->signature && i < COUNT_OF(formats); i++)
        if (formats[i].signature && starts_with(reader->file.bytes, formats[i].signature))
            format = &formats[i];
    return mote_check_library(format->type.missing, reader->file.path, reader->error) &&
           format->read(reader);
}

bool mote_read_texture_limited(arena *memory, const char *path, int max_side, texels *grid,
                               mote_error *error) {
    const struct texture_format *format =
        FIND_FILE_TYPE(formats, path, "an image or a field", error);
    if (!format)
        return false;

    arena scratch = {.context = memory->context, .error = error};
    texture_reader reader = {.text_source = {.name = path},
                             .memory = memory,
                             .scratch = &scratch,
                             .grid = grid,
                             .max_side = max_side,
                             .error = error};
    *grid = (texels){0};
    bool read = mote_read_asset(&scratch, path, MAX_FILE_SIZE, &reader.file, error) &&
                read_by_signature(format, &reader);
    mote_arena_release(&scratch);
    return read;
}

bool mote_read_texture(arena *memory, const char *path, texels *grid, mote_error *error) {
    return mote_read_texture_limited(memory, path, MAX_TEXELS, grid, error);
}
