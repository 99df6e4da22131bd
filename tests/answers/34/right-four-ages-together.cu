// Stores four ages of a lake as one float4, with those of the next lake beside them.
// expect: pass

#include <cuda_runtime.h>

constexpr int AGES = 16;

__constant__ float birth_rates[AGES], survival_rates[AGES - 1];

__global__ void pass_year(float4 *stock, int n) {
    int lake = blockIdx.x * blockDim.x + threadIdx.x;
    if (lake >= n) return;

    float now[AGES], next[AGES] = {};
    for (int k = 0; k < AGES; k += 4) {
        float4 four = stock[k / 4 * n + lake];
        now[k] = four.x, now[k + 1] = four.y, now[k + 2] = four.z, now[k + 3] = four.w;
    }
    for (int age = 0; age < AGES; age++) next[0] += birth_rates[age] * now[age];
    for (int age = 1; age < AGES; age++) next[age] = survival_rates[age - 1] * now[age - 1];
    for (int k = 0; k < AGES; k += 4)
        stock[k / 4 * n + lake] = make_float4(next[k], next[k + 1], next[k + 2], next[k + 3]);
}

extern "C" void project_stocks(const float *births, const float *survival, const float *fish,
                               int years, float *totals, int n) {
    cudaMemcpyToSymbol(birth_rates, births, sizeof birth_rates);
    cudaMemcpyToSymbol(survival_rates, survival, sizeof survival_rates);

    size_t bytes = n * AGES * sizeof(float);
    float *stock = new float[n * AGES];
    for (int lake = 0; lake < n; lake++)
        for (int age = 0; age < AGES; age++)
            stock[(age / 4 * n + lake) * 4 + age % 4] = fish[lake * AGES + age];

    float4 *d_stock;
    cudaMalloc(&d_stock, bytes);
    cudaMemcpy(d_stock, stock, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    for (int year = 0; year < years; year++) pass_year<<<blocks, 256>>>(d_stock, n);

    cudaMemcpy(stock, d_stock, bytes, cudaMemcpyDeviceToHost);
    for (int lake = 0; lake < n; lake++) {
        totals[lake] = 0.0f;
        for (int age = 0; age < AGES; age++)
            totals[lake] += stock[(age / 4 * n + lake) * 4 + age % 4];
    }
    cudaFree(d_stock);
    delete[] stock;
}
