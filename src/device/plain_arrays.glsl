// For a shader that reaches its atomic arrays only through atomic_load, atomic_store and the like.
// On WebGPU, no other access then has to test for the atomic bank, which a large shader's compiler
// takes several times as long over.

#define load load_plain
#define store store_plain
#define load_float(array, index) uintBitsToFloat(load(array, index))
#define store_float(array, index, value) store(array, index, floatBitsToUint(value))
#define load_vec3 load_plain_vec3
#define store_vec3 store_plain_vec3

vec3 load_vec3(uvec3 arrays, uint index) {
    return vec3(load_float(arrays.x, index), load_float(arrays.y, index),
                load_float(arrays.z, index));
}

void store_vec3(uvec3 arrays, uint index, vec3 value) {
    store_float(arrays.x, index, value.x);
    store_float(arrays.y, index, value.y);
    store_float(arrays.z, index, value.z);
}
