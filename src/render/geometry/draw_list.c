// The draw list: the cards of all layers, in the order in which they are drawn.
#include "render/geometry/draw_list.h"

#include "base/context.h"
#include "base/pages.h"
#include "base/simd/dispatch.h"
#include "base/threads/parallel.h"
#include "render/geometry/card_layer.h"
#include "render/geometry/textures.h"

#include <limits.h>

#define FIRST_FACES 4096 // that there is room for
#define SPOT_GROUP 64    // cards, which stay in the L1 cache

static float shaded_area(const mote_texture *image) {
    if (!image)
        return MOTE_PI / 5 * SPOT_REACH * SPOT_REACH / 4;

    double sum = 0;
    int count = image->width * image->height * image->frames;
    for (int i = 0; i < count; i++)
        sum += image->texels[i].w;
    return (float)(sum / count * image->width / image->height);
}

static bool reaches_corners(const mote_texture *image) {
    const mote_vec4 *bottom = image->texels;
    const mote_vec4 *top = bottom + (size_t)(image->height - 1) * image->width;
    int right = image->width - 1;
    return MIN(MIN(bottom[0].w, bottom[right].w), MIN(top[0].w, top[right].w)) > 0.05f;
}

static bool may_abut(const point_style *style) {
    return style->kind == STYLE_SPRITES && style->facing.kind != FACING_RANDOM;
}

static bool has_bokeh(const draw_list *list, const point_style *style) {
    return list->bokeh_sides > 0 && style->kind == STYLE_SPRITES && style->shape == SHAPE_SPOT &&
           style->facing.kind == FACING_CAMERA;
}

static bool add_bokeh(arena *memory, draw_list *list) {
    mote_texture image;
    list->bokeh = list->textures.count;
    return mote_make_bokeh(memory, list->bokeh_sides, &image) &&
           PUSH(memory, list->textures, image);
}

// Layers with the same built-in shape share its texture, unless only one has tiles.
static bool add_batch(arena *memory, draw_list *list, const render_layer *layer) {
    const point_style *style = layer->style;
    card_batch added = {layer, MOTE_NO_TEXTURE, .area = shaded_area(NULL)};
    for (int i = 0; i < list->batches.count && style->shape != SHAPE_FROM_FILE; i++) {
        const card_batch *other = &list->batches.items[i];
        if (other->layer->style->shape == style->shape &&
            (style->shape != SHAPE_SQUARE || other->is_tile == may_abut(style)))
            added = *other;
    }

    if (style->shape != SHAPE_SPOT && added.texture == MOTE_NO_TEXTURE) {
        mote_texture image;
        if (!mote_make_texture(memory, style, &image) || !PUSH(memory, list->textures, image))
            return false;
        added = (card_batch){layer, list->textures.count - 1, shaded_area(&image),
                             .is_tile = may_abut(style) && reaches_corners(&image)};
    }
    if (has_bokeh(list, style) && list->bokeh == MOTE_NO_TEXTURE && !add_bokeh(memory, list))
        return false;

    added.layer = layer;
    added.bokeh = has_bokeh(list, style) ? list->bokeh : MOTE_NO_TEXTURE;
    list->multiplies |= style->multiplies;
    list->has_plexus |= style->kind == STYLE_PLEXUS;
    return PUSH(memory, list->batches, added);
}

static bool is_plain(const point_style *style) {
    return style && style->kind == STYLE_SPRITES && style->shape == SHAPE_SPOT &&
           style->facing.kind == FACING_CAMERA && !is_adjusted(style);
}

