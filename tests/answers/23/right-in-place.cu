// One buffer brings each future's seed, and takes its worth back.
// expect: pass
#include <cuda_runtime.h>

constexpr int HISTORY = 1024, DAYS = 21;

__global__ void simulate(const float *growth, float *futures, int n) {
    __shared__ float staged[HISTORY];
    for (int day = threadIdx.x; day < HISTORY; day += blockDim.x) staged[day] = growth[day];
    __syncthreads();

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned dice = __float_as_uint(futures[i]);
    float worth = 1;
    for (int day = 0; day < DAYS; day++) {
        dice = dice * 1664525u + 1013904223u;
        worth *= staged[dice >> 22];
    }
    futures[i] = worth;
}

extern "C" void simulate_futures(const float *growth, const unsigned *seeds, float *worth, int n) {
    float *d_growth, *d_futures;
    cudaMalloc(&d_growth, HISTORY * sizeof(float));
    cudaMalloc(&d_futures, n * sizeof(float));
    cudaMemcpy(d_growth, growth, HISTORY * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_futures, seeds, n * sizeof(unsigned), cudaMemcpyHostToDevice);
    simulate<<<(n + 255) / 256, 256>>>(d_growth, d_futures, n);
    cudaMemcpy(worth, d_futures, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_growth);
    cudaFree(d_futures);
}
