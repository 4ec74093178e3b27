// Writes a list's records, and builds its broad phase.
#include "collide/list.h"

#include "collide/parts.h"
#include "math/components.h"
#include "mote/math/elementary.h"
#include "mote/math/quat.h"
#include "mote/math/shapes.h"

#define MIN_SLICES 16
#define MAX_SLICES 256

#define ENDLESS_REACH 2.0f // m: how much of a plane, a terrain or a formula counts as its surface

bool mote_create_collider_list(arena *memory, int capacity, collider_list *list) {
    int slices = MIN(MAX(4 * capacity, MIN_SLICES), MAX_SLICES);
    int mask_words = 2 * DIVIDE_UP(capacity, 64);
    int masks = LIST_RECORDS + capacity * RECORD_WORDS;
    *list = (collider_list){.word_count = masks + 6 * slices * mask_words};
    list->words = NEW_ARRAY(memory, uint32_t, list->word_count);
    if (!list->words)
        return false;

    list->words[LIST_SLICES] = (uint32_t)slices;
    list->words[LIST_MASKS] = (uint32_t)masks;
    list->words[LIST_MASK_WORDS] = (uint32_t)mask_words;
    mote_index_colliders(list, 0);
    return true;
}

// Rounding leaves axes not quite square, so this takes their true inverse.
mote_mat3 mote_turning_between(mote_mat3 earlier, mote_mat3 axes) {
    mote_mat3 inverse = mote_mat3_transpose(axes);
    mote_mat3_inverse(axes, &inverse);
    return mote_mat3_transpose(mote_mat3_mul(earlier, inverse));
}

mote_vec3 mote_spin_of(mote_mat3 turning) {
    mote_quat q = mote_quat_from_mat3(turning);
    vec3 axis = scaled(vec3(q.x, q.y, q.z), sideOf(q.w));
    return scaled(mote_vec3_normalize(axis), 2 * mote_atan2(lengthOf(axis), fabsf(q.w)));
}

// Bounds

static mote_aabb3 box_about_origin(vec3 half) {
    return (mote_aabb3){negated(half), half};
}

static mote_aabb3 scaled_box(Words corners, float scale) {
    return (mote_aabb3){scaled(vec3At(corners, 0), scale), scaled(vec3At(corners, 3), scale)};
}

// Of the solid, in the collider's own axes.
static mote_aabb3 local_bounds(const placed_collider *placed, Words shapes) {
    mote_aabb3 all = box_about_origin(vec3(FAR, FAR, FAR));
    vec3 size = placed->size;
    if (placed->contains)
        return all;

    switch (placed->shape) {
    case SHAPE_SPHERE:
        return box_about_origin(vec3(size.x, size.x, size.x));
    case SHAPE_CAPSULE:
        return box_about_origin(vec3(size.x, size.x + 0.5f * size.y, size.x));
    case SHAPE_BOX:
        return box_about_origin(scaled(size, 0.5f));
    case SHAPE_MESH:
        return scaled_box(shapes + placed->tree + TREE_MIN, size.x);
    case SHAPE_GRID:
        return scaled_box(shapes + placed->field + FIELD_MIN, size.x);
    case SHAPE_HEIGHT_MAP:
        all.max.y = size.y * floatAt(shapes + placed->field, FIELD_MAX + 1);
        return all;
    default:
        all.max.y = 0;
        return all;
    }
}

static mote_aabb3 rotated_bounds(mote_aabb3 box, mote_mat3 axes) {
    mote_aabb3 rotated = {{0, 0, 0}, {0, 0, 0}};
    for (int axis = 0; axis < 3; axis++) {
        vec3 a = scaled(axes.columns[axis], component_of(box.min, axis));
        vec3 b = scaled(axes.columns[axis], component_of(box.max, axis));
        rotated.min = add(rotated.min, mote_vec3_min(a, b));
        rotated.max = add(rotated.max, mote_vec3_max(a, b));
    }
    return rotated;
}

static float with_margin(float side, float margin) {
    return side + margin + copysignf(BOUNDS_MARGIN * side, margin);
}