static bool classify_layers(arena *memory, draw_list *list, const render_settings *settings,
                            bool keeps_dots) {
    const render_layer *end = settings->layers.items + settings->layers.count;
    for (const render_layer *layer = settings->layers.items; layer < end; layer++)
        list->is_sorted |=
            layer->style ? layer->style->is_alpha : layer->grid && !layer->has_backing;

    for (const render_layer *layer = settings->layers.items; layer < end; layer++) {
        const point_style *style = layer->style;
        if (!style || style->kind >= STYLE_MESHES)
            continue;

        bool is_dots = keeps_dots && !list->is_sorted && is_plain(style);
        mote_dots dots = {layer->system, layer->size, vec3_of(layer->tint)};
        if (is_dots ? !PUSH(memory, list->dots, dots) || !PUSH(memory, list->dot_layers, layer)
                    : !add_batch(memory, list, layer))
            return false;
    }
    return true;
}

bool mote_draw_list_begin_sorting(arena *memory, draw_list *list, const render_settings *settings) {
    int batches = list->batches.count;
    for (int i = 0; !list->is_sorted && list->dots.count > 0 && i < settings->layers.count; i++) {
        const render_layer *layer = &settings->layers.items[i];
        if (is_plain(layer->style) && !add_batch(memory, list, layer)) {
            list->batches.count = batches;
            return false;
        }
    }

    for (int i = 0; i < list->dots.count; i++)
        list->dots.items[i] = (mote_dots){.system = list->dots.items[i].system};
    list->is_sorted = true;
    return true;
}

// A point that outlasts a loop plays its flipbook a whole number of times in each lap.
static void close_flipbooks(const draw_list *list, const mote_effect *effect) {
    for (int i = 0; effect->loop_steps > 0 && i < list->batches.count; i++) {
        const card_batch *batch = &list->batches.items[i];
        const look_columns *looks = &effect->systems[batch->layer->system].looks;
        float *fps = &batch->layer->style->frames.fps;
        if (*fps > 0 && (looks->life == NO_COLUMN || looks->age == NO_COLUMN)) {
            double once = list->textures.items[batch->texture].frames / loop_seconds(effect);
            *fps = (float)(once * fmax(round(*fps / once), 1));
        }
    }
}

static bool add_skins(arena *memory, draw_list *list, const solids *meshes, mote_geometry *frame) {
    mote_skin *skins = NEW_ARRAY(memory, mote_skin, meshes->sources.count + 1);
    for (int i = 0; skins && i < meshes->sources.count; i++) {
        const mesh_skin *own = &meshes->sources.items[i].skin;
        skins[i] = (mote_skin){own->uvs, own->uvs ? list->skin_count++ : MOTE_NO_TEXTURE};
        if (own->uvs && !PUSH(memory, list->textures, own->image))
            return false;
    }
    frame->skins = skins;
    return skins != NULL;
}

static bool add_face_texture(arena *memory, draw_list *list) {
    static const mote_vec4 white = {1, 1, 1, 1};
    list->faces.texture = list->textures.count;
    return PUSH(memory, list->textures, (mote_texture){1, 1, 1, &white});
}

static bool add_grids(arena *memory, draw_list *list, const mote_effect *effect,
                      const render_settings *settings) {
    static const mote_vec4 clear = {0};
    for (int i = 0; i < settings->layers.count; i++) {
        const render_layer *layer = &settings->layers.items[i];
        if (layer->grid &&
            !(mote_add_grid_layer(memory, &list->grids, effect, layer, list->textures.count) &&
              PUSH(memory, list->textures, (mote_texture){1, 1, 1, &clear})))
            return false;
    }
    return mote_reserve_grid_layers(memory, &list->grids);
}

static bool name_textures(arena *memory, const draw_list *list, const solids *meshes,
                          mote_geometry *frame) {
    const char **names = NEW_ARRAY(memory, const char *, list->textures.count + 1);
    for (int i = 0; names && i < list->batches.count; i++)
        if (list->batches.items[i].texture != MOTE_NO_TEXTURE)
            names[list->batches.items[i].texture] = list->batches.items[i].layer->style->image.name;
    for (int i = 0; names && i < meshes->sources.count; i++)
        if (frame->skins[i].uvs)
            names[frame->skins[i].texture] = solid_meshes(meshes, i)->style->image.name;
    frame->texture_names = names;
    return names != NULL;
}

