// Makes the segment of a ribbon that starts at each point, as in render/geometry/ribbons.c.

const float BAND_PEAK = 1.4208229;
const float LONGEST_MITRE = 2.0;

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

uint parent_at(uint sorted_index) {
    return load(parents, load(strands, sorted_index));
}

// Binary search from `low` up to `high`: the upper bound of `parent` if `is_above`, else its lower
// bound.
uint bound(uint low, uint high, uint parent, bool is_above) {
    while (low < high) {
        uint middle = (low + high) / 2u;
        uint found = parent_at(middle);
        bool is_earlier = is_above ? found <= parent : found < parent;
        low = is_earlier ? middle + 1u : low;
        high = is_earlier ? high : middle;
    }
    return low;
}

void find_head(uint parent) {
    uint low = 0u;
    uint heads = load(head_count, 0u);
    for (uint high = heads; low < high;) {
        uint middle = (low + high) / 2u;
        bool is_earlier = load(head_ids, middle) < parent;
        low = is_earlier ? middle + 1u : low;
        high = is_earlier ? high : middle;
    }

    has_head = low < heads && load(head_ids, low) == parent;
    if (has_head)
        head = load_vec3(head_positions, load(head_rows, low));
}

void begin_strand(uint sorted_index) {
    first = 0u;
    count = extent_count(rows);
    has_head = false;
    span = 0.0;
    if (parents != NO_ARRAY) {
        uint parent = parent_at(sorted_index);
        first = bound(0u, sorted_index, parent, false);
        count = bound(sorted_index, count, parent, true) - first;
        if (head_ids != NO_ARRAY)
            find_head(parent);
    }
    if (ages == NO_ARRAY)
        return;

    while (count > 0u && load_float(ages, row_at(count - 1u)) < lag)
        count--;
    if (count == 0u)
        return;

    oldest = load_float(ages, row_at(0u));
    span = max(oldest - (has_head ? lag : load_float(ages, row_at(count - 1u))), 0.0);
}

uint knot_count() {
    return count + uint(has_head);
}

// The next knot at a different position; knot_count() if there is none.
uint next_knot(uint index) {
    vec3 here = knot_at(index);
    do
        index++;
    while (index < knot_count() && knot_at(index) == here);
    return index;
}

vec2 unit_or_zero(vec2 v) {
    return dot(v, v) > 0.0 ? normalize(v) : vec2(0.0);
}

vec2 heading_of(uint from_knot, uint to_knot) {
    vec3 from = view_point(knot_at(from_knot)), to = view_point(knot_at(to_knot));
    if (!is_in_front(from) || !is_in_front(to))
        return vec2(0.0);
    return unit_or_zero(to.xy / divisor_at(to.z) - from.xy / divisor_at(from.z));
}

card_end joint_at(uint index, vec2 inward, vec2 outward) {
    uint row = row_at(index);
    float share = index == count ? 1.0
                  : span > 0.0   ? clamp((oldest - load_float(ages, row)) / span, 0.0, 1.0)
                                 : float(index) / float(max(knot_count() - 1u, 1u));
    float depth = view_point(knot_at(index)).z;
    float width = point_size(row) * (1.0 - taper * (1.0 - share));
    float reach = width / 2.0 * (image >= 0 ? 1.0 : SPOT_REACH);
    float unsharp = blur_at(depth);
    float wider = max(sqrt(reach * reach + 3.0 * unsharp * unsharp), CARD_MIN_REACH * pixel_at(depth));
    float gain = reach / wider * near_fade(depth, width) * (image >= 0 || is_alpha != 0 ? 1.0 : BAND_PEAK);
    float blur = texture_blur(unsharp, wider, depth);

    vec2 tangent = inward + outward == vec2(0.0) ? inward : unit_or_zero(inward + outward);
    float cosine = max(dot(tangent, inward), dot(tangent, outward));
    float mitre = wider * (1.0 + blur) / max(cosine, 1.0 / LONGEST_MITRE);
    return card_end(vec4(knot_at(index), is_from_file != 0 ? share : 0.5),
                    vec4(from_view_plane(vec2(-tangent.y, tangent.x) * mitre), blur),
                    gain * point_premultiplied(row));
}

card make_segment(uint from) {
    if (from >= count || (from > 0u && knot_at(from) == knot_at(from - 1u)))
        return NO_CARD;

    uint to = next_knot(from);
    if (to == knot_count())
        return NO_CARD;

    vec3 start = view_point(knot_at(from)), end = view_point(knot_at(to));
    card result = NO_CARD;
    if (!is_in_front(start) || !is_in_front(end))
        return result;
    result.depth = (start.z + end.z) / 2.0;
    if (task == TASK_KEYS)
        return result;

    uint beyond = next_knot(to);
    vec2 heading = heading_of(from, to);
    result.ends[0] = joint_at(from, from > 0u ? heading_of(from - 1u, from) : heading, heading);
    result.ends[1] = joint_at(to, heading, beyond < knot_count() ? heading_of(to, beyond) : heading);
    result.softness = card_softness(point_size(row_at(from)) / 2.0, result.depth);
    return result;
}

void main() {
    uint sorted_index = thread_index();
    if (sorted_index >= extent_count(rows))
        return;

    begin_strand(sorted_index);
    write_card(load(strands, sorted_index), make_segment(sorted_index - first));
}
