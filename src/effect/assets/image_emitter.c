// Lists the pixels that ops/emitters/image.glsl emits from.
#include "effect/assets/shape_tables.h"
#include "effect/planning.h"

bool mote_read_picture(compiler *c, arena *memory, const node *file, texels *picture) {
    if (!mote_node_check_kind(file, NODE_SCALAR, c->error) ||
        !mote_read_texture_asset(c, memory, file, picture))
        return false;
    if (picture->maker)
        return FAIL_AT(c->error, file->where, "\"%s\" is a field, not a picture", node_text(file));

    mote_decode_colors(picture);
    return true;
}

static float channel_at(const texels *image, int channel, int pixel) {
    const float *values = image->channels[channel];
    return values ? values[pixel] : (float)(channel == 3);
}

static double weight_at(const texels *image, int pixel, bool by_brightness) {
    static const double luminance[] = {0.2126, 0.7152, 0.0722}; // of Rec. 709
    double brightness = 0;
    for (int k = 0; by_brightness && k < 3; k++)
        brightness += luminance[k] * channel_at(image, k, pixel);
    return MAX(channel_at(image, 3, pixel), 0) * (by_brightness ? brightness : 1);
}

bool mote_set_emitting_pixels(compiler *c, const operator_plan *op, int width, double *weights,
                              int count) {
    texels pixels;
    if (!mote_new_texel_row(c, count, 2, &pixels))
        return false;

    for (int i = 0, row = 0; row < count; i++) {
        int y = i / width;
        pixels.channels[0][row] = (float)(i % width);
        pixels.channels[1][row] = (float)y;
        if (weights[i] > 0)
            weights[row++] = weights[i];
    }
    return mote_set_uniform_texels(c, op, "pixels", &pixels) &&
           mote_set_alias_table(c, op, weights, count);
}

static bool set_colors(compiler *c, const operator_plan *op, const texels *image,
                       const double *weights, int count) {
    texels colors;
    if (!mote_new_texel_row(c, count, 3, &colors))
        return false;

    for (int i = 0, row = 0; row<count; row += weights[i++]> 0)
        for (int k = 0; k < 3; k++)
            colors.channels[k][row] = channel_at(image, k, i);
    return mote_set_uniform_texels(c, op, "colors", &colors);
}

bool mote_make_image_emitter(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    const node *file = mote_required_key(c, op, "file");
    texels image;
    if (!file || !mote_read_picture(c, c->scratch, file, &image))
        return false;

    double *weights = NEW_ARRAY(c->scratch, double, texel_count(&image));
    if (!weights)
        return false;

    bool by_brightness = mote_bound_value(c, op, "by")->bits != 0;
    int count = 0;
    for (int i = 0; i < texel_count(&image); i++) {
        weights[i] = weight_at(&image, i, by_brightness);
        count += weights[i] > 0;
    }

    if (count == 0)
        return FAIL_AT(c->error, file->where, "\"%s\" is wholly %s, so nothing can come from it",
                       node_text(file), by_brightness ? "black or transparent" : "transparent");
    if (count > MAX_ALIAS_ROWS)
        return FAIL_LIMIT(c->error, file->where,
                          "\"%s\" has %d pixels that emit, and the limit is %d", node_text(file),
                          count, MAX_ALIAS_ROWS);

    const float sides[] = {(float)image.size[0], (float)image.size[1]};
    return mote_set_uniform_constant(c, op, "sides", sides) &&
           set_colors(c, op, &image, weights, count) &&
           mote_set_emitting_pixels(c, op, image.size[0], weights, count);
}
