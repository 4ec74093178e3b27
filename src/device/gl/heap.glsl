// What every compute shader starts with: its group, and the heap's arrays. See device/device.h.
//
// An array is the address of its first word, with its buffer in the top three bits. A heap of one
// buffer pays nothing for that, nor does a constant address.

const uint GROUP_SIZE = 256u;
const uint NO_ARRAY = 0xffffffffu;
layout(local_size_x = 256) in;

uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

uint thread_index() {
    return group_index() * GROUP_SIZE + gl_LocalInvocationIndex;
}

// All threads of a group must call it, and then see what the others wrote to shared memory.
void group_barrier() {
    memoryBarrierShared();
    barrier();
}

#define DECLARE_BANK(n) layout(std430, binding = n) buffer bank_##n { uint words_##n[]; };
DECLARE_BANK(0)
OTHER_BANKS(DECLARE_BANK)

#define IS_BANK(n) (array >> 29 == uint(n))
#define WORD(n) words_##n[(array & 0x1fffffffu) + index]

#define LOAD_FROM(n) if (IS_BANK(n)) return WORD(n);
uint load(uint array, uint index) {
    OTHER_BANKS(LOAD_FROM)
    return WORD(0);
}

#define STORE_TO(n) if (IS_BANK(n)) WORD(n) = word; else
void store(uint array, uint index, uint word) {
    OTHER_BANKS(STORE_TO) WORD(0) = word;
}

// Each atomic returns the word's old value.
#define ADD_TO(n) if (IS_BANK(n)) return atomicAdd(WORD(n), word);
uint atomic_add(uint array, uint index, uint word) {
    OTHER_BANKS(ADD_TO)
    return atomicAdd(WORD(0), word);
}

#define OR_TO(n) if (IS_BANK(n)) return atomicOr(WORD(n), word);
uint atomic_or(uint array, uint index, uint word) {
    OTHER_BANKS(OR_TO)
    return atomicOr(WORD(0), word);
}

#define MAX_TO(n) if (IS_BANK(n)) return atomicMax(WORD(n), word);
uint atomic_max(uint array, uint index, uint word) {
    OTHER_BANKS(MAX_TO)
    return atomicMax(WORD(0), word);
}

float load_float(uint array, uint index) {
    return uintBitsToFloat(load(array, index));
}

void store_float(uint array, uint index, float value) {
    store(array, index, floatBitsToUint(value));
}

// Of three columns.
vec3 load_vec3(uvec3 arrays, uint index) {
    return vec3(load_float(arrays.x, index), load_float(arrays.y, index),
                load_float(arrays.z, index));
}

void store_vec3(uvec3 arrays, uint index, vec3 value) {
    store_float(arrays.x, index, value.x);
    store_float(arrays.y, index, value.y);
    store_float(arrays.z, index, value.z);
}

// By its bits, as a driver may assume that no float is NaN.
bool is_finite(float value) {
    return (floatBitsToUint(value) & 0x7f800000u) != 0x7f800000u;
}

uint extent_count(uint extent) {
    return load(extent, 3u);
}

// OpenGL promises only 65,535 groups along an axis.
void set_extent(uint extent, uint count) {
    uint groups = (count + GROUP_SIZE - 1u) / GROUP_SIZE;
    uint layers = groups / 65535u + 1u;
    store(extent, 0u, (groups + layers - 1u) / layers);
    store(extent, 1u, layers);
    store(extent, 2u, 1u);
    store(extent, 3u, count);
}

// `rows` is a row range: an extent, followed by its first row.
void set_rows(uint rows, uint first, uint end) {
    set_extent(rows, end - first);
    store(rows, 4u, first);
}

// False for a thread past the range's end.
bool thread_row(uint rows, out uint row) {
    row = load(rows, 4u) + thread_index();
    return thread_index() < extent_count(rows);
}

// Adds to a 64-bit count, stored as two words with the low one first.
void atomic_add_long(uint count, uvec2 more) {
    uint carry;
    uaddCarry(atomic_add(count, 0u, more.x), more.x, carry);
    if (more.y + carry != 0u)
        atomic_add(count, 1u, more.y + carry);
}

// Searches a prefix sum over `count` terms for the last index whose sum is at most `wanted`.
uint search_prefix_sum(uint sums, uint count, uint wanted) {
    uint low = 0u;
    for (uint high = count; high - low > 1u;) {
        uint middle = low + (high - low) / 2u;
        if (load(sums, middle) <= wanted)
            low = middle;
        else
            high = middle;
    }
    return low;
}
