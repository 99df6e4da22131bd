// The layout is right, but the rates have left bank 3.
// expect: not-constant

#include <cuda_runtime.h>

constexpr int AGES = 16;

__device__ float birth_rates[AGES], survival_rates[AGES - 1];

__global__ void pass_year(float *stock, int n) {
    int lake = blockIdx.x * blockDim.x + threadIdx.x;
    if (lake >= n) return;

    float now[AGES], young = 0.0f;
    for (int age = 0; age < AGES; age++) {
        now[age] = stock[age * n + lake];
        young += birth_rates[age] * now[age];
    }
    stock[lake] = young;
    for (int age = 1; age < AGES; age++)
        stock[age * n + lake] = survival_rates[age - 1] * now[age - 1];
}

extern "C" void project_stocks(const float *births, const float *survival, const float *fish,
                               int years, float *totals, int n) {
    cudaMemcpyToSymbol(birth_rates, births, sizeof birth_rates);
    cudaMemcpyToSymbol(survival_rates, survival, sizeof survival_rates);

    size_t bytes = n * AGES * sizeof(float);
    float *stock = new float[n * AGES];
    for (int lake = 0; lake < n; lake++)
        for (int age = 0; age < AGES; age++) stock[age * n + lake] = fish[lake * AGES + age];

    float *d_stock;
    cudaMalloc(&d_stock, bytes);
    cudaMemcpy(d_stock, stock, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    for (int year = 0; year < years; year++) pass_year<<<blocks, 256>>>(d_stock, n);

    cudaMemcpy(stock, d_stock, bytes, cudaMemcpyDeviceToHost);
    for (int lake = 0; lake < n; lake++) {
        totals[lake] = 0.0f;
        for (int age = 0; age < AGES; age++) totals[lake] += stock[age * n + lake];
    }
    cudaFree(d_stock);
    delete[] stock;
}
