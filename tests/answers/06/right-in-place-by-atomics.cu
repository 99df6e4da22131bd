// The velocities are updated in place by atomics, so the kernel has no load of them.
// expect: pass
#include <cuda_runtime.h>

constexpr float STEP_SECONDS = 0.25f;

__constant__ float field[3] = {0.0f, 0.0f, -9.81f};

__global__ void accelerate(float *velocities, int n) {
    int particle = blockIdx.x * blockDim.x + threadIdx.x;
    if (particle >= n) return;

    for (int axis = 0; axis < 3; axis++) {
        atomicAdd(&velocities[3 * particle + axis], field[axis] * STEP_SECONDS);
    }
}

extern "C" void step_particles(const float *new_field, float *old_field, const float *before,
                               float *after, int n) {
    cudaMemcpyFromSymbol(old_field, field, 3 * sizeof(float));
    cudaMemcpyToSymbol(field, new_field, 3 * sizeof(float));

    size_t bytes = 3 * n * sizeof(float);
    float *d_velocities;
    cudaMalloc(&d_velocities, bytes);
    cudaMemcpy(d_velocities, before, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    accelerate<<<blocks, 256>>>(d_velocities, n);

    cudaMemcpy(after, d_velocities, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_velocities);
}
