// Keeps the trace within what the recorder can store.

#include "station.cuh"

static __constant__ float limits[2];

__global__ void clip(float *motion, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) motion[i] = fminf(fmaxf(motion[i], limits[0]), limits[1]);
}

void set_range(float low, float high) {
    float both[2] = {low, high};
    cudaMemcpyToSymbol(limits, both, sizeof both);
}

void launch_clip(float *motion, int n) {
    int blocks = (n + THREADS - 1) / THREADS;
    clip<<<blocks, THREADS>>>(motion, n);
}
