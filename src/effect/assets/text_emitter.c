// Has a text drawn, and lists the pixels that ops/emitters/text.glsl emits from.
#include "effect/assets/shape_tables.h"
#include "effect/planning.h"

#include <math.h>

#define MAX_TEXT_BYTES 4096
#define DEFAULT_FONT "sans-serif:bold"

// A longer text is drawn smaller, so that its tables stay near this many squares of an em's pixels.
#define PIXEL_BUDGET (1 << 22)
#define MAX_EM 384

static float coverage_at(const texels *image, int x, int y) {
    bool is_inside = x >= 0 && x < image->size[0] && y >= 0 && y < image->size[1];
    return is_inside ? image->channels[0][y * image->size[0] + x] : 0;
}

// The length of outline in a pixel goes with the slope of the coverage there.
static double outline_at(const texels *image, int x, int y) {
    double across = coverage_at(image, x + 1, y) - coverage_at(image, x - 1, y);
    double up = coverage_at(image, x, y + 1) - coverage_at(image, x, y - 1);
    return sqrt(across * across + up * up);
}

// Fonts have no glyph for a tab, nor for the return that ends a line on Windows.
static const char *printable(arena *memory, const char *text, size_t length) {
    char *copy = NEW_ARRAY(memory, char, length + 1);
    for (char *to = copy; copy && *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            *to++ = (char)(*text == '\t' ? ' ' : *text);
    return copy;
}

static bool draw(compiler *c, const operator_plan *op, const node *string, float *em,
                 texels *image) {
    static const float alignments[] = {0.5f, 0, 1};
    const node *font = mote_node_get(op->parameters, "font");
    size_t length = strlen(node_text(string));
    if (!mote_node_check_kind(font, NODE_SCALAR, c->error))
        return false;
    if (length > MAX_TEXT_BYTES)
        return FAIL_LIMIT(c->error, string->where, "this text has %zu bytes, and the limit is %d",
                          length, MAX_TEXT_BYTES);

    const char *text = printable(c->scratch, node_text(string), length);
    if (!text)
        return false;

    *em = fminf(floorf(sqrtf((float)PIXEL_BUDGET / (float)(strlen(text) + 1))), MAX_EM);
    float line_height = float_of_bits(mote_bound_value(c, op, "line_height")->bits);
    lettering wanted = {.text = text,
                        .font = font ? node_text(font) : DEFAULT_FONT,
                        .em = (int)*em,
                        .line_height = (int)roundf(line_height * *em),
                        .align = alignments[mote_bound_value(c, op, "justify")->bits]};
    return c->assets->lettering(c->scratch, &wanted, (font ? font : string)->where, image);
}

bool mote_make_text_emitter(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    const node *string = mote_required_key(c, op, "string");
    texels image = {0};
    float em;
    if (!string || !draw(c, op, string, &em, &image))
        return false;

    double *weights = NEW_ARRAY(c->scratch, double, texel_count(&image));
    if (!weights)
        return false;

    bool is_outline = mote_bound_value(c, op, "from")->bits != 0;
    int low[] = {INT32_MAX, INT32_MAX}, high[] = {0, 0};
    int count = 0;
    for (int i = 0; i < texel_count(&image); i++) {
        int at[] = {i % image.size[0], i / image.size[0]};
        weights[i] = is_outline ? outline_at(&image, at[0], at[1]) : image.channels[0][i];
        count += weights[i] > 0;
        for (int k = 0; k < 2 && weights[i] > 0; k++) {
            low[k] = MIN(low[k], at[k]);
            high[k] = MAX(high[k], at[k] + 1);
        }
    }
    if (count == 0)
        return FAIL_AT(c->error, string->where, "this text is blank, so nothing can come from it");

    const float middle[] = {(float)(low[0] + high[0]) / 2, (float)(low[1] + high[1]) / 2};
    return mote_set_uniform_constant(c, op, "middle", middle) &&
           mote_set_uniform_constant(c, op, "em", &em) &&
           mote_set_emitting_pixels(c, op, image.size[0], weights, count);
}
