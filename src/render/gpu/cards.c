// Blends a frame's cards into the framebuffer in one draw, whatever their textures.
#include "render/gpu/renderer.h"

#include "base/string_builder.h"
#include "render/geometry/textures.h"

#define MAX_SHEETS (GPU_MAX_TEXTURES - 1) // the last texture has the depths
#define MAX_UPLOADED (1 << 19)            // cards at a time, which any device has a buffer for

// The uniforms of view.glsl and cards.glsl.
typedef struct card_arguments {
    view_uniforms eye;
    mote_vec2 gains;
    int32_t has_depths, face_image, tints;
    int32_t paintings[GPU_MAX_TEXTURES][3];
} card_arguments;

// Of a texel, which is never negative. Scaling lines the two formats' exponents up.
static uint16_t half_float(float value) {
    float scaled = mote_clamp(value, 0, 65504) * 0x1p-112f;
    uint32_t bits;
    memcpy(&bits, &scaled, sizeof bits);
    return (uint16_t)((bits + 0x1000) >> 13);
}

static bool upload_level(mote_gl *gl, arena *scratch, const gpu_texture *sheet, int level,
                         const mote_texture *image) {
    size_t count = 4 * (size_t)image->width * image->height * image->frames;
    uint16_t *halves = NEW_ARRAY(scratch, uint16_t, count);
    if (!halves)
        return false;

    for (size_t i = 0; i < count; i++)
        halves[i] = half_float(((const float *)image->texels)[i]);
    mote_gpu_upload_texels(gl, sheet,
                           (gpu_texels){halves, image->width, image->height, image->width, level});
    return true;
}

static gpu_texture *make_sheet(gpu_pool *pool, mote_texture image) {
    int levels = 1;
    while (MAX(image.width, image.height) >> levels > 0)
        levels++;
    gpu_texture *sheet =
        mote_gpu_texture(pool, (gpu_texture){image.width, image.height, GPU_RGBA16F,
                                             .layers = image.frames, .levels = levels});

    arena scratch = {.context = pool->gl->context, .error = pool->memory->error};
    for (int level = 0; level < levels && !pool->failed; level++) {
        mote_texture finer = image;
        pool->failed = (level > 0 && !mote_halve_texture(&scratch, &finer, &image)) ||
                       !upload_level(pool->gl, &scratch, sheet, level, &image);
    }
    mote_arena_release(&scratch);
    return sheet;
}

static int sheet_count(const mote_geometry *frame) {
    return frame->texture_count - frame->changing_texture_count;
}

// Declares the textures, as cards.glsl describes.
static void declare_sheets(string_builder *text, const mote_drawing *drawing) {
    const mote_geometry *frame = &drawing->frame;
    for (int i = 0; i < sheet_count(frame); i++)
        mote_string_line(text, "uniform sampler2DArray sheet_%d;", i);
    if (frame->changing_texture_count > 0)
        mote_string_line(text, "uniform sampler2D grid_texels;\n#define TEXELS_PER_ROW %d",
                         TEXELS_PER_ROW);

    mote_string_print(text, "#define SHEETS(X)");
    for (int i = 0; i < sheet_count(frame); i++)
        mote_string_print(text, " X(%d, sheet_%d, vec4(%d, %d, %d, %d))", i, i,
                          frame->textures[i].width, frame->textures[i].height,
                          frame->textures[i].frames, is_tile_texture(drawing->draw_list, i));
}

