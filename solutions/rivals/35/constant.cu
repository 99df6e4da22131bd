// The curves are read from constant memory, four terms at a time.

#include <cuda_runtime.h>

constexpr int CRYSTALS = 32, TERMS = 32;

__constant__ float4 table[CRYSTALS][TERMS / 4];

__global__ void calibrate(const int *crystals, const float *pulses, float *energies, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    int crystal = crystals[i];
    float terms[TERMS];
    for (int k = 0; k < TERMS; k += 4) {
        float4 four = table[crystal][k / 4];
        terms[k] = four.x, terms[k + 1] = four.y, terms[k + 2] = four.z, terms[k + 3] = four.w;
    }
    float t = pulses[i], last = 0.0f, before = 0.0f;
    for (int k = TERMS - 1; k > 0; k--) { // Clenshaw's rule
        float next = 2.0f * t * last - before + terms[k];
        before = last;
        last = next;
    }
    energies[i] = t * last - before + terms[0];
}

extern "C" void calibrate_hits(const float *curves, const int *crystals, const float *pulses,
                               float *energies, int n) {
    size_t curve_bytes = CRYSTALS * TERMS * sizeof(float), bytes = n * sizeof(float);
    int *d_crystals;
    float *d_pulses, *d_energies;
    cudaMalloc(&d_crystals, n * sizeof(int));
    cudaMalloc(&d_pulses, bytes);
    cudaMalloc(&d_energies, bytes);
    cudaMemcpyToSymbol(table, curves, curve_bytes);
    cudaMemcpy(d_crystals, crystals, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(d_pulses, pulses, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    calibrate<<<blocks, 256>>>(d_crystals, d_pulses, d_energies, n);

    cudaMemcpy(energies, d_energies, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_crystals);
    cudaFree(d_pulses);
    cudaFree(d_energies);
}
