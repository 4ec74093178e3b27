// What the shaders that build cards and instances share, as in render/geometry/card_layer.h and
// draw_list.c.
//
// A sorted draw list runs each batch twice: once for its cards' sort keys, and once to write each
// card at its sorted index. That saves a second array of cards.
#include "points.glsl"

uniform uint task;
uniform uint results;      // cards or instances
uniform uint first_slot;   // a word that holds this batch's first slot
uniform uint destinations; // each slot's sorted index; NO_ARRAY if unsorted
uniform uint depth_keys, tie_keys;
uniform uint batch_index;
uniform uint image_planes, plane_count;

uniform int image;       // -1 for the soft spot
uniform vec3 image_size; // width, height and frames
uniform int kind;
uniform int is_from_file, is_shuffled, is_tile;
uniform float fps, streak_seconds, taper, shadow_strength;
uniform int bokeh, is_adjusted;
uniform vec2 layer_scale, pivot;
uniform float given_softness, given_near_fade, tile_length;

uniform float shutter, paint;
uniform vec3 earlier_position, earlier_right, earlier_up, earlier_forward;
uniform float earlier_zoom; // relative to the current zoom

// Of ribbons: the rows by parent and lane and then by birth, and the heads' ids and rows by id.
// `distances` has the metres along its tiles at which each of `strands` lies.
uniform uint strand_numbers, leaders, leader_count;
uniform uint strands, distances, head_ids, head_rows, head_count, head_jumps;
uniform uvec3 head_positions;

// Of volumes.
uniform uint haze_table;
uniform vec3 stage_centre, light_color, ambient;
uniform int has_other_lights;

const float CARD_MIN_REACH = 2.0;
const float SPOT_REACH = 1.7320508;

struct card_end {
    vec4 middle; // and u
    vec4 side;   // and the blur
    vec4 color;
};

struct card {
    card_end ends[2];
    int sheet; // its texture
    float frame, softness;
    float depth; // 0 if it cannot be seen
};

const card_end NO_END = card_end(vec4(0.0), vec4(0.0), vec4(0.0));
const card NO_CARD = card(card_end[](NO_END, NO_END), -1, 0.0, 1.0, 0.0);

void store_vec4(uint at, vec4 value) {
    for (uint k = 0u; k < 4u; k++)
        store_float(results, at + k, value[k]);
}

// As in render/geometry/grid_layers.h, where an image_plane has five words.
float sorting_depth(vec3 middle, float depth) {
    for (uint at = 0u; at < 5u * plane_count; at += 5u) {
        vec3 away = vec3(load_float(image_planes, at), load_float(image_planes, at + 1u),
                         load_float(image_planes, at + 2u));
        if (dot(middle, away) > load_float(image_planes, at + 3u))
            depth += load_float(image_planes, at + 4u);
    }
    return depth;
}

void write_card(uint row, card result) {
    uint slot = load(first_slot, 0u) + row;
    if (task == TASK_KEYS) {
        store(depth_keys, slot, ~floatBitsToUint(result.depth));
        store(tie_keys, slot,
              batch_index << 24 | ((load(ids, row) - load(next_id, 0u)) & 0xffffffu));
        return;
    }

    uint at = (destinations == NO_ARRAY ? slot : load(destinations, slot)) * CARD_WORDS;
    for (int k = 0; k < 2; k++, at += 12u) {
        store_vec4(at, result.ends[k].middle);
        store_vec4(at + 4u, result.ends[k].side);
        store_vec4(at + 8u, result.ends[k].color);
    }
    store(results, at, uint(result.sheet));
    store_float(results, at + 1u, result.frame);
    store_float(results, at + 2u, result.softness);
}

float cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

float pixel_at(float depth) {
    return divisor_at(depth) / pixels_per_metre;
}

bool is_in_front(vec3 at) {
    return at.z > 0.0 && dot(at, at) < FARTHEST * FARTHEST;
}

vec3 from_view_plane(vec2 v) {
    return eye_right * v.x + eye_up * v.y;
}

vec2 vector_to_view_plane(vec3 at, vec3 v) {
    return v.xy - at.xy * (perspective != 0 ? v.z / at.z : 0.0);
}

float texture_blur(float radius, float reach, float depth) {
    return image >= 0 ? within((1.4 * radius + pixel_at(depth)) / (2.0 * reach), 1.0) : 0.0;
}

float card_softness(float thickness, float depth) {
    return max(given_softness < 0.0 ? thickness : given_softness, 2.0 * pixel_at(depth));
}

float card_near_fade(float depth, float size) {
    return given_near_fade == 0.0 ? 1.0 : near_fade(depth, given_near_fade < 0.0 ? size : given_near_fade / 2.0);
}
