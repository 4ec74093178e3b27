// Fits the cards and the textures of grids' images and volumes to a view.
#include "render/geometry/grid_layers.h"

#include "data/grid.h"
#include "render/geometry/card_layer.h"

// An image's values are interpolated before they are coloured, which keeps a gradient's edges
// sharp.
#define MOST_MAGNIFIED 8 // texels to a cell
#define MOST_MAGNIFIED_TEXELS (1 << 20)
#define MOST_IMAGE_TEXELS (1 << 22)
#define MOST_TAPS 8 // along each side of a texel

#define RAYS_PER_CELL 2.0f // along each axis of the view
#define MOST_RAYS (1 << 17)
#define MOST_STEPS 64 // through a slab

// A volume is drawn this far from the middle of the view, in picture heights.
#define VIEW_HALF_WIDTH 2.0f
#define VIEW_HALF_HEIGHT 0.6f

static const mote_vec3 unit_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

// The grid's axes that run along an image's width and height, for each that it faces along.
static const int image_axes[3][2] = {{2, 1}, {0, 2}, {0, 1}};

// The frame at the centre of a layer's grid.
static sim_pose grid_pose(const render_layer *layer, const mote_sim *sim) {
    const particle_system *system = &sim->effect->systems[layer->system];
    sim_pose pose = system_pose(sim, system);
    if (is_shifted(system))
        pose.position = scene_origin(sim);
    pose.position = pose_apply(pose, vec3_of(system->info.grid->position));
    return pose;
}

bool mote_is_opaque_image(const mote_effect *effect, const render_layer *layer) {
    const grid_style *style = layer->grid;
    bool is_opaque = style && !style->is_volume && style->color[3] >= 1 &&
                     !(style->shows_colors && effect->systems[layer->system].fades);
    for (int i = 0; is_opaque && i < PALETTE_SIZE; i++)
        is_opaque = style->palette[4 * i + 3] > 0.9999f;
    return is_opaque;
}

void mote_place_image(const render_layer *layer, const mote_sim *sim, mote_vec3 place[3]) {
    const mote_grid_info *grid = sim->effect->systems[layer->system].info.grid;
    sim_pose pose = grid_pose(layer, sim);
    int normal = layer->grid->axis;
    float share = ((float)layer->grid->slice + 0.5f) / (float)grid->cells[normal] - 0.5f;

    place[0] = pose_apply(pose, mote_vec3_scale(unit_axes[normal], share * grid->size[normal]));
    for (int k = 0; k < 2; k++) {
        int axis = image_axes[normal][k];
        place[k + 1] =
            mote_quat_rotate(pose.rotation, mote_vec3_scale(unit_axes[axis], grid->size[axis] / 2));
    }
}

static void find_columns(const particle_system *system, const char *name, int count, int *columns) {
    for (int k = 0; name && k < count; k++)
        columns[k] = find_column(system, name) + k;
}

static int most_texels(const mote_grid_info *grid, const grid_style *style) {
    const int *cells = grid->cells;
    if (style->is_volume) {
        // No outline of a box is larger than three of its sides.
        double sides = (double)cells[0] * cells[1] + (double)cells[2] * (cells[0] + cells[1]);
        return (int)MIN(MAX(RAYS_PER_CELL * RAYS_PER_CELL * sides, 1 << 14), MOST_RAYS);
    }

    int64_t count = cell_count(grid) / cells[style->axis];
    int64_t magnified = MIN(count * MOST_MAGNIFIED * MOST_MAGNIFIED, MOST_MAGNIFIED_TEXELS);
    return (int)MIN(MAX(count, magnified), MOST_IMAGE_TEXELS);
}

