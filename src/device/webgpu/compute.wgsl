// The preamble of every compute shader. translate.c adds the banks after the first,
// with `load_word` and `store_word` over them.

@group(0) @binding(0) var<storage, read_write> bank0: array<atomic<u32>>;
@group(1) @binding(0) var<uniform> arguments: array<vec4<u32>, 64>;
@group(1) @binding(1) var<uniform> inputs: array<vec4<u32>, 1024>;

var<private> gl_WorkGroupID: vec3<u32>;
var<private> gl_NumWorkGroups: vec3<u32>;
var<private> gl_LocalInvocationIndex: u32;
var<private> opaque_zero: u32;
var<workgroup> broadcast: u32;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>,
        @builtin(local_invocation_index) lane: u32) {
    gl_WorkGroupID = group;
    gl_NumWorkGroups = groups;
    gl_LocalInvocationIndex = lane;
    opaque_zero = groups.z - 1u;
    run_shader();
}

fn group_barrier() {
    workgroupBarrier();
}

fn group_uniform(value: u32) -> u32 {
    if gl_LocalInvocationIndex == 0u {
        broadcast = value;
    }
    return workgroupUniformLoad(&broadcast);
}

fn load_plain(address: u32, index: u32) -> u32 {
    return load_word(address >> 29u, (address & 0x1fffffffu) + index);
}

fn store_plain(address: u32, index: u32, word: u32) {
    store_word(address >> 29u, (address & 0x1fffffffu) + index, word);
}

fn atomic_load(address: u32, index: u32) -> u32 {
    return atomicLoad(&bank0[address + index]);
}

fn atomic_store(address: u32, index: u32, word: u32) {
    atomicStore(&bank0[address + index], word);
}

fn load(address: u32, index: u32) -> u32 {
    if address >> 29u == 0u {
        return atomic_load(address, index);
    }
    return load_plain(address, index);
}

fn store(address: u32, index: u32, word: u32) {
    if address >> 29u == 0u {
        atomic_store(address, index, word);
    } else {
        store_plain(address, index, word);
    }
}

fn atomic_add(address: u32, index: u32, word: u32) -> u32 {
    return atomicAdd(&bank0[address + index], word);
}

fn atomic_or(address: u32, index: u32, word: u32) -> u32 {
    return atomicOr(&bank0[address + index], word);
}

fn atomic_max(address: u32, index: u32, word: u32) -> u32 {
    return atomicMax(&bank0[address + index], word);
}
