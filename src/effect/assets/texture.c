// Binds a sampler2D or sampler3D to an image or a field.
#include "effect/assets/assets.h"
#include "math/color.h"

static const node *file_of(const node *given) {
    return given->kind == NODE_MAP ? mote_node_get(given, "file") : given;
}

static bool has_extension(const node *file, const char *extension) {
    size_t length = strlen(extension);
    if (!file || file->kind != NODE_SCALAR || file->scalar.length <= length)
        return false;

    const char *end = node_text(file) + file->scalar.length - length;
    for (size_t i = 1; i < length; i++)
        if ((end[i] | 0x20) != extension[i])
            return false;
    return end[0] == '.';
}

const glsl_type *mote_infer_texture(const node *given) {
    const node *file = file_of(given);
    if (has_extension(file, ".fga") || has_extension(file, ".vf"))
        return mote_glsl_named_type("sampler3D");
    return has_extension(file, ".png") || (file && file != given)
               ? mote_glsl_named_type("sampler2D")
               : NULL;
}

bool mote_read_bounds(const node *given, float bounds[2][3], mote_error *error) {
    if (given->kind != NODE_LIST || given->entries.count != 2)
        return mote_node_unexpected(given, "a list of two corners, the least and the greatest",
                                    error);

    for (int i = 0; i < 2; i++)
        if (!mote_node_vector(given->entries.items[i].value, 3, bounds[i], error))
            return false;
    for (int axis = 0; axis < 3; axis++)
        if (bounds[0][axis] >= bounds[1][axis])
            return FAIL_AT(error, given->where,
                           "the second corner must be the greater on every axis");
    return true;
}

void mote_decode_srgb(texels *grid) {
    for (int i = 0; i < 3; i++) {
        float *channel = grid->channels[i];
        for (int k = 0;
             channel && (i == 0 || channel != grid->channels[0]) && k < texel_count(grid); k++)
            channel[k] = mote_srgb_to_linear(channel[k]);
    }
}

static bool read_options(const node *options, texels *grid, glsl_texture *texture,
                         mote_error *error) {
    static const char *const wraps[] = {"clamp", "repeat", "mirror", NULL};
    static const char *const filters[] = {"linear", "nearest", NULL};
    static const char *const encodings[] = {"raw", "srgb", NULL};

    int filter = 0;
    int is_srgb = 0;
    const node *bounds = mote_node_get(options, "bounds");
    if (!mote_node_choice(mote_node_get(options, "wrap"), wraps, "wrap", &texture->wrap, error) ||
        !mote_node_choice(mote_node_get(options, "filter"), filters, "filter", &filter, error) ||
        !mote_node_choice(mote_node_get(options, "encoding"), encodings, "encoding", &is_srgb,
                          error) ||
        (bounds && !mote_read_bounds(bounds, texture->bounds, error)))
        return false;

    texture->is_nearest = filter == 1;
    if (is_srgb)
        mote_decode_srgb(grid);
    return true;
}

bool mote_read_texture_value(compiler *c, const node *given, parameter_value *value) {
    static const char *const keys[] = {"file", "filter", "wrap", "encoding", "bounds", NULL};
    const node *options = given->kind == NODE_MAP ? given : NULL;
    const node *file = file_of(given);
    if (options && !mote_node_check_keys(options, keys, "a texture", c->error))
        return false;
    if (!file || file->kind != NODE_SCALAR)
        return mote_node_unexpected(file ? file : given, "a texture's `file`", c->error);

    texels grid;
    glsl_texture *texture = NEW(c->scratch, glsl_texture);
    if (!texture || !mote_read_texture_asset(c, c->memory, file, &grid))
        return false;
    if (value->type->rows == 2 && grid.size[2] > 1)
        return FAIL_AT(c->error, file->where,
                       "this field is %d cells deep, so it needs a sampler3D", grid.size[2]);

    value->kind = VALUE_TEXTURE;
    value->texture = texture;
    return mote_add_texel_tables(c, &grid, texture) &&
           read_options(options, &grid, texture, c->error);
}