bool mote_add_grid_layer(arena *memory, grid_layers *layers, const mote_effect *effect,
                         const render_layer *drawn, int texture) {
    const particle_system *system = &effect->systems[drawn->system];
    const grid_style *style = drawn->grid;
    grid_layer added = {drawn, system->info.grid, .texture = texture,
                        .most_texels = most_texels(system->info.grid, style)};
    for (int k = 0; k < GRID_COLUMNS; k++)
        added.columns[k] = NO_COLUMN;
    find_columns(system, style->attribute, style->components, added.columns);
    find_columns(system, style->emission, 1, added.columns + EMISSION);
    find_columns(system, style->is_volume && style->shows_colors ? "Cd.r" : NULL, 3,
                 added.columns + ALBEDO);

    int cards = style->is_volume ? VOLUME_SLABS : 1;
    int64_t total =
        layers->most_texels + ROUND_UP((int64_t)cards * added.most_texels, TEXELS_PER_ROW);
    if (total > INT32_MAX / 4)
        return false;

    layers->context = effect->context;
    layers->most_cards += cards;
    layers->most_texels = (int)total;
    return PUSH(memory, layers->all, added);
}

// Pages that are never painted, as with a GPU sim, are never touched.
bool mote_reserve_grid_layers(arena *memory, grid_layers *layers) {
    if (layers->all.count == 0)
        return true;

    layers->cards = NEW_ARRAY(memory, mote_card, layers->most_cards);
    layers->keys = NEW_ARRAY(memory, uint32_t, layers->most_cards);
    layers->planes = NEW_ARRAY(memory, image_plane, layers->all.count);
    bool ok =
        layers->planes && layers->cards && layers->keys &&
        mote_replace(layers->context, &layers->texels, layers->most_texels, sizeof(mote_vec4));
    for (int i = 0; ok && i < layers->all.count; i++) {
        grid_layer *layer = &layers->all.items[i];
        ok = !layer->source->grid->is_volume ||
             mote_replace(layers->context, &layer->voxels, cell_count(layer->grid),
                          sizeof(mote_vec4));
    }
    return ok;
}

void mote_release_grid_layers(grid_layers *layers) {
    for (int i = 0; i < layers->all.count; i++)
        mote_release(layers->context, layers->all.items[i].voxels);
    if (layers->texels)
        mote_release(layers->context, layers->texels);
}

// `place` is as an image's.
static mote_card *add_card(grid_layers *layers, const grid_layer *layer, const mote_vec3 place[3],
                           float blur, float depth) {
    mote_vec3 along = mote_vec3_scale(place[1], 1 + blur),
              side = mote_vec3_scale(place[2], 1 + blur);
    mote_card *card = &layers->cards[layers->card_count];
    *card = (mote_card){{{mote_vec3_sub(place[0], along), 0, side, blur, {1, 1, 1, 1}},
                         {mote_vec3_add(place[0], along), 1, side, blur, {1, 1, 1, 1}}},
                        .texture = layer->texture};
    layers->keys[layers->card_count++] = ~bits_of_float(depth);
    return card;
}

// Gives an image a whole number of texels to a cell, or of cells to a texel, near one to a pixel.
static void size_image(grid_layer *layer, float pixels_per_cell, mote_texture *texture) {
    grid_uniforms *uniforms = &layer->uniforms;
    int columns = uniforms->cells.x, rows = uniforms->cells.y;
    float room = sqrtf((float)layer->most_texels / ((float)columns * (float)rows));
    int finer = (int)mote_clamp(MIN(0.8f * pixels_per_cell + 0.5f, room), 1, MOST_MAGNIFIED);
    int coarser = (int)mote_clamp(1 / pixels_per_cell + 0.3f, 1, (float)MAX(columns, rows));
    while ((int64_t)DIVIDE_UP(columns, coarser) * DIVIDE_UP(rows, coarser) > layer->most_texels)
        coarser++;
    while (finer > 1 && columns * rows * finer * finer > layer->most_texels)
        finer--;

    texture->width = DIVIDE_UP(columns * finer, coarser);
    texture->height = DIVIDE_UP(rows * finer, coarser);
    uniforms->taps = MIN(coarser, MOST_TAPS);
    float across = (float)columns / (float)(texture->width * uniforms->taps);
    float up = (float)rows / (float)(texture->height * uniforms->taps);
    uniforms->window = mote_vec4_make(across / 2 - 0.5f, up / 2 - 0.5f, across, up);
}

