// Barnes and Hut's tree over the sorted bodies, and the walk through it.
//
// The nodes are those of Karras, "Maximizing Parallelism in the Construction of BVHs, Octrees, and
// k-d Trees", 2012: node i is a run of bodies that starts or ends at body i. Each sums itself from
// the summaries of aligned runs of 8, 64, 512... bodies, so that no thread waits for another.
#include "nbody.glsl"

const uint NO_NODE = 0xffffffffu;

// A node is a body, and then these.
const uint REACH = 4u; // the squared distance from which it counts as that body
const uint FIRST = 5u;
const uint LAST = 6u;
const uint LEFT = 7u; // its first child, or NO_NODE if that is a body
const uint SPREAD = 8u;
const uint TRACE = 14u; // of the spread

struct summary {
    vec4 monopole;
    vec3 low, high;
    vec3 squares, products; // the halves of a cluster's spread: see solvers/nbody/tree.h
};

// The centre is a running mean, as a sum of moments could overflow.
summary merged(summary a, summary b) {
    float magnitude = abs(a.monopole.w) + abs(b.monopole.w);
    float share = magnitude > 0.0 ? abs(b.monopole.w) / magnitude : 0.0;
    vec3 apart = b.monopole.xyz - a.monopole.xyz;
    vec3 weighted = apart * (3.0 * share * (1.0 - share));
    return summary(vec4(a.monopole.xyz + apart * share, a.monopole.w + b.monopole.w),
                   min(a.low, b.low), max(a.high, b.high),
                   mix(a.squares, b.squares, share) + weighted * apart,
                   mix(a.products, b.products, share) + weighted * apart.yzx);
}

const uvec3 XYZ = uvec3(0u, 1u, 2u);

// Level 0 is the bodies, and the others lie one after another.
uint summary_at(uint level, uint index) {
    for (uint below = 1u; below < level; below++)
        index += body_count() >> FAN_BITS * below;
    return summaries + SUMMARY_WORDS * index;
}

summary load_summary(uint level, uint index) {
    if (level == 0u) {
        vec4 body = load_vec4(bodies, 4u * index);
        return summary(body, body.xyz, body.xyz, vec3(0.0), vec3(0.0));
    }

    uint words = summary_at(level, index);
    return summary(load_vec4(words, 0u), load_vec3(words + XYZ, 4u), load_vec3(words + XYZ, 7u),
                   load_vec3(words + XYZ, 10u), load_vec3(words + XYZ, 13u));
}

void summarise(uint level, uint index) {
    summary sum = load_summary(level - 1u, index * FAN_OUT);
    for (uint i = 1u; i < FAN_OUT; i++)
        sum = merged(sum, load_summary(level - 1u, index * FAN_OUT + i));

    uint words = summary_at(level, index);
    store_vec4(words, 0u, sum.monopole);
    store_vec3(words + XYZ, 4u, sum.low);
    store_vec3(words + XYZ, 7u, sum.high);
    store_vec3(words + XYZ, 10u, sum.squares);
    store_vec3(words + XYZ, 13u, sum.products);
}

summary sum_run(uint first, uint last) {
    summary sum = load_summary(0u, first);
    for (uint at = first + 1u; at <= last;) {
        uint level = uint(min(findLSB(at), findMSB(last + 1u - at))) / FAN_BITS;
        sum = merged(sum, load_summary(level, at >> FAN_BITS * level));
        at += 1u << FAN_BITS * level;
    }
    return sum;
}

// How many leading bits two bodies' keys share, with their indices to break ties.
int shared_bits(int a, int b) {
    if (b < 0 || b >= int(body_count()))
        return -1;

    uint coarse = load(long_keys, 2 * a + 1) ^ load(long_keys, 2 * b + 1);
    uint fine = load(long_keys, 2 * a) ^ load(long_keys, 2 * b);
    return coarse != 0u ? 31 - findMSB(coarse)
           : fine != 0u ? 63 - findMSB(fine)
                        : 95 - findMSB(a ^ b);
}

// The furthest body from `from`, one way, that shares more than `bits` with it.
int furthest(int from, int direction, int bits) {
    int stride = 1;
    while (shared_bits(from, from + 2 * stride * direction) > bits)
        stride *= 2;

    int found = from;
    for (; stride > 0; stride /= 2)
        if (shared_bits(from, found + stride * direction) > bits)
            found += stride * direction;
    return found;
}

