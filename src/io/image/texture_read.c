// Chooses a texture's format, and checks its size for the format's reader.
#include "io/image/texture_read.h"

#include "io/os/asset.h"
#include "io/os/path.h"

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

bool mote_read_texture_limited(arena *memory, const char *path, int max_side, texels *grid,
                               mote_error *error) {
    static const struct {
        const char *extension;
        bool (*read)(texture_reader *reader);
    } formats[] = {{".png", mote_read_png}, {".fga", mote_read_fga}, {".vf", mote_read_vf}};

    for (int i = 0; i < COUNT_OF(formats); i++) {
        if (!mote_path_has_extension(path, formats[i].extension))
            continue;

        arena scratch = {.context = memory->context, .error = error};
        texture_reader reader = {.text_source = {.name = path},
                                 .memory = memory,
                                 .scratch = &scratch,
                                 .grid = grid,
                                 .max_side = max_side,
                                 .error = error};
        *grid = (texels){0};
        bool read = mote_read_asset(&scratch, path, MAX_FILE_SIZE, &reader.file, error) &&
                    formats[i].read(&reader);
        mote_arena_release(&scratch);
        return read;
    }
    return FAIL(error, MOTE_ERROR_INPUT, "\"%s\" is no texture: use a .png, .fga or .vf file",
                path);
}

bool mote_read_texture(arena *memory, const char *path, texels *grid, mote_error *error) {
    return mote_read_texture_limited(memory, path, MAX_TEXELS, grid, error);
}
