// Makes the segment of a ribbon that starts at each point, as in render/geometry/ribbons.c.
#include "card_batch.glsl"

const float BAND_PEAK = 1.4208229;
const float LONGEST_MITRE = 2.0;
const float SAME_PLACE = 2e-6;

// This thread's ribbon. Its knots are `count` of the strands from `first` on, and then the head.
uint first, count;
bool has_head;
vec3 head;
float oldest, span;

uint row_at(uint index) {
    return load(strands, first + min(index, count - 1u));
}

vec3 knot_at(uint index) {
    return index == count ? head : load_vec3(positions, row_at(index));
}

uint sort_key(uint row) {
    uint lane = load(strand_numbers, row) >> LANE_SHIFT << LANE_SHIFT;
    return (parents == NO_ARRAY ? 0u : load(parents, row)) + lane;
}

// Binary search from `low` up to `high`: for the end of the row's ribbon if `is_above`, else for
// its start.
uint bound(uint low, uint high, uint row, bool is_above) {
    while (low < high) {
        uint middle = (low + high) / 2u;
        uint other = load(strands, middle);
        bool is_joined = sort_key(other) == sort_key(row) &&
                         load(strand_numbers, other) == load(strand_numbers, row);
        bool is_earlier = is_joined == is_above;
        low = is_earlier ? middle + 1u : low;
        high = is_earlier ? high : middle;
    }
    return low;
}

void find_head(uint parent, uint jumps) {
    uint low = 0u;
    uint heads = load(head_count, 0u);
    for (uint high = heads; low < high;) {
        uint middle = (low + high) / 2u;
        bool is_earlier = load(head_ids, middle) < parent;
        low = is_earlier ? middle + 1u : low;
        high = is_earlier ? high : middle;
    }

    if (low == heads || load(head_ids, low) != parent)
        return;

    uint row = load(head_rows, low);
    head += load_vec3(head_positions, row);
    has_head = (head_jumps == NO_ARRAY ? 0u : (load(head_jumps, row) + 1u) / 2u) == jumps;
}

// Finds any head, and returns the age below which points are not yet shown. `leaders` holds a
// ribbon_leader for each lane.
float follow_leader(uint row) {
    uint number = load(strand_numbers, row);
    uint index = (number >> LANE_SHIFT) - 1u;
    if (index >= leader_count)
        return lag;

    uint leader = leaders + index * LEADER_WORDS;
    uint leader_kind = load(leader, 1u);
    has_head = leader_kind == LEADER_EMITTER && load(leader, 0u) == number;
    head = load_vec3(leader + uvec3(3u, 4u, 5u), 0u);
    if (leader_kind == LEADER_PARENT)
        find_head(load(parents, row), number - load(leader, 0u));
    return load_float(leader, 2u);
}

void reach_for_unborn(float youngest) {
    uint last = load(strands, first + count - 1u), next = load(strands, first + count);
    float age = load_float(ages, last);
    has_head = true;
    head = mix(load_vec3(positions, last), load_vec3(positions, next),
               (age - youngest) / (age - load_float(ages, next)));
}

void begin_strand(uint sorted_index) {
    uint row = load(strands, sorted_index);
    first = bound(0u, sorted_index, row, false);
    count = bound(sorted_index, extent_count(rows), row, true) - first;
    has_head = false;
    span = 0.0;
    float youngest = follow_leader(row);
    if (ages == NO_ARRAY)
        return;

    uint all_points = count;
    while (count > 0u && load_float(ages, row_at(count - 1u)) < youngest)
        count--;
    if (count == 0u)
        return;
    if (!has_head && count < all_points)
        reach_for_unborn(youngest);

    oldest = load_float(ages, row_at(0u));
    span = max(oldest - (has_head ? youngest : load_float(ages, row_at(count - 1u))), 0.0);
}

uint knot_count() {
    return count + uint(has_head);
}

bool is_same_place(vec3 knot, vec3 last) {
    return distance(knot, last) <= SAME_PLACE * length(last);
}

// The next knot at a different position; knot_count() if there is none.
uint next_knot(uint index) {
    vec3 here = knot_at(index);
    do
        index++;
    while (index < knot_count() && is_same_place(knot_at(index), here));
    return index;
}

vec2 unit_or_zero(vec2 v) {
    return dot(v, v) > 0.0 ? normalize(v) : vec2(0.0);
}

float share_at(uint index) {
    return index == count ? 1.0
           : span > 0.0   ? clamp((oldest - load_float(ages, row_at(index))) / span, 0.0, 1.0)
                          : float(index) / float(max(knot_count() - 1u, 1u));
}

// A knot's position and share, moved toward the segment's other end if it is behind the camera.
vec4 clipped(uint index, uint other) {
    vec4 end = vec4(knot_at(index), share_at(index));
    float depth = view_point(end.xyz).z;
    vec3 front = view_point(knot_at(other));
    if (depth > 0.0 || !is_in_front(front))
        return end;

    float cut = min(2.0 * point_size(row_at(index)), front.z / 2.0);
    return mix(vec4(knot_at(other), share_at(other)), end, (front.z - cut) / (front.z - depth));
}

struct heading {
    vec2 seen;
    vec3 course;
};

