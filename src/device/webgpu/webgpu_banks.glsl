// What heap.glsl needs of WebGPU. The definitions are in compute.wgsl.

layout(uniform) uniform uvec4 arguments[ARGUMENT_VECTORS];
layout(private) uniform uvec3 gl_WorkGroupID, gl_NumWorkGroups;
layout(private) uniform uint gl_LocalInvocationIndex;
#define CONSTANTS(vectors) layout(uniform) uniform uvec4 inputs[vectors];

void group_barrier();
uint group_uniform(uint value);

uint load(uint array, uint index);
void store(uint array, uint index, uint word);
uint load_plain(uint array, uint index);
void store_plain(uint array, uint index, uint word);
uint atomic_load(uint array, uint index);
void atomic_store(uint array, uint index, uint word);
uint atomic_add(uint array, uint index, uint word);
uint atomic_or(uint array, uint index, uint word);
uint atomic_max(uint array, uint index, uint word);

// For shared memory.
uint atomicAdd(inout uint target, uint word);
uint atomicAnd(inout uint target, uint word);
uint atomicOr(inout uint target, uint word);
uint atomicMin(inout uint target, uint word);
uint atomicMax(inout uint target, uint word);
