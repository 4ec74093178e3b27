// Reads a layer's `texture`: a file, or the name of one that the host has.
#include "base/checksum.h"
#include "base/shared.h"
#include "effect/assets/assets.h"

#define STAND_IN_SIDE 32 // texels up one frame of what is drawn for a texture of the host's

static uint8_t to_byte(float value) {
    return (uint8_t)(value > 0 && value <= 1 ? value * 255 + 0.5f : 0);
}

static bool fits_bytes(const texels *grid) {
    bool fits = true;
    for (int k = 0; k < 4; k++)
        for (int i = 0; fits && grid->channels[k] && i < texel_count(grid); i++)
            fits = (float)to_byte(grid->channels[k][i]) / 255 == grid->channels[k][i];
    return fits;
}

typedef struct channel_source {
    const sprite_image *image;
    const float *values;
} channel_source;

static void pack_channel(void *block, const void *argument) {
    const channel_source *from = argument;
    size_t count = (size_t)from->image->size[0] * (size_t)from->image->size[1];
    if (!from->image->has_bytes) {
        memcpy(block, from->values, count * sizeof(float));
        return;
    }

    for (size_t i = 0; i < ROUND_UP(count, 4); i++)
        ((uint8_t *)block)[i] = i < count ? to_byte(from->values[i]) : 0;
}

static bool pack_image(arena *memory, const texels *grid, sprite_image *image) {
    *image = (sprite_image){.size = {grid->size[0], grid->size[1]},
                            .has_bytes = fits_bytes(grid),
                            .is_grey = grid->channels[0] == grid->channels[1],
                            .is_linear = grid->is_linear};
    uint64_t keys[4] = {0};
    for (int k = 0; k < 4; k++) {
        if (!grid->channels[k])
            continue;

        keys[k] =
            mote_checksum(image->has_bytes, grid->channels[k], texel_count(grid) * sizeof(float));
        image->channels[k] =
            mote_arena_share(memory, keys[k], channel_words(image) * sizeof(uint32_t), pack_channel,
                             &(channel_source){image, grid->channels[k]});
        if (!image->channels[k])
            return false;
    }

    image->digest = mote_checksum(2u * image->is_grey + image->is_linear, keys, sizeof keys);
    return true;
}

static bool read_file(const compiler *c, const node *file, sprite_image *image) {
    texels grid;
    arena scratch = {.context = c->memory->context, .error = c->error};
    bool ok =
        c->assets->texture(&scratch, node_text(file), file->where, &grid) &&
        ((grid.size[2] == 1 && !grid.has_bounds) ||
         FAIL_AT(c->error, file->where, "\"%s\" is a field, not an image", node_text(file))) &&
        pack_image(c->memory, &grid, image);
    mote_arena_release(&scratch);
    return ok;
}

static bool read_name(const compiler *c, const node *map, sprite_image *image) {
    static const char *const keys[] = {"name", "aspect", NULL};
    const node *name = mote_node_get(map, "name");
    float aspect = 1;
    if (!mote_node_check_keys(map, keys, "a texture", c->error) ||
        !mote_node_float(mote_node_get(map, "aspect"), 1.0 / 16, 16, &aspect, c->error))
        return false;
    if (!name || name->kind != NODE_SCALAR || !node_text(name)[0])
        return FAIL_AT(c->error, map->where, "a texture of your program's needs a `name`");

    *image =
        (sprite_image){.name = mote_arena_text(c->memory, node_text(name), strlen(node_text(name))),
                       .size = {(int)(aspect * STAND_IN_SIDE + 0.5f), STAND_IN_SIDE}};
    return image->name != NULL;
}

bool mote_read_sprite_image(const compiler *c, const node *given, sprite_image *image) {
    if (given->kind == NODE_SCALAR)
        return read_file(c, given, image);
    return given->kind == NODE_MAP ? read_name(c, given, image)
                                   : mote_node_unexpected(given, "a file's name", c->error);
}