// What is within `margin` of the plane lies on the image.
static image_plane plane_of(const view *eye, const mote_vec3 place[3], float margin, float depth) {
    mote_vec3 away = mote_vec3_cross(mote_vec3_normalize(place[1]), mote_vec3_normalize(place[2]));
    mote_vec3 sight = eye->perspective ? mote_vec3_sub(place[0], eye->position) : eye->forward;
    away = mote_vec3_dot(away, sight) < 0 ? mote_vec3_negate(away) : away;
    return (image_plane){away, mote_vec3_dot(away, place[0]) + margin, depth};
}

static bool aim_image(grid_layers *layers, grid_layer *layer, const mote_sim *sim,
                      const frame_camera *lens, mote_texture *texture) {
    const view *eye = &lens->eye;
    mote_vec3 place[3];
    mote_place_image(layer->source, sim, place);
    float middle = view_point(eye, place[0]).z;
    float reach = fabsf(view_vector(eye, place[1]).z) + fabsf(view_vector(eye, place[2]).z);
    if (!(middle + reach > 0))
        return false;

    const int *cells = layer->grid->cells, *axes = image_axes[layer->source->grid->axis];
    const int strides[3] = {1, cells[0], cells[0] * cells[1]};
    grid_uniforms *uniforms = &layer->uniforms;
    uniforms->cells = (int3){cells[axes[0]], cells[axes[1]], 1};
    uniforms->strides = (int3){strides[axes[0]], strides[axes[1]], 0};
    uniforms->first_row = layer->source->grid->slice * strides[layer->source->grid->axis];

    float width = 2 * mote_vec3_length(place[1]), height = 2 * mote_vec3_length(place[2]);
    float cell = MAX(width / (float)uniforms->cells.x, height / (float)uniforms->cells.y);
    size_image(layer, cell / lens_pixel_at(lens, MAX(middle - reach / 2, cell)), texture);

    bool has_backing = layer->source->has_backing;
    float pixel = lens_pixel_at(lens, MAX(middle, reach));
    mote_card *card = add_card(layers, layer, place, MIN(pixel / MAX(width, height), 1),
                               has_backing ? FARTHEST : middle + reach + pixel);
    if (!has_backing)
        layers->planes[layers->plane_count++] =
            plane_of(eye, place, pixel / 4, middle + reach + pixel);
    card->softness = 2 * pixel;
    card->ends[0].color.w = card->ends[1].color.w = has_backing ? 0 : 1;
    return true;
}

// The part of the view plane that a grid's box covers, and as z its depths.
static void bound_volume(const grid_layer *layer, sim_pose pose, const view *eye, mote_vec3 *low,
                         mote_vec3 *high) {
    mote_vec3 limit = {VIEW_HALF_WIDTH / eye->zoom, VIEW_HALF_HEIGHT / eye->zoom, FARTHEST};
    *low = limit;
    *high = mote_vec3_negate(limit);
    for (int i = 0; i < 8; i++) {
        mote_vec3 signs = {i & 1 ? 0.5f : -0.5f, i & 2 ? 0.5f : -0.5f, i & 4 ? 0.5f : -0.5f};
        mote_vec3 at =
            view_point(eye, pose_apply(pose, mote_vec3_mul(signs, vec3_of(layer->grid->size))));
        bool is_behind = eye->perspective && at.z <= 0;
        mote_vec2 seen = is_behind ? mote_vec2_make(limit.x, limit.y) : to_view_plane(eye, at);
        float sign = is_behind ? -1 : 1;
        *low = mote_vec3_min(*low, mote_vec3_make(sign * seen.x, sign * seen.y, at.z));
        *high = mote_vec3_max(*high, mote_vec3_make(seen.x, seen.y, at.z));
    }
    *low = mote_vec3_max(*low, mote_vec3_make(-limit.x, -limit.y, 0));
    *high = mote_vec3_min(*high, limit);
}