static bool may_have_spots(const card_batch *batch) {
    const point_style *style = batch->layer->style;
    return batch->texture == MOTE_NO_TEXTURE && !style->multiplies &&
           (style->kind == STYLE_SPRITES || style->kind == STYLE_VOLUME);
}

bool mote_draw_list_reserve(draw_list *list, const int *capacities) {
    int64_t slots = (int64_t)list->faces.room + list->grids.most_cards;
    int heads = 0, joined = 0, lines = 0;
    bool has_spots = false;
    for (int i = 0; i < list->batches.count; i++) {
        const render_layer *layer = list->batches.items[i].layer;
        slots += (int64_t)capacities[layer->system] * slots_per_point(&list->batches.items[i]);
        has_spots |= may_have_spots(&list->batches.items[i]);
        if (layer->style->kind == STYLE_PLEXUS) {
            joined = MAX(joined, capacities[layer->system]);
            lines = MAX(lines, layer->style->lines);
        }
        if (layer->style->head >= 0)
            heads = MAX(heads, capacities[layer->style->head]);
    }

    size_t count = (size_t)slots + MAX_LANES;
    size_t longest = MAX(count, (size_t)heads);
    if (slots > INT_MAX - CARD_CHUNK ||
        (has_spots && !mote_replace(list->context, &list->spots, count, sizeof(round_spot))) ||
        (list->has_plexus && !mote_reserve_plexus(&list->plexus, list->context, joined, lines)) ||
        !mote_replace(list->context, &list->slots, count, 2 * sizeof(mote_card)) ||
        !mote_replace(list->context, &list->depths, count, sizeof(float)) ||
        !mote_replace(list->context, &list->ranks, count, sizeof(uint32_t)) ||
        !mote_replace(list->context, &list->scratch.order, longest, 3 * sizeof(sort_entry)))
        return false;

    // These are read or written out of order.
    mote_prefer_large_pages(list->spots, has_spots ? count * sizeof(round_spot) : 0);
    mote_prefer_large_pages(list->ranks, count * sizeof(uint32_t));
    mote_prefer_large_pages(list->scratch.order, 2 * longest * sizeof(sort_entry));

    list->capacity = (int)slots;
    list->faces.cards = list->slots;
    list->faces.depths = list->depths;
    list->faces.ranks = list->ranks;
    list->ordered = list->slots + count;
    list->scratch.spare = list->scratch.order + longest;
    list->scratch.parents = list->scratch.spare + longest;
    return true;
}

draw_list *mote_draw_list_create(arena *memory, const mote_effect *effect,
                                 const render_settings *settings, const solids *meshes,
                                 bool keeps_dots, mote_geometry *frame) {
    draw_list *list = NEW(memory, draw_list);
    if (!list)
        return NULL;

    list->context = effect->context;
    list->is_sorted = meshes->fades;
    list->faces = (face_list){.texture = MOTE_NO_TEXTURE, .room = meshes->fades ? FIRST_FACES : 0};
    list->bokeh_sides = effect->style.camera.bokeh_sides;
    list->bokeh = MOTE_NO_TEXTURE;
    bool may_blur = effect->style.shutter > 0 || list->bokeh_sides > 0 ||
                    has_trails(&effect->style) ||
                    is_animated(&effect->style.values, offsetof(scene_style, shutter));
    if (!add_skins(memory, list, meshes, frame) ||
        !classify_layers(memory, list, settings, keeps_dots && !may_blur) ||
        (meshes->has_alpha && !add_face_texture(memory, list)) ||
        !add_grids(memory, list, effect, settings) || !name_textures(memory, list, meshes, frame)) {
        mote_release_grid_layers(&list->grids);
        return NULL;
    }

    close_flipbooks(list, effect);
    frame->textures = list->textures.items;
    frame->texture_count = list->textures.count;
    frame->changing_texture_count = list->grids.all.count;
    frame->dots = list->dots.items;
    frame->dots_count = list->dots.count;
    return list;
}

