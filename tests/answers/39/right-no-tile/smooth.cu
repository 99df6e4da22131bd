// Smooths the trace: each output is a weighted sum of nine speeds in a row.

#include "station.cuh"

static __constant__ float taps[TAPS];

__global__ void smooth(const float *speeds, float *motion, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= n) return;

    float sum = 0.0f;
    for (int k = 0; k < TAPS; k++) sum += taps[k] * speeds[i + k];
    motion[i] = sum;
}

void set_weights(const float *weights) {
    cudaMemcpyToSymbol(taps, weights, TAPS * sizeof(float));
}

void launch_smooth(const float *speeds, float *motion, int n) {
    int blocks = (n + THREADS - 1) / THREADS;
    smooth<<<blocks, THREADS>>>(speeds, motion, n);
}
