// The host looks the charges up, so the curve never reaches the device.
// expect: too-few-reads
#include <cuda_runtime.h>
#include <vector>

constexpr int LAYERS = 6;

__constant__ float layer_weights[LAYERS];

__global__ void reconstruct(const float *charges, float *energies, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    float energy = 0.0f;
    for (int layer = 0; layer < LAYERS; layer++) {
        float charge = charges[layer * n + i];
        energy += layer_weights[layer] * charge;
    }
    energies[i] = energy;
}

extern "C" void measure_energies(const float *weights, const float *curve, const int *readings,
                                 float *energies, int n) {
    cudaMemcpyToSymbol(layer_weights, weights, sizeof layer_weights);
    std::vector<float> charges(LAYERS * n);
    for (int i = 0; i < LAYERS * n; i++) charges[i] = curve[readings[i]];

    float *d_charges;
    float *d_energies;
    cudaMalloc(&d_charges, LAYERS * n * sizeof(float));
    cudaMalloc(&d_energies, n * sizeof(float));
    cudaMemcpy(d_charges, charges.data(), LAYERS * n * sizeof(float), cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    reconstruct<<<blocks, 256>>>(d_charges, d_energies, n);

    cudaMemcpy(energies, d_energies, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_charges);
    cudaFree(d_energies);
}
