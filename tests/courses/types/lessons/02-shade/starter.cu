// Lesson 2: Shade

#include <cuda_runtime.h>

struct Spot {
    unsigned char level;
    int unlisted;
    unsigned glare;
};

__constant__ unsigned char table[8];

__global__ void look_up(const Spot *spots, unsigned char *shades, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Spot spot = spots[i];
    shades[i] = table[spot.level];
}

extern "C" void shade(const unsigned char *ramp, const Spot *spots, unsigned char *shades, int n) {
    Spot *d_spots;
    unsigned char *d_shades;
    cudaMalloc(&d_spots, n * sizeof(Spot));
    cudaMalloc(&d_shades, n);
    cudaMemcpyToSymbol(table, ramp, sizeof table);
    cudaMemcpy(d_spots, spots, n * sizeof(Spot), cudaMemcpyHostToDevice);
    look_up<<<(n + 255) / 256, 256>>>(d_spots, d_shades, n);
    cudaMemcpy(shades, d_shades, n, cudaMemcpyDeviceToHost);
    cudaFree(d_spots);
    cudaFree(d_shades);
}
