// Lesson 34: The table was never the problem
//
// A fishery keeps a count of each lake's fish at each of 16 ages. In a year, every age has young,
// and a share of it lives to be a year older. Each launch moves all the lakes on by one year.
//
// On the device the counts are stored by age, so that a warp's 32 lakes lie side by side.

#include <cuda_runtime.h>

constexpr int AGES = 16;

__constant__ float birth_rates[AGES], survival_rates[AGES - 1];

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

// The check calls this several times, with new values each time. The arrays are in host memory.
// `fish` has the 16 counts of the first of n lakes, then those of the second, and so on. `totals`
// gets the number of fish in each lake after one or more years.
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