void make_node(int index) {
    int direction = shared_bits(index, index + 1) > shared_bits(index, index - 1) ? 1 : -1;
    int other_end = furthest(index, direction, shared_bits(index, index - direction));
    int first = min(index, other_end);
    int last = max(index, other_end);
    int bits = shared_bits(first, last);
    int split = furthest(first, 1, bits);

    // The CPU measures from a group of probes. The margin here gives a theta about the same error.
    // Opposite charges have no common centre.
    summary sum = sum_run(first, last);
    vec3 sides = sum.high - sum.low;
    float side = max(sides.x, max(sides.y, sides.z));
    float radius = length(max(sum.high - sum.monopole.xyz, sum.monopole.xyz - sum.low));
    float reach = (side > 0.0 ? side / theta : 0.0) + radius;

    uint words = nodes + NODE_WORDS * index;
    store_vec4(words, 0u, sum.monopole);
    store_float(words, REACH, bits > 1 ? reach * reach : uintBitsToFloat(0x7f800000u));
    store(words, FIRST, first);
    store(words, LAST, last);
    store(words, LEFT, split > first ? split : NO_NODE);
    store_vec3(words + XYZ, SPREAD, sum.squares);
    store_vec3(words + XYZ, SPREAD + 3u, sum.products);
    store_float(words, TRACE, sum.squares.x + sum.squares.y + sum.squares.z);
}

// The largest node that starts at a body is the one of its index, if any is. So no stack is needed.
uint node_from(uint body, uint count) {
    return body + 1u < count && load(nodes, NODE_WORDS * body + FIRST) == body ? body : NO_NODE;
}

// The offset at which a body would pull as the node does: see solvers/nbody/nbody_lanes.c.
vec3 corrected(vec3 offset, float square, uint words) {
    vec3 squares = load_vec3(words + XYZ, SPREAD);
    vec3 products = load_vec3(words + XYZ, SPREAD + 3u);
    precise vec3 near = offset / square;
    vec3 skew = squares * near + products * near.yzx + products.zxy * near.zxy;
    return offset - skew + near * (2.5 * dot(skew, offset) - 0.5 * load_float(words, TRACE));
}

// This and the next two are as in solvers/nbody/nbody.c, for one probe.
float estimate_error(float strength, float square, uint words) {
    precise float angle_squared = load_float(words, TRACE) / square;
    precise float error = abs(strength) / square * angle_squared * angle_squared;
    return error;
}

vec3 walk(vec3 probe, float tolerance, out float worst) {
    float softness = softening_squared();
    uint count = body_count();
    uint body = 0u;
    uint node = node_from(body, count);
    vec3 sum = vec3(0.0);
    worst = 0.0;

    while (body < count) {
        uint words = node == NO_NODE ? bodies + 4u * body : nodes + NODE_WORDS * node;
        vec4 seen = load_vec4(words, 0u);
        vec3 offset = seen.xyz - probe;
        float square = dot(offset, offset) + softness;
        float error = node == NO_NODE ? 0.0 : estimate_error(seen.w, square, words);
        if (node != NO_NODE && !(square > load_float(words, REACH) && error <= tolerance)) {
            node = load(words, LEFT);
        } else {
            worst = max(worst, error);
            sum +=
                (node == NO_NODE ? offset : corrected(offset, square, words)) * pull(square, seen.w);
            body = (node == NO_NODE ? body : load(words, LAST)) + 1u;
            node = node_from(body, count);
        }
    }

    if (body < count)
        store(cut_short, 0u, 1u);
    return sum;
}

vec3 walk_until_accurate(vec3 probe) {
    // On the CPU, the weakest fields of a group make the rest more accurate too. Here nothing does.
    float share = 0.3 * ERROR_SHARE * theta * theta * theta * theta;
    float tolerance = 3e38;
    vec3 sum;
    for (int walks = 0; walks < MAX_WALKS; walks++) {
        float worst;
        sum = walk(probe, tolerance, worst);

        // The largest component stands for the length, whose square could underflow.
        float allowed = share * max(max(abs(sum.x), abs(sum.y)), abs(sum.z));
        if (worst <= allowed)
            break;
        tolerance = max(allowed * REWALK_MARGIN, worst * LEAST_ERROR_RATIO);
    }
    return sum;
}

void main() {
    uint index = thread_index();
#if defined(SUMMARISE)
    if (index < body_count() >> FAN_BITS * pass_index)
        summarise(pass_index, index);
#elif defined(MAKE_NODES)
    if (index + 1u < body_count())
        make_node(int(index));
#else
    if (index >= extent_count(wanted))
        return;

    uint row = load(wanted, 4u) + load(order, index);
    vec3 probe = probe_in_row(row);
    store_vec3(field, row, is_finite(probe) ? field_of(walk_until_accurate(probe)) : vec3(0.0));
#endif
}
