// What heap.glsl needs of OpenGL. A heap of one buffer pays nothing to find an array's buffer, nor
// does a constant address.

layout(local_size_x = 256) in;
layout(location = 0) uniform uvec4 arguments[ARGUMENT_VECTORS];
#define CONSTANTS(vectors) layout(std140, binding = 0) uniform constants { uvec4 inputs[vectors]; };

uint group_uniform(uint value) {
    return value;
}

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
