// Makes a card of each point: a sprite, a streak or a splat of a volume, as in
// render/geometry/billboards.c.
#include "card_batch.glsl"
#include "parts/light_dialect.glsl"
#include "parts/haze_layout.glsl"
#define hazeAt(haze, word) load_float(haze_table, uint(word))
#include "parts/haze_lookup.glsl"

vec3 volume_light(vec3 position) {
    vec3 light = scatteredLight(light_color, ambient, shadow_strength * keyDepthAt(0, position - stage_centre));
    return has_other_lights != 0 ? light + otherLightAt(0, position - stage_centre) : light;
}

const float SPOT_SPREAD = 12.0;
const float TEXTURE_SPREAD = 4.0;
const float SPOT_PEAK = 5.0 / 3.0;
const float STREAK_SLOPE = 0.8;
const float STROKE_OVERLAP = 1.35;
const float SPOT_CHORD = 0.8127;
const float TEXTURE_CHORD = 1.5;
const float BOKEH_GROWTH = 0.38;

struct billboard {
    vec3 at, middle, along, side;
    float gain, slope, defocus;
};

vec2 smear_of(uint row, vec3 at, vec3 middle) {
    if (shutter == 0.0)
        return vec2(0.0);

    vec3 way = middle - shutter * point_motion(row) - earlier_position;
    vec3 was = vec3(earlier_zoom * vec2(dot(way, earlier_right), dot(way, earlier_up)), dot(way, earlier_forward));
    return vector_to_view_plane(at, view_point(middle) - was);
}

// Its vectors are in pixels.
vec2 paint_stroke(uint row, vec2 smear, vec2 along, vec2 side, inout billboard shape) {
    if (ages != NO_ARRAY)
        smear *= within((load_float(ages, row) - lag) / shutter, 1.0);

    float chord = abs(cross2(along, side)) * (image >= 0 ? TEXTURE_CHORD : SPOT_CHORD);
    shape.gain *= paint * length(vec2(cross2(smear, side), cross2(smear, along))) / chord;
    shape.slope = 0.0;
    shape.middle -= from_view_plane(0.5 * pixel_at(shape.at.z) * smear);
    return STROKE_OVERLAP * smear;
}

float square(float x) {
    return x * x;
}

// The plateau's width in tiles, and the ramp's in plateaus.
vec2 filter_tile(float width, float blur) {
    float least = clamp(2.0 * CARD_MIN_REACH - (is_alpha != 0 ? 3.0 * width : width), 1.0, 3.0);
    float box = sqrt(least * least + 3.0 * blur * blur);
    float tiles = max(floor(box / (3.0 * width) + 0.5), 1.0);
    return width >= box ? vec2(1.0, box / width) : vec2(box / width, tiles * width / box);
}

// Works in pixels, and builds the determinant from areas, as floats would lose a thin card's.
float spread(uint row, inout billboard shape) {
    float pixel = pixel_at(shape.at.z);
    vec2 own_along = vector_to_view_plane(shape.at, view_vector(shape.along)) / pixel;
    vec2 own_side = vector_to_view_plane(shape.at, view_vector(shape.side)) / pixel;
    float own_area = cross2(own_along, own_side);
    vec2 smear = smear_of(row, shape.at, shape.middle) / pixel;
    if (paint > 0.0)
        smear = paint_stroke(row, smear, own_along, own_side, shape);
    float blur = blur_at(shape.at.z) / pixel;

    float per_variance = image >= 0 ? TEXTURE_SPREAD : SPOT_SPREAD;
    float defocus = per_variance / 4.0 * blur * blur;
    float least = CARD_MIN_REACH;
    vec2 tile = vec2(1.0, 0.0);
    if (is_tile != 0) {
        tile = filter_tile(max(2.0 * sqrt(abs(own_area)), max(length(own_along), length(own_side))), blur);
        least = 0.85 * max(1.0, blur) / (1.0 + tile.y);
        defocus = 0.0;
    }

    vec2 along = own_along * tile.x;
    vec2 side = own_side * tile.x;
    vec2 moved = smear * sqrt(per_variance / 12.0);
    mat2 reach = outerProduct(along, along) + outerProduct(side, side) + outerProduct(moved, moved);
    float squared_area = square(cross2(along, side)) + square(cross2(along, moved)) + square(cross2(side, moved));
    float trace = reach[0][0] + reach[1][1];
    float widest = trace / 2.0 + length(vec2((reach[0][0] - reach[1][1]) / 2.0, reach[0][1]));
    float all_round = max(defocus, square(least) - squared_area / widest);
    shape.defocus = defocus / max(widest, square(least));

    float area = sqrt(squared_area + all_round * (trace + all_round));
    float handedness = own_area < 0.0 ? -1.0 : 1.0;
    vec2 rotation = normalize(vec2(along.x + handedness * side.y, along.y - handedness * side.x));
    mat2 root = (reach + mat2(all_round + area)) / sqrt(trace + 2.0 * (all_round + area));

    shape.gain *= abs(own_area) / area;
    shape.along += from_view_plane(pixel * (root * rotation - own_along));
    shape.side += from_view_plane(pixel * (root * (handedness * vec2(-rotation.y, rotation.x)) - own_side));
    if (is_tile != 0)
        return min(tile.y + 0.7 * length(smear) / 4.0 / sqrt(area), 1.0);
    return texture_blur(pixel * (blur + length(smear) / 4.0), pixel * sqrt(area), shape.at.z);
}

