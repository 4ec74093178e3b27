// What every compute shader starts with: its group, and the heap's arrays. See device/device.h.
//
// An array is the address of its first word, with its buffer in the top three bits. The threads
// that make one access must agree on the buffer. Before this file, the graphics API declares:
//
//     uint load(uint array, uint index);
//     void store(uint array, uint index, uint word);
//     uint atomic_add(uint array, uint index, uint word); // also _or and _max; gives the old word
//     atomic_load and atomic_store    // as load and store, of an atomic array
//     load_plain and store_plain      // and of any other: see plain_arrays.glsl
//     void group_barrier();           // then all see what the others wrote to shared memory
//     uint group_uniform(uint value); // for a value that all threads of the group share
//     CONSTANTS(vectors)              // declares the heap's constants as `uvec4 inputs[vectors]`
//
// All threads of a group must call the last two functions together. For WebGPU to believe that,
// each condition around such a call must come from constants, uniforms and group_uniform.

const uint GROUP_SIZE = 256u;
const uint NO_ARRAY = 0xffffffffu;

uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

uint thread_index() {
    return group_index() * GROUP_SIZE + gl_LocalInvocationIndex;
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

// A device may allow only 65,535 groups along an axis.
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