// A collider that turns or grows may pass anywhere within its longest reach.
static mote_aabb3 swept_bounds(const placed_collider *placed, vec3 growth, Words shapes) {
    mote_aabb3 local = local_bounds(placed, shapes);
    vec3 corner = mote_vec3_max(negated(local.min), local.max);
    bool is_bounded = magnitude(corner) < 1e18f;
    float least_growth = lesser(lesser(growth.x, growth.y), lesser(growth.z, 1));
    float reach = is_bounded ? lengthOf(corner) / least_growth : FAR;
    mote_aabb3 box = placed->turns && !placed->jumps ? box_about_origin(vec3(reach, reach, reach))
                                                     : rotated_bounds(local, placed->axes);

    vec3 earlier = placed->jumps ? placed->position : placed->earlier_position;
    float size = 1 + magnitude(placed->position) + (is_bounded ? reach : 0);
    float margin = greater(placed->point_radius, 0) + BOUNDS_MARGIN * size;
    box.min = add(box.min, mote_vec3_min(placed->position, earlier));
    box.max = add(box.max, mote_vec3_max(placed->position, earlier));
    return (mote_aabb3){{with_margin(box.min.x, -margin), with_margin(box.min.y, -margin),
                         with_margin(box.min.z, -margin)},
                        {with_margin(box.max.x, margin), with_margin(box.max.y, margin),
                         with_margin(box.max.z, margin)}};
}

float mote_surface_travel(const placed_collider *placed, const uint32_t *shapes) {
    placed_collider solid = *placed;
    solid.contains = false;
    mote_aabb3 local = local_bounds(&solid, shapes);
    vec3 corner = mote_vec3_max(negated(local.min), local.max);
    vec3 earlier = divided(corner, growthOf(placed->shape, placed->earlier_size, placed->size));
    vec3 spin = untransformed(placed->axes, placed->spin);

    float grown = 0;
    float turned = 0;
    for (int axis = 0; axis < 3; axis++) {
        float arm = component_of(corner, axis);
        float growth = fabsf(component_of(earlier, axis) / arm - 1);
        arm = arm < 1e18f ? arm : ENDLESS_REACH;
        grown = fmaxf(grown, growth * arm);
        if (placed->shape == SHAPE_SPHERE || placed->shape == SHAPE_CAPSULE)
            arm -= placed->size.x;

        vec3 way = cross(spin, along_axis(axis, arm));
        turned += dot(way, way);
    }
    float moved = mote_vec3_distance(placed->position, placed->earlier_position);
    return placed->jumps ? 0 : moved + sqrtf(turned) + grown;
}

// Records

static uint32_t flags_of(const placed_collider *placed) {
    const vec3 *axes = placed->axes.columns;
    bool is_rotated =
        axes[0].x != 1 || axes[1].y != 1 || axes[0].y != 0 || axes[0].z != 0 || axes[1].z != 0;
    bool is_displaced =
        placed->turns || !is_zero_vector(sub(placed->position, placed->earlier_position));
    return (placed->contains ? FLAG_CONTAINS : 0) | (is_rotated ? FLAG_ROTATED : 0) |
           (is_displaced ? FLAG_DISPLACED : 0) | (is_displaced && !placed->jumps ? FLAG_MOVES : 0) |
           (placed->turns ? FLAG_TURNS : 0);
}

static void add_growth(placed_collider *placed, vec3 growth) {
    if (growth.x == 1 && growth.y == 1 && growth.z == 1)
        return;

    for (int k = 0; k < 3; k++)
        placed->turning.columns[k] = stretched(
            placed->axes, growth, placed->turns ? placed->turning.columns[k] : along_axis(k, 1));
    placed->turns = true;
}

#define PUT(offset, value) memcpy(record + (offset), &(value), sizeof(value))

void mote_set_record(collider_list *list, int index, const placed_collider *given,
                     const uint32_t *shapes) {
    uint32_t *record = list->words + LIST_RECORDS + index * RECORD_WORDS;
    memset(record, 0, RECORD_WORDS * sizeof *record);
    if (!given)
        return;

    placed_collider *placed = (placed_collider[]){*given};
    vec3 growth = growthOf(placed->shape, placed->earlier_size, placed->size);
    add_growth(placed, growth);

    mote_aabb3 bounds = swept_bounds(placed, growth, shapes);
    record[RECORD_FLAGS] = flags_of(placed);
    PUT(RECORD_ID, placed->id);
    PUT(RECORD_LAYERS, placed->layers);
    PUT(RECORD_SHAPE, placed->shape);
    PUT(RECORD_POSITION, placed->position);
    PUT(RECORD_POINT_RADIUS, placed->point_radius);
    PUT(RECORD_SIZE, placed->size);
    PUT(RECORD_FIELD, placed->field);
    PUT(RECORD_TREE, placed->tree);
    PUT(RECORD_SIDE, placed->side);
    PUT(RECORD_BOUNCE, placed->bounce);
    PUT(RECORD_FRICTION, placed->friction);
    PUT(RECORD_AXES, placed->axes);
    PUT(RECORD_EARLIER_POSITION, placed->earlier_position);
    PUT(RECORD_TURNING, placed->turning);
    PUT(RECORD_MIN, bounds);
    PUT(RECORD_SPIN, placed->spin);
}

