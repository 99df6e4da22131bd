// The map goes through shared memory a slice at a time.
// expect: pass

#include <cuda_runtime.h>

constexpr int THREADS = 1024, EACH = 16, SLICE = 12288;

__global__ void __launch_bounds__(THREADS)
    subtract_ground(const float *ground, int squares, int columns, const float *x, const float *y,
                    const float *z, float *heights, int n) {
    __shared__ float staged[SLICE];
    int first = blockIdx.x * THREADS * EACH + threadIdx.x, square[EACH];
    float below[EACH] = {};
    for (int p = 0; p < EACH; p++) {
        int i = min(first + p * THREADS, n - 1);
        square[p] = (int)y[i] * columns + (int)x[i];
    }
    for (int start = 0; start < squares; start += SLICE) {
        __syncthreads();
        for (int k = threadIdx.x; k < min(SLICE, squares - start); k += THREADS)
            staged[k] = ground[start + k];
        __syncthreads();
        for (int p = 0; p < EACH; p++)
            if ((unsigned)(square[p] - start) < SLICE) below[p] = staged[square[p] - start];
    }
    for (int p = 0; p < EACH; p++) {
        int i = first + p * THREADS;
        if (i < n) heights[i] = fmaxf(z[i] - below[p], 0.0f);
    }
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

    int blocks = (n + THREADS * EACH - 1) / (THREADS * EACH);
    subtract_ground<<<blocks, THREADS>>>(d_ground, rows * columns, columns, d_x, d_y, d_z,
                                         d_heights, n);

    cudaMemcpy(heights, d_heights, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_ground);
    cudaFree(d_x);
    cudaFree(d_y);
    cudaFree(d_z);
    cudaFree(d_heights);
}