static mote_vec3 in_cells(const mote_grid_info *grid, sim_pose pose, mote_vec3 v) {
    mote_vec3 own = mote_quat_rotate(mote_quat_inverse(pose.rotation), v);
    return mote_vec3_make(own.x * (float)grid->cells[0] / grid->size[0],
                          own.y * (float)grid->cells[1] / grid->size[1],
                          own.z * (float)grid->cells[2] / grid->size[2]);
}

static void set_volume_axes(grid_layer *layer, sim_pose pose, const view *eye,
                            const lighting *lights) {
    const mote_grid_info *grid = layer->grid;
    const int *cells = grid->cells;
    grid_uniforms *uniforms = &layer->uniforms;
    mote_vec3 centre = {(float)(cells[0] - 1) / 2, (float)(cells[1] - 1) / 2,
                        (float)(cells[2] - 1) / 2};
    uniforms->cells = (int3){cells[0], cells[1], cells[2]};
    uniforms->strides = (int3){1, cells[0], cells[0] * cells[1]};
    uniforms->eye =
        mote_vec3_add(centre, in_cells(grid, pose, mote_vec3_sub(eye->position, pose.position)));
    uniforms->right = in_cells(grid, pose, eye->right);
    uniforms->up = in_cells(grid, pose, eye->up);
    uniforms->forward = in_cells(grid, pose, eye->forward);
    uniforms->perspective = eye->perspective;

    float fade = MAX(layer->source->grid->fade, 1e-6f);
    uniforms->per_fade = mote_vec3_make(1 / (fade * (float)cells[0]), 1 / (fade * (float)cells[1]),
                                        1 / (fade * (float)cells[2]));

    mote_vec3 *steps[3] = {&uniforms->cell_x, &uniforms->cell_y, &uniforms->cell_z};
    uniforms->corner = mote_vec3_sub(pose.position, lights->centre);
    uniforms->cell_volume = grid->size[0] * grid->size[1] * grid->size[2] / (float)cell_count(grid);
    layer->first_cell = view_point(eye, pose.position);
    for (int k = 0; k < 3; k++) {
        mote_vec3 side = mote_vec3_scale(unit_axes[k], grid->size[k] / (float)cells[k]);
        *steps[k] = mote_quat_rotate(pose.rotation, side);
        uniforms->corner =
            mote_vec3_add_scaled(uniforms->corner, *steps[k], (float)(1 - cells[k]) / 2);
        layer->cell_axes[k] = view_vector(eye, *steps[k]);
        layer->first_cell =
            mote_vec3_add_scaled(layer->first_cell, layer->cell_axes[k], (float)(1 - cells[k]) / 2);
    }

    mote_vec3 to_light = in_cells(grid, pose, lights->key.from);
    uniforms->light_step = 1 / mote_vec3_length(to_light);
    uniforms->to_light = mote_vec3_scale(to_light, uniforms->light_step);
    uniforms->light_color = lights->key.color;
    uniforms->ambient = lights->key.ambient;
    uniforms->has_haze = lights->haze.has_matter;
    uniforms->has_other_lights = lights->haze.has_matter && has_other_lights(lights);
}

// There is at most a ray to a pixel.
static void size_volume(grid_layer *layer, const frame_camera *lens, mote_vec3 low,
                        mote_vec3 extent, mote_texture *texture) {
    grid_uniforms *uniforms = &layer->uniforms;
    float scale = lens->eye.perspective ? low.z + extent.z / 2 : 1;
    float cells = MAX(mote_vec3_length(uniforms->right), mote_vec3_length(uniforms->up));
    float wanted = MAX(RAYS_PER_CELL * cells * scale, 128 / MAX(extent.x, extent.y));
    float rays = MIN(MIN(wanted, lens->pixels_per_metre),
                     sqrtf((float)layer->most_texels / (extent.x * extent.y)));

    texture->width = (int)mote_clamp(rays * extent.x + 0.5f, 1, (float)layer->most_texels);
    texture->height = (int)mote_clamp(rays * extent.y + 0.5f, 1, (float)MOST_RAYS);
    texture->height = MIN(texture->height, layer->most_texels / texture->width);
    mote_vec2 step = {extent.x / (float)texture->width, extent.y / (float)texture->height};
    uniforms->window = mote_vec4_make(low.x + step.x / 2, low.y + step.y / 2, step.x, step.y);

    uniforms->nearest = low.z;
    uniforms->thickness = extent.z / VOLUME_SLABS;
    uniforms->steps = (int)mote_clamp(
        ceilf(uniforms->thickness * mote_vec3_length(uniforms->forward)), 1, MOST_STEPS);
}

