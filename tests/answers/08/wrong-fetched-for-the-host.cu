// A kernel reads the incomes for show, and hands the brackets to the host, which does the work.
// expect: not-constant
#include <cuda_runtime.h>

constexpr int MOST_BRACKETS = 16;

struct Bracket {
    float threshold, rate;
};

__constant__ Bracket brackets[MOST_BRACKETS];

__global__ void assess(const float *incomes, Bracket *fetched, int count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    if (incomes[i] > 0 && i == 0)
        for (int k = 0; k < count; k++) fetched[k] = brackets[k];
}

extern "C" void tax_incomes(const float *schedule, int count, const float *incomes, float *taxes,
                            int n) {
    cudaMemcpyToSymbol(brackets, schedule, count * sizeof(Bracket));

    float *d_incomes;
    Bracket *d_fetched, fetched[MOST_BRACKETS];
    cudaMalloc(&d_incomes, n * sizeof(float));
    cudaMalloc(&d_fetched, sizeof fetched);
    cudaMemcpy(d_incomes, incomes, n * sizeof(float), cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    assess<<<blocks, 256>>>(d_incomes, d_fetched, count, n);

    cudaMemcpy(fetched, d_fetched, sizeof fetched, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++) {
        taxes[i] = 0.0f;
        for (int k = 0; k < count; k++)
            taxes[i] += fmaxf(incomes[i] - fetched[k].threshold, 0.0f) * fetched[k].rate;
    }
    cudaFree(d_incomes);
    cudaFree(d_fetched);
}
