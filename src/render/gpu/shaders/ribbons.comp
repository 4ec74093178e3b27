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
    head = load_vec3(head_positions, row);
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

vec2 heading_of(uint from_knot, uint to_knot) {
    vec3 from = view_point(clipped(from_knot, to_knot).xyz);
    vec3 to = view_point(clipped(to_knot, from_knot).xyz);
    if (!is_in_front(from) || !is_in_front(to))
        return vec2(0.0);
    return unit_or_zero(to.xy / divisor_at(to.z) - from.xy / divisor_at(from.z));
}

card_end joint_at(uint row, vec4 knot, vec2 inward, vec2 outward) {
    float share = knot.w;
    float depth = view_point(knot.xyz).z;
    float width = point_size(row) * (1.0 - taper * (1.0 - share));
    float reach = width / 2.0 * (image >= 0 ? 1.0 : SPOT_REACH);
    float unsharp = blur_at(depth);
    float wider = max(sqrt(reach * reach + 3.0 * unsharp * unsharp), CARD_MIN_REACH * pixel_at(depth));
    float gain = reach / wider * near_fade(depth, width) * (image >= 0 || is_alpha != 0 ? 1.0 : BAND_PEAK);
    float blur = texture_blur(unsharp, wider, depth);

    vec2 tangent = inward + outward == vec2(0.0) ? inward : unit_or_zero(inward + outward);
    float cosine = max(dot(tangent, inward), dot(tangent, outward));
    float mitre = wider * (1.0 + blur) / max(cosine, 1.0 / LONGEST_MITRE);
    return card_end(vec4(knot.xyz, is_from_file != 0 ? share : 0.5),
                    vec4(from_view_plane(vec2(-tangent.y, tangent.x) * mitre), blur),
                    gain * point_premultiplied(row));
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
    vec2 heading = heading_of(from, to);
    bool has_earlier = from > 0u && view_point(knot_at(from)).z > 0.0;
    bool has_later = beyond < knot_count() && view_point(knot_at(to)).z > 0.0;
    result.ends[0] =
        joint_at(row_at(from), tail, has_earlier ? heading_of(from - 1u, from) : heading, heading);
    result.ends[1] = joint_at(row_at(to), tip, heading, has_later ? heading_of(to, beyond) : heading);
    result.softness = card_softness(point_size(row_at(from)) / 2.0, result.depth);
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
    write_card(load(strands, sorted_index), make_segment(sorted_index - first));
}