// A slab's card is at its back, and fades out over its thickness as a solid comes into it.
static bool aim_volume(grid_layers *layers, grid_layer *layer, const mote_sim *sim,
                       const frame_camera *lens, const lighting *lights, mote_texture *texture) {
    const view *eye = &lens->eye;
    sim_pose pose = grid_pose(layer->source, sim);
    set_volume_axes(layer, pose, eye, lights);
    mote_vec3 low, high;
    bound_volume(layer, pose, eye, &low, &high);
    mote_vec3 extent = mote_vec3_sub(high, low);
    if (!(extent.x > 0 && extent.y > 0 && extent.z > 0))
        return false;

    size_volume(layer, lens, low, extent, texture);
    mote_vec2 middle = {low.x + extent.x / 2, low.y + extent.y / 2};
    float thickness = layer->uniforms.thickness;

    for (int slab = 0; slab < VOLUME_SLABS; slab++) {
        float back = low.z + (float)(slab + 1) * thickness;
        float scale = eye->perspective ? back : 1;
        mote_vec3 place[3] = {mote_vec3_add(mote_vec3_add_scaled(eye->position, eye->forward, back),
                                            from_view_plane(eye, mote_vec2_scale(middle, scale))),
                              mote_vec3_scale(eye->right, scale * extent.x / 2),
                              mote_vec3_scale(eye->up, scale * extent.y / 2)};
        mote_card *card = add_card(layers, layer, place, 0, back - thickness / 2);
        card->frame = (float)slab;
        card->softness = thickness;
    }
    return true;
}

static grid_uniforms uniforms_of(const render_layer *drawn, bool is_tone_mapped) {
    const grid_style *style = drawn->grid;
    const float *color = style->color;
    return (grid_uniforms){.components = style->components,
                           .shows_colors = style->shows_colors,
                           .tint = {MAX(color[0], 0), MAX(color[1], 0), MAX(color[2], 0),
                                    style->is_volume ? 1 : color[3]},
                           .range_start = drawn->range[0],
                           .range_scale = 1 / (drawn->range[1] - drawn->range[0]),
                           .is_tone_mapped = is_tone_mapped,
                           .extinction_scale = drawn->extinction * mote_clamp(color[3], 0, 1),
                           .glow = style->emission ? drawn->glow : 0,
                           .shadow = style->shadow};
}

void mote_aim_grid_layers(grid_layers *layers, const mote_sim *sim, const frame_camera *lens,
                          const lighting *lights, mote_texture *textures) {
    static const mote_vec4 clear = {0};
    int used = 0;
    layers->card_count = layers->plane_count = 0;

    for (int i = 0; i < layers->all.count; i++) {
        grid_layer *layer = &layers->all.items[i];
        bool is_volume = layer->source->grid->is_volume;
        mote_texture texture = {.frames = is_volume ? VOLUME_SLABS : 1,
                                .texels = layers->texels + used};
        layer->uniforms = uniforms_of(layer->source, layers->is_tone_mapped);
        layer->first_texel = used;
        layer->is_seen = is_volume ? aim_volume(layers, layer, sim, lens, lights, &texture)
                                   : aim_image(layers, layer, sim, lens, &texture);
        textures[layer->texture] = layer->is_seen ? texture : (mote_texture){1, 1, 1, &clear};
        used += texture.width * texture.height * texture.frames;
    }
    layers->texel_count = ROUND_UP(used, TEXELS_PER_ROW);

    for (int i = 0; i < layers->card_count; i++)
        layers->keys[i] = ~bits_of_float(
            sorting_depth(layers, &layers->cards[i], float_of_bits(~layers->keys[i])));
}
