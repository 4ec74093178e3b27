// Puts bodies and probes in order along a Morton curve: the keys for each sort, and then GATHER.
#include "nbody.glsl"

// Puts two zeros between each of 10 bits.
uint interleave(uvec3 bits) {
    bits = (bits | bits << 16) & 0x030000ffu;
    bits = (bits | bits << 8) & 0x0300f00fu;
    bits = (bits | bits << 4) & 0x030c30c3u;
    bits = (bits | bits << 2) & 0x09249249u;
    return bits.x | bits.y << 1 | bits.z << 2;
}

// Returns the fine half of the key and the coarse half. Above them is the strength's sign, which
// gives opposite charges a subtree each.
uvec2 key_of(vec4 body) {
    vec4 cube = load_vec4(units, CUBE);
    precise vec3 scaled = (body.xyz - cube.xyz) / cube.w;
    uvec3 cell = uvec3(clamp(is_finite(scaled) ? scaled : vec3(0.0), 0.0, 1.0) * 1048575.0);
    return uvec2(interleave(cell & 1023u), interleave(cell >> 10) | uint(body.w < 0.0) << 30);
}

void main() {
    uint index = thread_index();
#ifdef KEY_PROBES
    uint row;
    if (thread_row(wanted, row))
        store(keys, index, key_of(vec4(probe_in_row(row), 0.0)).y);
#else
    if (index >= body_count())
        return;
#endif

#if defined(KEY_FINELY)
    store(keys, index, key_of(body_in_row(index)).x);
#elif defined(KEY_COARSELY)
    store(first_order, index, load(order, index));
    store(keys, index, key_of(body_in_row(load(order, index))).y);
#elif defined(GATHER)
    uint row = load(first_order, load(order, index));
    vec4 body = body_in_row(row);
    store(order, index, row);
    store_vec4(bodies, 4u * index, body);
    store(long_keys, 2u * index, key_of(body).x);
    store(long_keys, 2u * index + 1u, key_of(body).y);
#endif
}