// The broad phase

static float extent_of(Words record, int axis) {
    return floatAt(record, RECORD_MAX + axis) - floatAt(record, RECORD_MIN + axis);
}

static bool is_listed(Words record) {
    return intAt(record, RECORD_ID) != 0;
}

// The slices span the colliders of an ordinary size, with one to spare at each end. A floor under
// them all would only make the slices coarse.
static void choose_slices(uint32_t *list, int count, int axis) {
    float total = 0;
    float bounded = 0;
    float ends[2] = {FAR, -FAR};
    for (int i = 0; i < count; i++) {
        Words record = recordOf(list, i);
        if (!is_listed(record))
            continue;

        ends[0] = lesser(floatAt(record, RECORD_MIN + axis), ends[0]);
        ends[1] = greater(floatAt(record, RECORD_MAX + axis), ends[1]);
        total += extent_of(record, axis) < 1e18f ? extent_of(record, axis) : 0;
        bounded += extent_of(record, axis) < 1e18f ? 1.0f : 0.0f;
    }

    float start = FAR;
    float end = -FAR;
    for (int i = 0; i < count; i++) {
        Words record = recordOf(list, i);
        if (is_listed(record) && extent_of(record, axis) <= 4 * total / bounded) {
            start = lesser(floatAt(record, RECORD_MIN + axis), start);
            end = greater(floatAt(record, RECORD_MAX + axis), end);
        }
    }

    float scale = end > start ? (float)(intAt(list, LIST_SLICES) - 2) / (end - start) : 0;
    list[LIST_MIN + axis] = bits_of_float(ends[0]);
    list[LIST_MAX + axis] = bits_of_float(ends[1]);
    list[LIST_SLICE_START + axis] = bits_of_float(scale > 0 ? start - 1 / scale : 0);
    list[LIST_SLICE_SCALE + axis] = bits_of_float(scale);
}

static void fill_masks(uint32_t *list, int count, int axis) {
    int stride = intAt(list, LIST_MASK_WORDS);
    int words = intAt(list, LIST_SLICES) * stride;
    uint32_t *begun = list + maskAt(list, axis, 0, 0);
    uint32_t *unended = list + maskAt(list, axis, 1, 0);
    memset(begun, 0, 2 * (size_t)words * sizeof *begun);

    for (int i = 0; i < count; i++) {
        Words record = recordOf(list, i);
        uint32_t bit = (uint32_t)is_listed(record) << i % 32;
        begun[sliceAt(list, axis, floatAt(record, RECORD_MIN + axis)) * stride + i / 32] |= bit;
        unended[sliceAt(list, axis, floatAt(record, RECORD_MAX + axis)) * stride + i / 32] |= bit;
    }
    for (int i = stride; i < words; i++) {
        begun[i] |= begun[i - stride];
        unended[words - 1 - i] |= unended[words - 1 - i + stride];
    }
}

void mote_index_colliders(collider_list *list, int count) {
    for (int axis = 0; axis < 3; axis++) {
        choose_slices(list->words, count, axis);
        fill_masks(list->words, count, axis);
    }

    list->widest_turn = 0;
    for (int i = 0; i < count; i++) {
        Words record = recordOf(list->words, i);
        if (hasFlag(record, FLAG_MOVES) && intAt(record, RECORD_SHAPE) != SHAPE_PLANE)
            list->widest_turn = greater(lengthOf(vec3At(record, RECORD_SPIN)), list->widest_turn);
    }
    list->words[LIST_USED_WORDS] = (uint32_t)DIVIDE_UP(count, 32);
    list->version++;
}
