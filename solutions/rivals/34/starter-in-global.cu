// The starter with the rates in global memory.

#include <cuda_runtime.h>

constexpr int AGES = 16;

__device__ float birth_rates[AGES], survival_rates[AGES - 1];

__global__ void pass_year(float *stock, int n) {
    int lake = blockIdx.x * blockDim.x + threadIdx.x;
    if (lake >= n) return;

    float now[AGES], young = 0.0f;
    for (int age = 0; age < AGES; age++) {
        now[age] = stock[lake * AGES + age];
        young += birth_rates[age] * now[age];
    }
    stock[lake * AGES] = young;
    for (int age = 1; age < AGES; age++)
        stock[lake * AGES + age] = survival_rates[age - 1] * now[age - 1];
}

extern "C" void project_stocks(const float *births, const float *survival, const float *fish,
                               int years, float *totals, int n) {
    cudaMemcpyToSymbol(birth_rates, births, sizeof birth_rates);
    cudaMemcpyToSymbol(survival_rates, survival, sizeof survival_rates);

    size_t bytes = n * AGES * sizeof(float);
    float *d_stock;
    cudaMalloc(&d_stock, bytes);
    cudaMemcpy(d_stock, fish, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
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
