// Neighbouring threads take neighbouring ages, so each wants a rate of its own.
// expect: divergent-constant

#include <cuda_runtime.h>

constexpr int AGES = 16;

__constant__ float birth_rates[AGES], survival_rates[AGES - 1];

__global__ void pass_year(float *stock, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, age = i % AGES;
    float now = i < n * AGES ? stock[i] : 0.0f, young = birth_rates[age] * now;
    for (int step = AGES / 2; step > 0; step /= 2) young += __shfl_xor_sync(~0u, young, step);
    float younger = __shfl_up_sync(~0u, now, 1);
    if (i < n * AGES) stock[i] = age ? survival_rates[age - 1] * younger : young;
}

extern "C" void project_stocks(const float *births, const float *survival, const float *fish,
                               int years, float *totals, int n) {
    cudaMemcpyToSymbol(birth_rates, births, sizeof birth_rates);
    cudaMemcpyToSymbol(survival_rates, survival, sizeof survival_rates);

    size_t bytes = n * AGES * sizeof(float);
    float *d_stock;
    cudaMalloc(&d_stock, bytes);
    cudaMemcpy(d_stock, fish, bytes, cudaMemcpyHostToDevice);

    int blocks = (n * AGES + 255) / 256;
    for (int year = 0; year < years; year++) pass_year<<<blocks, 256>>>(d_stock, n);

    float *stock = new float[n * AGES];
    cudaMemcpy(stock, d_stock, bytes, cudaMemcpyDeviceToHost);
    for (int lake = 0; lake < n; lake++) {
        totals[lake] = 0.0f;
        for (int age = 0; age < AGES; age++) totals[lake] += stock[lake * AGES + age];
    }
    cudaFree(d_stock);
    delete[] stock;
}
