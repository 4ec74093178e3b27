// Binds a sampler2D or sampler3D to an image, a video or a field.
#include "base/ascii.h"
#include "effect/assets/assets.h"
#include "effect/planning.h"
#include "effect/text.h"
#include "math/color.h"

#define LEAST_ALPHA 1e-6f // that is divided by
#define VIDEO_EXTENSIONS "mp4 m4v mov webm mkv avi gif"

static const node *file_of(const node *given) {
    return given->kind == NODE_MAP ? mote_node_get(given, "file") : given;
}

// `extensions` are in lower case, without dots and separated by spaces.
static bool has_extension(const node *file, const char *extensions) {
    const char *dot = file && file->kind == NODE_SCALAR ? strrchr(node_text(file), '.') : NULL;
    char extension[8] = "";
    for (size_t i = 0; dot && dot[1 + i] && i < sizeof extension - 1; i++)
        extension[i] = ascii_lower(dot[1 + i]);
    return extension[0] && dot > node_text(file) && mote_has_word(extensions, extension);
}

const glsl_type *mote_infer_texture(const node *given) {
    const node *file = file_of(given);
    if (has_extension(file, "fga vf"))
        return mote_glsl_named_type("sampler3D");
    return has_extension(file, "png jpg jpeg hdr exr " VIDEO_EXTENSIONS) || (file && file != given)
               ? mote_glsl_named_type("sampler2D")
               : NULL;
}

// It ends in a dot and a short word that is no swizzle, and has no operator but for "/" and "-".
bool mote_looks_like_file_name(const node *given) {
    const char *text = node_text(given);
    const char *dot = strrchr(text, '.');
    size_t length = dot ? strlen(dot + 1) : 0;
    return length >= 2 && length <= 5 && ascii_is_letter(dot[1]) && !*skip_identifier(dot + 1) &&
           !strpbrk(text, "()[]+*<>=?,") && strspn(dot + 1, "xyzw") < length &&
           strspn(dot + 1, "rgba") < length && strspn(dot + 1, "stpq") < length;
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

void mote_decode_colors(texels *grid) {
    const float *alpha = grid->channels[3];
    for (int i = 0; i < 3; i++) {
        float *channel =
            i == 0 || grid->channels[i] != grid->channels[0] ? grid->channels[i] : NULL;
        for (int k = 0; channel && k < texel_count(grid); k++) {
            if (!grid->is_linear)
                channel[k] = mote_srgb_to_linear(channel[k]);
            else if (alpha && alpha[k] >= LEAST_ALPHA)
                channel[k] /= MIN(alpha[k], 1);
        }
    }
}

static bool read_options(const node *options, texels *grid, glsl_texture *texture, bool *decodes,
                         mote_error *error) {
    static const char *const wraps[] = {"clamp", "repeat", "mirror", "zero", NULL};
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
    *decodes = is_srgb;
    if (is_srgb)
        mote_decode_colors(grid);
    return true;
}

static bool read_sequence(compiler *c, const file_reference *file, const parameter_value *value,
                          glsl_texture *texture) {
    bool is_video = has_extension(file->name, VIDEO_EXTENSIONS);
    if (is_video == (mote_node_get(file->options, "frames") != NULL) || value->type->rows == 3 ||
        mote_node_get(file->options, "tool"))
        return FAIL_AT(c->error, file->name->where, "%s, and no `tool`",
                       is_video ? "a video is a sampler2D with no `frames`"
                                : "an image sequence is a sampler2D with `frames: [FIRST, LAST]`");

    texels all;
    bool is_srgb = false;
    bool is_read = mote_read_image_sequence(c, file, &all, texture) &&
                   mote_add_texel_tables(c, &all, texture) &&
                   read_options(file->options, &all, texture, &is_srgb, c->error);
    texture->size[2] = 1;
    return is_read;
}

bool mote_read_texture_value(compiler *c, const node *given, parameter_value *value) {
    static const char *const keys[] = {"file",   "filter", "wrap", "encoding", "bounds", "tool",
                                       "frames", "fps",    "loop", "width",    NULL};
    file_reference file;
    texels grid;
    glsl_texture *texture = NEW(c->scratch, glsl_texture);
    if (!texture || !mote_read_file_reference(c, given, keys, &file))
        return false;

    value->kind = VALUE_TEXTURE;
    value->texture = texture;
    bool is_video = has_extension(file.name, VIDEO_EXTENSIONS);
    const node *width = mote_node_get(file.options, "width");
    if (width && !is_video)
        return FAIL_AT(c->error, width->where, "only a video takes a `width`");
    if (is_video || mote_node_get(file.options, "frames") || mote_node_get(file.options, "fps") ||
        mote_node_get(file.options, "loop"))
        return read_sequence(c, &file, value, texture);
    if (!mote_read_texture_asset(c, c->memory, file.name, &grid))
        return false;

    // A sampler2D has no space to convert to.
    if ((value->type->rows == 3 || mote_node_get(file.options, "tool")) &&
        !mote_import_field(c, &file, false, &grid))
        return false;
    if (value->type->rows == 2 && grid.size[2] > 1)
        return FAIL_AT(c->error, file.name->where,
                       "this field is %d cells deep, so it needs a sampler3D", grid.size[2]);

    replaceable image = {.kind = REPLACEABLE_SAMPLER, .size = {grid.size[0], grid.size[1]}};
    if (!mote_add_texel_tables(c, &grid, texture) ||
        !read_options(file.options, &grid, texture, &image.is_srgb, c->error))
        return false;

    memcpy(image.tables, texture->tables, sizeof texture->tables);
    return value->type->rows == 3 || mote_add_replaceable(c, file.name, image);
}
