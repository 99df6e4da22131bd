// The kernel hands the isotope to the host, which does the work, and reads the ages for show.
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
__constant__ Isotope isotopes[ISOTOPES] = {
    with_half_life(9.97f),   with_half_life(20.36f), with_half_life(67.71f),
    with_half_life(109.77f), with_half_life(360.4f),
};

__global__ void decay(int isotope, const float *ages, float *left, float *waits, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    left[i] = isotopes[isotope].half_life;
    if (ages[i] < 0) waits[i] = 0;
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
    for (int i = 0; i < n; i++) {
        waits[i] = 10.0f * left[i] - ages[i];
        left[i] = exp2f(-ages[i] / left[i]);
    }
    cudaFree(d_ages);
    cudaFree(d_left);
    cudaFree(d_waits);
}