void mote_prepare_cards(mote_gl_renderer *renderer) {
    const mote_geometry *frame = &renderer->drawing->frame;
    gpu_pool *pool = &renderer->pool;
    if (!pool->failed && frame->texture_count > MAX_SHEETS)
        pool->failed = !FAIL(pool->memory->error, MOTE_ERROR_LIMIT,
                             "drawing on a GPU takes at most %d textures, and this scene has %d",
                             MAX_SHEETS, frame->texture_count);

    for (int i = 0; !pool->failed && i < sheet_count(frame); i++)
        renderer->sheets[i] = make_sheet(pool, frame->textures[i]);
    if (pool->failed || !may_have_cards(renderer->drawing->draw_list))
        return;

    string_builder sheets = {.memory = pool->memory};
    declare_sheets(&sheets, renderer->drawing);
    pool->failed |= sheets.failed;
    renderer->card_shader =
        mote_gpu_shader(pool, &(gpu_shader_desc){"cards.glsl", sizeof(card_arguments), sheets.bytes,
                                                 .layouts = {"444444i2"}});

    int rows = renderer->drawing->draw_list->grids.most_texels / TEXELS_PER_ROW;
    if (rows > 0)
        renderer->grid_texels = mote_gpu_target(pool, TEXELS_PER_ROW, rows, GPU_RGBA32F);
}

// `gains` multiplies the light of additive cards and of others.
static void draw_into(const mote_gl_renderer *renderer, gl_items cards, const gpu_texture *target,
                      mote_vec2 gains, bool tints) {
    card_arguments arguments = {renderer->eye, gains, renderer->depths != NULL,
                                .face_image = renderer->drawing->draw_list->faces.texture,
                                .tints = tints};
    gpu_draw draw = {renderer->card_shader,
                     target,
                     .blend = tints ? GPU_MULTIPLY : GPU_OVER,
                     .arguments = &arguments,
                     .vertices = {cards.range},
                     .vertex_count = 4,
                     .instances = cards.count};

    const draw_list *list = renderer->drawing->draw_list;
    for (int i = 0; i < list->grids.all.count; i++) {
        const grid_layer *layer = &list->grids.all.items[i];
        const mote_texture *image = &list->textures.items[layer->texture];
        memcpy(arguments.paintings[layer->texture],
               (int32_t[]){image->width, image->height, layer->first_texel},
               sizeof *arguments.paintings);
    }

    int sheets = sheet_count(&renderer->drawing->frame);
    for (int i = 0; i < sheets; i++)
        draw.textures[i] = renderer->sheets[i];
    if (renderer->grid_texels)
        draw.textures[sheets++] = renderer->grid_texels;
    draw.textures[sheets] = or_blank(renderer, renderer->depths);
    mote_gpu_draw(renderer->gl, &draw);
}

static void draw_cards(const mote_gl_renderer *renderer, gl_items cards, const card_draw *what) {
    float gain = renderer->gain;
    const mote_vec2 gains[2] = {{gain, what->targets[1] ? 0 : gain}, {0, gain}};
    for (int i = 0; i < 2 && what->targets[i]; i++)
        draw_into(renderer, cards, what->targets[i], what->tints ? mote_vec2_make(1, 1) : gains[i],
                  what->tints);
}

void mote_gl_draw_cards(mote_gl_renderer *renderer, card_draw what) {
    const mote_geometry *frame = &renderer->drawing->frame;
    const draw_list *list = renderer->drawing->draw_list;
    if (list->capacity == 0 || (what.multiplying && !list->multiplies))
        return;
    if (what.is_on_device) {
        draw_cards(renderer, mote_device_cards(renderer, what.multiplying), &what);
        return;
    }

    if (!what.multiplying && renderer->drawing->lens.paint == 0 && list->grids.texel_count > 0)
        mote_gpu_upload_texels(renderer->gl, renderer->grid_texels,
                               (gpu_texels){list->grids.texels, TEXELS_PER_ROW,
                                            list->grids.texel_count / TEXELS_PER_ROW,
                                            .stride = TEXELS_PER_ROW});

    int tints = frame->multiplying_card_count, end = what.multiplying ? tints : frame->card_count;
    for (int first = what.multiplying ? 0 : tints; first < end; first += MAX_UPLOADED) {
        int count = MIN(end - first, MAX_UPLOADED);
        mote_gl_range range = mote_gpu_fill_stream(&renderer->pool, renderer->stream,
                                                   frame->cards + first, count * sizeof(mote_card));
        if (range.buffer)
            draw_cards(renderer, (gl_items){range, {.count = count}}, &what);
    }
}