heading heading_of(uint from_knot, uint to_knot) {
    vec3 from = view_point(clipped(from_knot, to_knot).xyz);
    vec3 to = view_point(clipped(to_knot, from_knot).xyz);
    heading way = heading(vec2(0.0), unit_or_zero(knot_at(to_knot) - knot_at(from_knot)));
    if (is_in_front(from) && is_in_front(to))
        way.seen = unit_or_zero(to.xy / divisor_at(to.z) - from.xy / divisor_at(from.z));
    return way;
}

vec3 flat_side(uint row, heading inward, heading outward, float reach) {
    vec3 tangent = unit_or_zero(inward.course + outward.course);
    vec3 side = unit_or_zero(cross(rotate(point_rotation(row), vec3(0.0, 1.0, 0.0)), tangent));
    return side * (reach / max(dot(tangent, inward.course), 1.0 / LONGEST_MITRE));
}

card_end joint_at(uint row, vec4 knot, heading inward, heading outward) {
    float share = knot.w;
    vec3 at = view_point(knot.xyz);
    vec2 both = inward.seen + outward.seen;
    vec2 tangent = both == vec2(0.0) ? inward.seen : unit_or_zero(both);
    vec2 left = vec2(-tangent.y, tangent.x);
    float cosine = max(max(dot(tangent, inward.seen), dot(tangent, outward.seen)), 1.0 / LONGEST_MITRE);

    float width = point_size(row) * (1.0 - taper * (1.0 - share));
    float reach = width / 2.0 * (image >= 0 ? 1.0 : SPOT_REACH);
    vec3 lying = vec3(0.0);
    float seen = 0.0;
    if (facing != FACING_CAMERA) {
        lying = flat_side(row, inward, outward, reach);
        seen = dot(vector_to_view_plane(at, view_vector(lying)), left) * cosine;
        reach = abs(seen);
    }

    float unsharp = blur_at(at.z);
    float wider = max(sqrt(reach * reach + 3.0 * unsharp * unsharp), CARD_MIN_REACH * pixel_at(at.z));
    float gain = reach / wider * card_near_fade(at.z, width) * (image >= 0 || is_alpha != 0 ? 1.0 : BAND_PEAK);
    float blur = texture_blur(unsharp, wider, at.z);
    vec3 side = lying + from_view_plane(left * ((seen < 0.0 ? -wider : wider) - seen) / cosine);
    return card_end(vec4(knot.xyz, is_from_file != 0 ? share : 0.5), vec4(side * (1.0 + blur), blur),
                    gain * point_premultiplied(row));
}

// One thread walks the whole ribbon, from the end at which its tiles start.
void measure_strand() {
    bool is_from_head = lives != NO_ARRAY;
    float travelled = 0.0;
    for (uint i = 0u; i < knot_count(); i++) {
        uint index = is_from_head ? knot_count() - 1u - i : i;
        if (i > 0u) {
            float gap = distance(knot_at(index), knot_at(is_from_head ? index + 1u : index - 1u));
            travelled = mod(travelled + (is_from_head ? -gap : gap), tile_length);
        }
        if (index < count)
            store_float(distances, first + index, travelled);
    }
}

card make_segment(uint from) {
    if (from >= count || (from > 0u && is_same_place(knot_at(from), knot_at(from - 1u))))
        return NO_CARD;

    uint to = next_knot(from);
    if (to == knot_count())
        return NO_CARD;

    vec4 tail = clipped(from, to), tip = clipped(to, from);
    vec3 start = view_point(tail.xyz), end = view_point(tip.xyz);
    card result = NO_CARD;
    if (!is_in_front(start) || !is_in_front(end))
        return result;
    result.depth = sorting_depth((tail.xyz + tip.xyz) / 2.0, (start.z + end.z) / 2.0);
    if (task == TASK_KEYS)
        return result;

    uint beyond = next_knot(to);
    heading way = heading_of(from, to), before = way, after = way;
    if (from > 0u && view_point(knot_at(from)).z > 0.0)
        before = heading_of(from - 1u, from);
    if (beyond < knot_count() && view_point(knot_at(to)).z > 0.0)
        after = heading_of(to, beyond);
    result.ends[0] = joint_at(row_at(from), tail, before, way);
    result.ends[1] = joint_at(row_at(to), tip, way, after);
    result.sheet = image;
    result.softness = card_softness(point_size(row_at(from)) / (facing == FACING_CAMERA ? 2.0 : 16.0), result.depth);
    if (distances != NO_ARRAY) {
        float travelled = load_float(distances, first + from) + distance(knot_at(from), tail.xyz);
        result.ends[0].middle.w = float(REPEATING_U) + fract(travelled / tile_length);
        result.ends[1].middle.w = result.ends[0].middle.w + distance(tail.xyz, tip.xyz) / tile_length;
    }
    return result;
}

void main() {
    uint sorted_index = thread_index();
    if (sorted_index >= extent_count(rows))
        return;

    if (task == TASK_RIBBON_KEYS) {
        store(strands, sorted_index, sort_key(sorted_index));
        return;
    }

    begin_strand(sorted_index);
    if (task != TASK_RIBBON_LENGTHS)
        write_card(load(strands, sorted_index), make_segment(sorted_index - first));
    else if (sorted_index == first && count > 0u)
        measure_strand();
}
