// One stage of a small step, with a work group for each patch: see
// solvers/constraints/gpu/patches.h. A lone patch with no contacts can take many whole steps in one
// dispatch.
#include "link_faces.glsl"

uniform uint plan, headers;
uniform uint has_bends, has_contacts, ends_step;
uniform uvec2 step_span; // the steps that are left, before and after
uniform float steps;

const uint POINTS = 0u, OWN_COUNT = 1u, POINT_COUNT = 2u, ROUNDS = 3u, BEND_ROUNDS = 4u;
const uint ROUND_COUNT = 5u, HEADER_WORDS = 6u;

// How far each point has moved, and its inverse mass.
shared vec4 displacements[MAX_PATCH_POINTS];
shared uint round_starts[MAX_PATCH_ROUNDS + 1];

uint header(uint word) {
    return load(headers, group_index() * HEADER_WORDS + word);
}

// These two are as in solvers/constraints/contacts.c.
bool is_behind(uint point, uint other) {
    uint corner = load(point_column(BEHIND), point) - 1u;
    if (corner == NO_POINT)
        return false;
    return distance(load_vec3(kept_columns(KEPT_REST_POSITION), corner),
                    load_vec3(kept_columns(KEPT_REST_POSITION), other)) <
           BEHIND_REACH * load_float(kept_column(KEPT_SIZE), corner);
}

vec3 separate(uint point, uint other, float distance) {
    precise vec3 away = offset_between(other, point) + (moved_so_far(point) - moved_so_far(other));
    float apart = length(away);
    float inverse_mass = load_float(point_column(INVERSE_MASS), point);
    if (!(apart < distance && apart > 0.0 && inverse_mass > 0.0) ||
        is_behind(point, other) || is_behind(other, point))
        return vec3(0.0);

    vec3 normal = away / apart;
    vec3 travel = travel_of(point) - travel_of(other);
    float parting = dot(travel, normal);
    float resisted = parting > 0.0 ? parting * (PARTING_SPEED / GENTLE_SPEED) : parting;
    float sunk = 1.0 - apart / distance;
    float firmness = 1.0 + FIRMNESS_AT_DEPTH * sunk * sunk;
    float depth =
        max(min(distance - apart, firmness * (PARTING_SPEED * distance * dt - resisted)), 0.0);
    vec3 slide = travel - normal * parting;
    float slid = length(slide);
    float grip = slid > CLOTH_FRICTION * depth ? CLOTH_FRICTION * depth / slid : 1.0;
    return (normal * depth - slide * grip) *
           (RELAXATION * inverse_mass /
            (inverse_mass + load_float(point_column(INVERSE_MASS), other)));
}

vec4 load_displacement(uint point) {
    vec3 push = has_contacts != 0u ? 2.0 * pending_push(point) : vec3(0.0);
    uint count = has_contacts != 0u ? load(contacts, point) : 0u;
    for (uint k = 0u; k < count; k++)
        push += separate(point, load(contact_column(k, 0u), point),
                         load_float(contact_column(k, 1u), point));
    return vec4(moved_so_far(point) + push, load_float(point_column(INVERSE_MASS), point));
}

// This thread's link in a round, and its points' slots. Its number is NO_POINT if it has none.
uvec3 load_entry(uint round, uint round_count) {
    uint at =
        round_starts[min(round, round_count)] + gl_LocalInvocationIndex * uint(PATCH_LINK_WORDS);
    if (at >= round_starts[min(round + 1u, round_count)])
        return uvec3(NO_POINT);
    return uvec3(load(plan, at), load(plan, at + 1u), load(plan, at + 2u));
}

struct link {
    uvec4 slots;
    vec4 weights;
    vec3 start;
    float rest, excess, gain;
};

link load_link(uvec3 entry) {
    uvec3 words = link_record(entry.x == NO_POINT ? 0u : entry.x) + uvec3(0u, 1u, 2u);
    return link(uvec4(entry.y & 0xffffu, entry.y >> 16, entry.z & 0xffffu, entry.z >> 16),
                vec4(load_vec3(words, WEIGHTS), load_float(words.x, WEIGHTS + 3u)),
                load_vec3(words, START_SUM), load_float(words.x, REST), load_float(words.x, EXCESS),
                load_float(words.x, GAIN));
}

