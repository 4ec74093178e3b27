// What heap.glsl needs of OpenGL. The banks are an array of buffers, so no access needs a test.

layout(local_size_x = 256) in;
layout(location = 0) uniform uvec4 arguments[ARGUMENT_VECTORS];
#define CONSTANTS(vectors) layout(std140, binding = 0) uniform constants { uvec4 inputs[vectors]; };

uint group_uniform(uint value) {
    return value;
}

void group_barrier() {
    barrier();
}

layout(std430, binding = 0) buffer bank { uint words[]; } banks[BANK_COUNT];

#if BANK_COUNT == 1
#define WORD banks[0].words[array + index]
#else
#define WORD banks[array >> 29].words[(array & 0x1fffffffu) + index]
#endif

uint load(uint array, uint index) {
    return WORD;
}

void store(uint array, uint index, uint word) {
    WORD = word;
}

uint load_plain(uint array, uint index) {
    return WORD;
}

void store_plain(uint array, uint index, uint word) {
    WORD = word;
}

#define atomic_load load_plain
#define atomic_store store_plain

uint atomic_add(uint array, uint index, uint word) {
    return atomicAdd(WORD, word);
}

uint atomic_or(uint array, uint index, uint word) {
    return atomicOr(WORD, word);
}

uint atomic_max(uint array, uint index, uint word) {
    return atomicMax(WORD, word);
}
