// Rows of 36 words start in only eight different banks.
// expect: bank-conflict

#include <cuda_runtime.h>

constexpr int CRYSTALS = 32, TERMS = 32;

__global__ void calibrate(const float *curves, const int *crystals, const float *pulses,
                          float *energies, int n) {
    __shared__ float staged[CRYSTALS][TERMS + 4];
    for (int k = threadIdx.x; k < CRYSTALS * TERMS; k += blockDim.x)
        staged[k / TERMS][k % TERMS] = curves[k];
    __syncthreads();

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    int crystal = crystals[i];
    float t = pulses[i], last = 0.0f, before = 0.0f;
    for (int k = TERMS - 1; k > 0; k--) { // Clenshaw's rule
        float next = 2.0f * t * last - before + staged[crystal][k];
        before = last;
        last = next;
    }
    energies[i] = t * last - before + staged[crystal][0];
}

extern "C" void calibrate_hits(const float *curves, const int *crystals, const float *pulses,
                               float *energies, int n) {
    size_t curve_bytes = CRYSTALS * TERMS * sizeof(float), bytes = n * sizeof(float);
    int *d_crystals;
    float *d_curves, *d_pulses, *d_energies;
    cudaMalloc(&d_curves, curve_bytes);
    cudaMalloc(&d_crystals, n * sizeof(int));
    cudaMalloc(&d_pulses, bytes);
    cudaMalloc(&d_energies, bytes);
    cudaMemcpy(d_curves, curves, curve_bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_crystals, crystals, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(d_pulses, pulses, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    calibrate<<<blocks, 256>>>(d_curves, d_crystals, d_pulses, d_energies, n);

    cudaMemcpy(energies, d_energies, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_curves);
    cudaFree(d_crystals);
    cudaFree(d_pulses);
    cudaFree(d_energies);
}
