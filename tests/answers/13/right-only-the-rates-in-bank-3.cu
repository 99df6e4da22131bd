// One table in bank 3 is enough, although only one of the outputs then depends on it.
// The rates are in rising order, so finding one takes two reads.
// expect: pass
#include <cmath>
#include <cuda_runtime.h>

constexpr int ISOTOPES = 5;

// In minutes, for N-13, C-11, Ga-68, F-18 and Tc-99m.
__device__ constexpr float HALF_LIFE[ISOTOPES] = {9.97f, 20.36f, 67.71f, 109.77f, 360.4f};

__constant__ int slot[ISOTOPES] = {4, 3, 2, 1, 0};
__constant__ float decay_rate[ISOTOPES] = {
    0.69314718f / HALF_LIFE[4], 0.69314718f / HALF_LIFE[3], 0.69314718f / HALF_LIFE[2],
    0.69314718f / HALF_LIFE[1], 0.69314718f / HALF_LIFE[0],
};

__global__ void decay(int isotope, const float *ages, float *left, float *waits, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    left[i] = expf(-decay_rate[slot[isotope]] * ages[i]);
    waits[i] = 10.0f * HALF_LIFE[isotope] - ages[i];
}

extern "C" void age_doses(int isotope, const float *ages, float *left, float *waits, int n) {
    size_t bytes = n * sizeof(float);
    float *d_ages, *d_left, *d_waits;
    cudaMalloc(&d_ages, bytes);
    cudaMalloc(&d_left, bytes);
    cudaMalloc(&d_waits, bytes);
    cudaMemcpy(d_ages, ages, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    decay<<<blocks, 256>>>(isotope, d_ages, d_left, d_waits, n);

    cudaMemcpy(left, d_left, bytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(waits, d_waits, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_ages);
    cudaFree(d_left);
    cudaFree(d_waits);
}
