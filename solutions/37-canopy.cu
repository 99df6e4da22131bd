// Lesson 37: How tall are the trees?
//
// An aircraft's laser has measured many points in a forest. Each has a place, x metres east and y
// metres north of the map's corner, and an altitude z. A map gives the altitude of the bare ground
// in each square metre, row after row, so the ground under point i is
//
//     ground[(int)y[i] * columns + (int)x[i]]
//
// heights[i] is how far point i is above the ground, or 0 if it seems to be below.

#include <cuda_runtime.h>

__global__ void subtract_ground(const float *ground, int columns, const float *x, const float *y,
                                const float *z, float *heights, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    int square = (int)y[i] * columns + (int)x[i];
    heights[i] = fmaxf(z[i] - ground[square], 0.0f);
}

// The check calls this several times, with new values each time. The arrays are in host memory.
// The map has up to 2,000 rows and 2,000 columns, and no kernel changes it. There are n points,
// from one to four million. All are on the map, in no particular order.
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

    int blocks = (n + 255) / 256;
    subtract_ground<<<blocks, 256>>>(d_ground, columns, d_x, d_y, d_z, d_heights, n);

    cudaMemcpy(heights, d_heights, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_ground);
    cudaFree(d_x);
    cudaFree(d_y);
    cudaFree(d_z);
    cudaFree(d_heights);
}
