// One launch keeps the counts in registers for all the years, and stores only the totals.
// expect: pass

#include <cuda_runtime.h>

constexpr int AGES = 16;

__constant__ float birth_rates[AGES], survival_rates[AGES - 1];

__global__ void pass_years(float *stock, int years, int n) {
    for (int lake = blockIdx.x * blockDim.x + threadIdx.x; lake < n;
         lake += gridDim.x * blockDim.x) {
        float now[AGES], total = 0.0f;
        for (int age = 0; age < AGES; age++) now[age] = stock[age * n + lake];
        for (int year = 0; year < years; year++) {
            float young = 0.0f;
            for (int age = 0; age < AGES; age++) young += birth_rates[age] * now[age];
            for (int age = AGES - 1; age > 0; age--)
                now[age] = survival_rates[age - 1] * now[age - 1];
            now[0] = young;
        }
        for (int age = 0; age < AGES; age++) total += now[age];
        stock[lake] = total;
    }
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

    pass_years<<<40, 96>>>(d_stock, years, n);
    cudaMemcpy(totals, d_stock, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_stock);
    delete[] stock;
}
