// Has threads for two million points, and no loop over the rest.
// expect: wrong-result

#include <cuda_runtime.h>

__global__ void subtract_ground(const float *ground, int columns, const float *x, const float *y,
                                const float *z, float *heights, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    int square = (int)y[i] * columns + (int)x[i];
    heights[i] = fmaxf(z[i] - ground[square], 0.0f);
}

extern "C" void measure_canopy(const float *ground, int rows, int columns, const float *x,
                               const float *y, const float *z, float *heights, int n) {
    size_t map_bytes = rows * columns * sizeof(float), bytes = n * sizeof(float);
    float *d_ground, *d_x, *d_y, *d_z, *d_heights;
    cudaMalloc(&d_ground, map_bytes);
    cudaMalloc(&d_x, bytes);
    cudaMalloc(&d_y, bytes);
    cudaMalloc(&d_z, bytes);
    cudaMalloc(&d_heights, bytes);
    cudaMemcpy(d_ground, ground, map_bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_y, y, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_z, z, bytes, cudaMemcpyHostToDevice);

    subtract_ground<<<8192, 256>>>(d_ground, columns, d_x, d_y, d_z, d_heights, n);

    cudaMemcpy(heights, d_heights, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_ground);
    cudaFree(d_x);
    cudaFree(d_y);
    cudaFree(d_z);
    cudaFree(d_heights);
}