void mote_restyle_dots(draw_list *list) {
    for (int i = 0; i < list->dots.count; i++) {
        const render_layer *layer = list->dot_layers.items[i];
        list->dots.items[i] = (mote_dots){layer->system, layer->size, vec3_of(layer->tint)};
    }
}

void mote_draw_list_destroy(draw_list *list) {
    if (!list)
        return;

    mote_release_grid_layers(&list->grids);
    mote_release_plexus(&list->plexus, list->context);
    mote_release(list->context, list->slots);
    mote_release(list->context, list->spots);
    mote_release(list->context, list->depths);
    mote_release(list->context, list->ranks);
    mote_release(list->context, list->scratch.order);
}

typedef struct batch_job {
    card_layer layer;
    uint32_t *ranks;
    uint32_t number;
    int per_point;
    round_spot *spots; // NULL unless they are to be found
    bool skips_cards;
} batch_job;

// At equal depths, as in a flat scene, later layers and younger particles lie on top. Row order
// would not do, since deaths move rows.
static void rank_rows(const batch_job *job, int first, int end) {
    const point_set points = job->layer.points;
    const uint32_t layer_bits = job->number << RANK_BITS;
    const int per_point = job->per_point;
    for (int k = 0; k < per_point; k++)
        for (int row = first; row < end; row++)
            job->ranks[row * per_point + k] = layer_bits | (point_rank(&points, row) & RANK_MASK);

    float *depths = job->layer.depths;
    for (int slot = first * per_point; points.style->multiplies && slot < end * per_point; slot++)
        depths[slot] = depths[slot] > 0 ? BEHIND_ALL : 0;
}

// A million cards would spend most of their time on the way to memory and back, so those that are
// spots need not go there.
static void make_spots(const batch_job *job, int first, int end) {
    const card_layer *layer = &job->layer;
    spot_finder *find = LANES_CHOOSE(layer->simd, mote_find_round_spots);
    mote_card cards[SPOT_GROUP] = {0};
    for (int row = first; row < end; row += SPOT_GROUP) {
        int count = MIN(SPOT_GROUP, end - row);
        mote_make_billboards(layer, row, row + count, cards);
        find(layer->lens, cards, count, job->spots + row);
        for (int i = 0; i < count; i++)
            if (!job->skips_cards || job->spots[row + i].radius == 0)
                layer->cards[row + i] = cards[i];
    }
}

static void make_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const batch_job *job = argument;
    int first = chunk * CARD_CHUNK, end = MIN(first + CARD_CHUNK, job->layer.points.sprites.count);
    if (job->spots)
        make_spots(job, first, end);
    else
        mote_make_billboards(&job->layer, first, end, job->layer.cards + first);
    rank_rows(job, first, end);
}

// Fills slots with one batch's cards. Returns how many slots it took.
static int build_batch(const draw_list *list, int number, const mote_sim *sim,
                       const frame_camera *lens, const lighting *lights, card_slots to) {
    const card_batch *batch = &list->batches.items[number];
    style_kind kind = batch->layer->style->kind;
    batch_job job = {{mote_layer_points(batch->layer, sim), lens, batch->texture,
                      batch->texture < 0 ? NULL : &list->textures.items[batch->texture],
                      kind == STYLE_VOLUME ? lights : NULL, to.cards, to.depths, batch->is_tile,
                      is_adjusted(batch->layer->style), list->context->desc.simd, batch->bokeh},
                     to.ranks,
                     (uint32_t)number,
                     slots_per_point(batch),
                     .skips_cards = list->skips_cards};

    int count = job.layer.points.sprites.count;
    round_spot *spots = found_spots(list) ? list->spots + (to.cards - list->slots) : NULL;
    if (may_have_spots(batch))
        job.spots = spots;
    else if (spots)
        memset(spots, 0, (size_t)count * job.per_point * sizeof *spots);

    if (kind == STYLE_RIBBONS) {
        for (int row = 0; row < count; row++)
            to.ranks[row] = point_rank(&job.layer.points, row);
        mote_make_ribbons(&job.layer, sim, to.ranks, &list->scratch);
        rank_rows(&job, 0, count);
    } else if (kind == STYLE_PLEXUS) {
        mote_make_plexus(&job.layer, list->context, &list->plexus);
        rank_rows(&job, 0, count);
    } else if (count <= CARD_CHUNK) {
        make_chunk(&job, 0, 0);
    } else {
        mote_parallel_for(list->context, DIVIDE_UP(count, CARD_CHUNK), make_chunk, &job);
    }
    return count * job.per_point;
}

