// Finds the mean depth and velocity of the cards at each pixel, by blending those in place of
// colours. A card counts by how much of it shows: by its opacity, or else by its light.
#include "render/passes/pixels.h"

#include "render/point_set.h"

#define LEAST_WEIGHT 1e-5f

// Light of this level counts as much as what is opaque.
#define STRONG_LIGHT 0.5f

static mote_vec4 grey_texel(mote_vec4 texel, bool hides) {
    float weight = hides ? texel.w : MIN(MAX(MAX(texel.x, texel.y), texel.z), 1);
    return mote_vec4_make(weight, weight, weight, texel.w);
}

bool mote_make_textures_grey(mote_drawing *drawing) {
    const draw_list *list = drawing->draw_list;
    for (int i = 0; i < list->batches.count; i++) {
        const card_batch *batch = &list->batches.items[i];
        if (batch->layer->style->shape != SHAPE_FROM_FILE)
            continue;

        mote_texture *image = &list->textures.items[batch->texture];
        int count = image->width * image->height * image->frames;
        mote_vec4 *greys = NEW_ARRAY(&drawing->memory, mote_vec4, count);
        if (!greys)
            return false;

        for (int k = 0; k < count; k++)
            greys[k] = grey_texel(image->texels[k], batch->layer->style->is_alpha);
        image->texels = greys;
    }
    return true;
}

// A volume's glow may be all that there is of it.
static void make_grids_grey(const grid_layers *grids) {
    for (int i = 0; i < grids->texel_count; i++) {
        mote_vec4 texel = grids->texels[i];
        grids->texels[i] = grey_texel(texel, texel.w > grey_texel(texel, false).x);
    }
}

// Leaves each end's weight as its red.
static void color_by_depth(const mote_drawing *drawing) {
    const draw_list *list = drawing->draw_list;
    for (int i = 0; i < list->ordered_count; i++) {
        for (int k = 0; k < 2; k++) {
            mote_card_end *end = &drawn_card(list, i)->ends[k];
            float light =
                MAX(MAX(end->color.x, end->color.y), end->color.z) * drawing->frame.exposure;
            float weight = end->color.w > 0 ? end->color.w : MIN(light / STRONG_LIGHT, BRIGHTEST);
            end->color = mote_vec4_make(
                weight, weight * view_point(&drawing->lens.eye, end->middle).z, 0, end->color.w);
        }
    }
}

static void color_by_velocity(const draw_list *list, int slot, mote_vec3 velocity) {
    for (int k = 0; k < 2 && list->depths[slot] > 0; k++) {
        mote_vec4 *color = &list->slots[slot].ends[k].color;
        *color = mote_vec4_from_vec3(mote_vec3_scale(velocity, color->x), color->w);
    }
}

// The slots are those of the grids, which stand still, and then those of each batch's rows.
static void color_by_velocities(const draw_list *list, const mote_sim *sim) {
    int slot = 0;
    while (slot < list->grids.card_count)
        color_by_velocity(list, slot++, (mote_vec3){0});

    for (int i = 0; i < list->batches.count; i++) {
        point_set points = mote_layer_points(list->batches.items[i].layer, sim);
        int per_point = slots_per_point(&list->batches.items[i]);
        for (int k = 0; k < points.sprites.count * per_point; k++)
            color_by_velocity(list, slot++, point_motion(&points, k / per_point));
    }
}

static void blend(const mote_drawing *drawing, compositor *blender, hdr_framebuffer *framebuffer) {
    const draw_list *list = drawing->draw_list;
    for (int i = 0; list->spots && i < list->ordered_count; i++)
        memcpy(list->spots[sort_item(list->scratch.order[i])].color,
               &drawn_card(list, i)->ends[0].color, sizeof(mote_vec4));

    mote_framebuffer_clear(framebuffer);
    mote_composite(blender, framebuffer, &drawing->lens.eye, queue_of(list, false));
}

static mote_vec3 blended_at(const hdr_framebuffer *framebuffer, int x, int y) {
    const framebuffer_level *level = &framebuffer->levels[0];
    const float *red = framebuffer_row(level, y) + x;
    return mote_vec3_make(red[0], red[level->stride], red[2 * level->stride]);
}

// Leaves a weight of 0 where the surface wins.
static void take_depths(const pass_pixels *pixels, const hdr_framebuffer *framebuffer,
                        float *weights) {
    size_t pixel = 0;
    for (int y = 0; y < pixels->height; y++) {
        const float *coverage = plane_row(framebuffer, framebuffer->coverage, y);
        for (int x = 0; x < pixels->width; x++, pixel++) {
            mote_vec3 sums = blended_at(framebuffer, x, y);
            float rival = pixels->depths[pixel] < MOTE_NO_DEPTH ? 1 - coverage[x] : 0;
            weights[pixel] = sums.x > MAX(rival, LEAST_WEIGHT) ? sums.x : 0;
            if (weights[pixel] > 0) {
                pixels->depths[pixel] = sums.y / sums.x;
                pixels->normals[pixel] = (mote_vec3){0};
            }
        }
    }
}

void mote_find_cards(const pass_pixels *pixels, compositor *blender, hdr_framebuffer *framebuffer,
                     float *weights, bool with_velocities) {
    const mote_drawing *drawing = pixels->drawing;
    for (int y = 0; y < pixels->height; y++)
        memcpy(plane_row(framebuffer, framebuffer->depths, y),
               pixels->depths + (size_t)y * pixels->width, pixels->width * sizeof(float));

    make_grids_grey(&drawing->draw_list->grids);
    color_by_depth(drawing);
    blend(drawing, blender, framebuffer);
    take_depths(pixels, framebuffer, weights);
    if (!with_velocities)
        return;

    color_by_velocities(drawing->draw_list, pixels->sim);
    blend(drawing, blender, framebuffer);
    size_t pixel = 0;
    for (int y = 0; y < pixels->height; y++)
        for (int x = 0; x < pixels->width; x++, pixel++)
            if (weights[pixel] > 0)
                pixels->velocities[pixel] =
                    mote_vec3_scale(blended_at(framebuffer, x, y), 1 / weights[pixel]);
}
