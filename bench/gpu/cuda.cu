// The GPU benchmark's peer, in plain CUDA. `cuda WORK COUNT` prints the best time, in seconds.
// Build it where the GPU is: nvcc -O3 -arch=native cuda.cu -o cuda
#include <algorithm>
#include <cstdio>
#include <cub/cub.cuh>
#include <string>

constexpr int GROUP = 256;

__device__ size_t thread_index() {
    return size_t(blockIdx.x) * GROUP + threadIdx.x;
}

__device__ unsigned hash(unsigned x) {
    x = (x ^ x >> 16) * 0x7feb352d;
    x = (x ^ x >> 15) * 0x846ca68b;
    return x ^ x >> 16;
}

// As keys, or as floats from -1 to 1.
__global__ void randomise(unsigned *words, size_t count, bool as_floats) {
    size_t i = thread_index();
    if (i < count)
        words[i] = as_floats ? __float_as_uint(hash(i) / 2147483648.0f - 1) : hash(i);
}

// As bench/particles/orbit.yaml, over six columns.
__global__ void orbit(float *columns, size_t count) {
    constexpr float STEP = 1 / 60.0f;
    if (thread_index() >= count)
        return;

    float *at = columns + thread_index();
    float position[3], velocity[3];
    for (int k = 0; k < 3; k++) {
        position[k] = at[k * count];
        velocity[k] = at[(3 + k) * count];
    }

    float pull = -4 * rnorm3df(position[0], position[1], position[2]);
    for (int k = 0; k < 3; k++) {
        float moving = (velocity[k] + (pull * position[k] - (k == 1 ? 9.81f : 0)) * STEP) * 0.99f;
        at[k * count] = position[k] + moving * STEP;
        at[(3 + k) * count] = moving;
    }
}

// Nyland, Harris and Prins, "Fast N-Body Simulation with CUDA", 2007.
__global__ void nbody(const float4 *bodies, float4 *fields, int count) {
    __shared__ float4 tile[GROUP];
    float4 probe = bodies[min(int(thread_index()), count - 1)];
    float4 sum = {};
    for (int first = 0; first < count; first += GROUP) {
        tile[threadIdx.x] = first + threadIdx.x < count ? bodies[first + threadIdx.x] : float4{};
        __syncthreads();
#pragma unroll 16
        for (float4 body : tile) {
            float x = body.x - probe.x, y = body.y - probe.y, z = body.z - probe.z;
            float inverse = rsqrtf(1e-4f + x * x + y * y + z * z);
            float pull = body.w * inverse * inverse * inverse;
            sum = {sum.x + pull * x, sum.y + pull * y, sum.z + pull * z, 0};
        }
        __syncthreads();
    }

    if (thread_index() < count)
        fields[thread_index()] = sum;
}

static unsigned groups_for(size_t threads) {
    return (threads + GROUP - 1) / GROUP;
}

static void run(const std::string &work, unsigned *in, unsigned *out, size_t count, size_t bytes) {
    if (work == "copy")
        cudaMemcpyAsync(out, in, bytes, cudaMemcpyDeviceToDevice);
    else if (work == "orbit")
        orbit<<<groups_for(count), GROUP>>>((float *)in, count);
    else if (work == "nbody")
        nbody<<<groups_for(count), GROUP>>>((float4 *)in, (float4 *)out, count);
    else
        cub::DeviceRadixSort::SortPairs(out, bytes, in, in + count, in + 2 * count, in + 3 * count,
                                        int(count));
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;

    std::string work = argv[1];
    size_t count = std::stoull(argv[2]), bytes = 6 * count * sizeof(float);
    unsigned *in, *out;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    randomise<<<groups_for(6 * count), GROUP>>>(in, 6 * count, work != "sort");

    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    float best = INFINITY;
    for (int i = 0; i < 12; i++) {
        float milliseconds;
        cudaEventRecord(start);
        run(work, in, out, count, bytes);
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        cudaEventElapsedTime(&milliseconds, start, end);
        best = std::min(best, milliseconds);
    }

    printf("%g\n", 1e-3 * best);
    return cudaGetLastError() != cudaSuccess;
}
