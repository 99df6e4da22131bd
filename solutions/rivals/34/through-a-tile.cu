// The starter's layout, with each block's lakes turned in shared memory.

#include <cuda_runtime.h>

constexpr int AGES = 16;

__constant__ float birth_rates[AGES], survival_rates[AGES - 1];

__global__ void pass_year(float *stock, int n) {
    __shared__ float tile[256][AGES + 1];
    int first = blockIdx.x * 256, count = min(256, n - first) * AGES;
    for (int k = threadIdx.x; k < count; k += 256)
        tile[k / AGES][k % AGES] = stock[first * AGES + k];
    __syncthreads();
    if (first + threadIdx.x < n) {
        float *now = tile[threadIdx.x], young = 0.0f;
        for (int age = 0; age < AGES; age++) young += birth_rates[age] * now[age];
        for (int age = AGES - 1; age > 0; age--) now[age] = survival_rates[age - 1] * now[age - 1];
        now[0] = young;
    }
    __syncthreads();
    for (int k = threadIdx.x; k < count; k += 256)
        stock[first * AGES + k] = tile[k / AGES][k % AGES];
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
