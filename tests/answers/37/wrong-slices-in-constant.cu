// The map goes through constant memory 64 KB at a time.
// expect: divergent-constant

#include <algorithm>
#include <cuda_runtime.h>

constexpr int SLICE = 16384;

__constant__ float slice[SLICE];

__global__ void subtract_ground(int start, int columns, const float *x, const float *y,
                                const float *z, float *heights, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    unsigned square = (int)y[i] * columns + (int)x[i] - start;
    if (square < SLICE) heights[i] = fmaxf(z[i] - slice[square], 0.0f);
}

extern "C" void measure_canopy(const float *ground, int rows, int columns, const float *x,
                               const float *y, const float *z, float *heights, int n) {
    size_t bytes = n * sizeof(float);
    float *d_x, *d_y, *d_z, *d_heights;
    cudaMalloc(&d_x, bytes);
    cudaMalloc(&d_y, bytes);
    cudaMalloc(&d_z, bytes);
    cudaMalloc(&d_heights, bytes);
    cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_y, y, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_z, z, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    for (int start = 0; start < rows * columns; start += SLICE) {
        cudaMemcpyToSymbol(slice, ground + start,
                           std::min(SLICE, rows * columns - start) * sizeof(float));
        subtract_ground<<<blocks, 256>>>(start, columns, d_x, d_y, d_z, d_heights, n);
    }

    cudaMemcpy(heights, d_heights, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_x);
    cudaFree(d_y);
    cudaFree(d_z);
    cudaFree(d_heights);
}