int mote_draw_list_fill(const draw_list *list, const mote_sim *sim, const frame_camera *lens,
                        const lighting *lights, card_slots to) {
    int slots = 0;
    for (int i = 0; i < list->batches.count; i++)
        if (has_cards_for(&list->batches.items[i], lens))
            slots += build_batch(list, i, sim, lens, lights, slots_from(to, slots));
    return slots;
}

// As build_batch, for all grids.
static int build_grids(draw_list *list, const mote_sim *sim, const frame_camera *lens,
                       const lighting *lights, int first) {
    grid_layers *grids = &list->grids;
    mote_aim_grid_layers(grids, sim, lens, lights, list->textures.items);
    mote_paint_grid_layers(grids, sim, &lights->haze, list->textures.items);
    for (int i = 0; i < grids->card_count; i++) {
        list->slots[first + i] = grids->cards[i];
        list->depths[first + i] = float_of_bits(~grids->keys[i]);
        list->ranks[first + i] = 0;
    }
    return grids->card_count;
}

static void gather_chunk(void *job, int chunk, int worker) {
    (void)worker;
    const draw_list *list = job;
    int end = MIN((chunk + 1) * CARD_CHUNK, list->ordered_count);

    for (int i = chunk * CARD_CHUNK; i < end; i++) {
        const mote_card *coming = drawn_card(list, MIN(i + 16, end - 1));
        PREFETCH(coming);
        PREFETCH(&coming->softness);
        list->ordered[i] = *drawn_card(list, i);
    }
}

void mote_draw_list_build(draw_list *list, const mote_sim *sim, const frame_camera *lens,
                          const lighting *lights, mote_geometry *frame) {
    int faces = lens->paint > 0 ? 0 : (int)list->faces.count;
    int slots = lens->paint > 0 ? 0 : faces + build_grids(list, sim, lens, lights, faces);
    int after_grids = slots;
    if (found_spots(list))
        memset(list->spots, 0, (size_t)slots * sizeof *list->spots);
    slots += mote_draw_list_fill(
        list, sim, lens, lights,
        slots_from((card_slots){list->slots, list->depths, list->ranks}, slots));

    for (int slot = 0; list->grids.plane_count > 0 && slot < slots; slot++)
        if (list->depths[slot] > 0 && list->depths[slot] < BEHIND_ALL &&
            (slot < faces || slot >= after_grids))
            list->depths[slot] =
                sorting_depth(&list->grids, &list->slots[slot], list->depths[slot]);

    int count =
        mote_order_by_depth(list->context, list->depths, list->is_sorted ? list->ranks : NULL,
                            slots, list->scratch.order, list->scratch.spare);
    frame->card_count = list->ordered_count = count;
    frame->multiplying_card_count = count_multiplying(list->scratch.order, count);
    frame->cards = list->slots;
    if (list->leaves_slots || (count == slots && !list->is_sorted))
        return;

    mote_parallel_for(list->context, DIVIDE_UP(count, CARD_CHUNK), gather_chunk, list);
    frame->cards = list->ordered;
}
