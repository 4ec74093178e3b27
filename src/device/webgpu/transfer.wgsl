// Fills a range of a buffer, or copies it from another range of the same buffer. WebGPU has no
// command for either.

struct Transfer {
    first: u32,
    count: u32,
    is_fill: u32,
    origin: u32, // the first word to read, or the word to fill with
}

@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(1) @binding(0) var<uniform> job: Transfer;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) thread: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let index = thread.y * groups.x * 256u + thread.x;
    if index >= job.count {
        return;
    }

    if job.is_fill != 0u {
        words[job.first + index] = job.origin;
    } else {
        words[job.first + index] = words[job.origin + index];
    }
}
