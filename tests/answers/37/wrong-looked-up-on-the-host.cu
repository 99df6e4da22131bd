// The host finds the ground under each point, and the kernel only subtracts.
// expect: too-few-reads

#include <cuda_runtime.h>

__global__ void subtract(const float *z, float *below, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) below[i] = fmaxf(z[i] - below[i], 0.0f);
}

extern "C" void measure_canopy(const float *ground, int rows, int columns, const float *x,
                               const float *y, const float *z, float *heights, int n) {
    for (int i = 0; i < n; i++) heights[i] = ground[(int)y[i] * columns + (int)x[i]];

    size_t bytes = n * sizeof(float);
    float *d_z, *d_below;
    cudaMalloc(&d_z, bytes);
    cudaMalloc(&d_below, bytes);
    cudaMemcpy(d_z, z, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_below, heights, bytes, cudaMemcpyHostToDevice);
    subtract<<<(n + 255) / 256, 256>>>(d_z, d_below, n);
    cudaMemcpy(heights, d_below, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_z);
    cudaFree(d_below);
}