void move(uint slot, vec4 displacement, vec3 correction, float weight) {
    if (slot != NO_SLOT)
        displacements[slot].xyz = displacement.xyz + correction * (weight * displacement.w);
}

// As in solvers/constraints/sweeps_lanes.c.
void project(link self, uint left) {
    vec4 a = displacements[self.slots.x];
    vec4 b = displacements[self.slots.y];
    vec4 c = self.slots.z == NO_SLOT ? a : displacements[self.slots.z];
    vec4 d = self.slots.w == NO_SLOT ? a : displacements[self.slots.w];
    precise vec3 sum = self.start + (b - a).xyz * self.weights.y + (c - a).xyz * self.weights.z +
                       (d - a).xyz * self.weights.w;

    // A sum of no length has no direction, and one that has overflowed must not spread.
    float size = length(sum);
    bool is_bend = self.slots.z != NO_SLOT;
    float wanted = is_bend ? self.rest : self.excess * (float(left - 1u) / steps) + self.rest;
    float gain = is_bend && (left - 1u) % uint(STEPS_PER_BEAT) != 0u ? self.excess : self.gain;
    float share = (wanted - size) * gain / size;
    vec3 correction = size > 0.0 && is_finite(size) && is_finite(share) ? sum * share : vec3(0.0);

    move(self.slots.x, a, correction, self.weights.x);
    move(self.slots.y, b, correction, self.weights.y);
    move(self.slots.z, c, correction, self.weights.z);
    move(self.slots.w, d, correction, self.weights.w);
}

// Each round's loads are asked for a round or two early, so that no barrier waits for memory.
void solve_rounds(uint first, uint count, uint left) {
    link coming = load_link(load_entry(first, count));
    uvec3 entry = load_entry(first + 1u, count);
    for (uint round = first; round < count; round++) {
        link self = coming;
        coming = load_link(entry);
        entry = load_entry(round + 2u, count);
        if (self.slots.x != NO_SLOT)
            project(self, left);
        group_barrier();
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint listed = plan + header(POINTS);
    uint own_count = header(OWN_COUNT);
    uint slot_count = header(POINT_COUNT);
    uint bend_rounds = group_uniform(header(BEND_ROUNDS));
    bool has_stiff_bends = group_uniform(atomic_load(stiff_bends_flag(), 0u)) != 0u;
    uint round_count = group_uniform(header(ROUND_COUNT));
    uvec3 before = three_columns(next, BEFORE);

    if (lane <= round_count)
        round_starts[lane] = load(plan, header(ROUNDS) + lane);
    for (uint slot = lane; slot < slot_count; slot += GROUP_SIZE) {
        uint point = load(listed, slot);
        displacements[slot] = load_displacement(point);
        if (slot >= own_count)
            continue;

        vec3 earlier = load_vec3(three_columns(current, BEFORE), point);
        if (has_contacts != 0u) {
            earlier += pending_push(point);
            clear_pushes(2u, point);
            weigh_faces(int(point));
        }
        store_vec3(before, point, earlier);
    }
    group_barrier();

    // A step ends by beginning the next, which the halo then need not do.
    for (uint left = step_span.x; left > step_span.y; left--) {
        bool bends = has_bends != 0u && (has_stiff_bends || (left - 1u) % uint(STEPS_PER_BEAT) == 0u);
        solve_rounds(bends ? 0u : bend_rounds, round_count, left);
        for (uint slot = lane; slot < own_count && ends_step != 0u && left > 1u; slot += GROUP_SIZE)
            displacements[slot].xyz = advance(load(listed, slot), displacements[slot].xyz, before);
        group_barrier();
    }

    for (uint slot = lane; slot < own_count; slot += GROUP_SIZE)
        store_vec3(three_columns(next, MOVED), load(listed, slot), displacements[slot].xyz);
}
