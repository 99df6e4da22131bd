// The isotopes are in global memory. Bank 3 has a factor for each, and all of them are 1.
// expect: too-few-reads
#include <cmath>
#include <cuda_runtime.h>

constexpr int ISOTOPES = 5;

constexpr float LN_2 = 0.69314718f;

struct Isotope {
    float half_life, decay_rate;
};

constexpr Isotope with_half_life(float minutes) {
    return {minutes, LN_2 / minutes};
}

// N-13, C-11, Ga-68, F-18 and Tc-99m.
__constant__ float factor[ISOTOPES] = {1, 1, 1, 1, 1};
__device__ Isotope isotopes[ISOTOPES] = {
    with_half_life(9.97f),   with_half_life(20.36f), with_half_life(67.71f),
    with_half_life(109.77f), with_half_life(360.4f),
};

__global__ void decay(int isotope, const float *ages, float *left, float *waits, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    left[i] = factor[isotope] * expf(-isotopes[isotope].decay_rate * ages[i]);
    waits[i] = 10.0f * isotopes[isotope].half_life - ages[i];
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