void lay_flat(vec2 direction, float reach_along, float reach_across, inout billboard shape) {
    shape.along = from_view_plane(direction * reach_along);
    shape.side = from_view_plane(vec2(-direction.y, direction.x) * reach_across);
}

void shape_streak(uint row, float radius, float reach, inout billboard shape) {
    vec2 half_way = vector_to_view_plane(shape.at, view_vector(point_velocity(row))) * (streak_seconds / 2.0);
    float tail = length(half_way);
    vec2 way = half_way;
    if (facings.x != NO_ARRAY)
        way = vector_to_view_plane(shape.at, view_vector(rotate(pose, load_vec3(facings.xyz, row) * pose_scale)));
    lay_flat(length(way) > 0.0 ? way / length(way) : vec2(1.0, 0.0), reach * (radius + tail), reach * radius, shape);

    shape.middle -= from_view_plane(half_way);
    shape.slope = image >= 0 ? 0.0 : STREAK_SLOPE * tail / (tail + radius);
    if (is_alpha != 0)
        shape.gain /= 1.0 + shape.slope;
}

void shape_sprite(uint row, float reach, inout billboard shape) {
    float width = reach * image_size.x / image_size.y;
    if (facing == FACING_CAMERA) {
        lay_flat(direction_at(image >= 0 || is_adjusted != 0 ? load_or(angles, row, 0.0) : 0.0), width, reach, shape);
    } else {
        vec4 rotation = point_rotation(row);
        shape.along = rotate(rotation, vec3(width, 0.0, 0.0));
        shape.side = rotate(rotation, vec3(0.0, 0.0, -reach));
    }

    shape.along *= load_or(axis_scales.x, row, layer_scale.x);
    shape.side *= load_or(axis_scales.y, row, layer_scale.y);
    shape.middle -= (pivot.x * shape.along + pivot.y * shape.side) * (image >= 0 ? 2.0 : 2.0 / SPOT_REACH);
    shape.at = view_point(shape.middle);
}

float choose_bokeh(inout billboard shape) {
    float frame = min(log2(shape.defocus) / 2.0, float(BOKEH_FRAMES - 1));
    float growth = 1.0 + BOKEH_GROWTH * frame;
    shape.along /= sqrt(growth);
    shape.side /= sqrt(growth);
    shape.gain *= growth;
    return frame;
}

float point_frame(uint row) {
    float count = image_size.z;
    float age = ages == NO_ARRAY ? shown_time : max(load_float(ages, row) - lag, 0.0);
    float frame = is_shuffled != 0 ? floor(random_of(row, 0u) * count) : 0.0;

    if (frames != NO_ARRAY)
        frame += load_float(frames, row);
    else if (fps > 0.0 || is_shuffled != 0)
        frame += age * fps;
    else
        frame = min(age / load_or(lives, row, 1.0), 1.0) * (count - 1.0);

    frame = mod(frame, count);
    return frame >= 0.0 && frame < count ? frame : 0.0;
}

card make_billboard(uint row) {
    float size = point_size(row);
    billboard shape;
    shape.middle = load_vec3(positions, row);
    shape.at = view_point(shape.middle);
    shape.gain = card_near_fade(shape.at.z, size) * (image >= 0 || is_alpha != 0 ? 1.0 : SPOT_PEAK);
    shape.slope = shape.defocus = 0.0;

    card result = NO_CARD;
    if (!is_in_front(shape.at) || !(shape.gain * size > 0.0))
        return result;

    float reach = image >= 0 ? 1.0 : SPOT_REACH;
    if (kind == STYLE_STREAKS)
        shape_streak(row, size / 2.0, reach, shape);
    else
        shape_sprite(row, reach * size / 2.0, shape);
    if (!(shape.at.z > 0.0))
        return result;
    result.depth = sorting_depth(load_vec3(positions, row), shape.at.z);
    if (task == TASK_KEYS)
        return result;

    float blur = spread(row, shape);
    result.sheet = image;
    result.frame = image_size.z > 1.0 ? point_frame(row) : 0.0;
    if (bokeh >= 0 && shape.defocus > 1.0) {
        result.sheet = bokeh;
        result.frame = choose_bokeh(shape);
    }

    vec4 color = shape.gain * point_premultiplied(row);
    if (kind == STYLE_VOLUME)
        color.rgb *= volume_light(load_vec3(positions, row));
    float extent = dot(shape.along, shape.along) + dot(shape.side, shape.side);
    if (!(dot(color, vec4(1.0)) > 0.0 && is_finite(extent) && extent < FARTHEST * FARTHEST))
        return NO_CARD;

    for (int k = 0; k < 2; k++) {
        float way = float(2 * k - 1);
        result.ends[k] = card_end(vec4(shape.middle + way * (1.0 + blur) * shape.along, k),
                                 vec4((1.0 + blur) * shape.side, blur), color * (1.0 + way * shape.slope));
    }
    result.softness = card_softness(size / (facing == FACING_CAMERA ? 2.0 : 16.0), shape.at.z);
    return result;
}

void main() {
    uint row = thread_index();
    if (row < extent_count(rows))
        write_card(row, make_billboard(row));
}
