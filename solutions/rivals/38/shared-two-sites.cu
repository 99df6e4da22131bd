// The layers are staged in shared memory, and each read serves two sites, for which the registers
// barely have room.

#include <cuda_runtime.h>

constexpr int LAYERS = 60;
constexpr double HOTTEST = 70.0;

struct alignas(16) Layer {
    double air_kept, from_rock, rock_kept, from_air;
};

__device__ Layer design[LAYERS];

__global__ void simulate(const double *sun, int hours, double *warmth, int n) {
    __shared__ Layer bed[LAYERS];
    if (threadIdx.x < LAYERS) bed[threadIdx.x] = design[threadIdx.x];
    __syncthreads();

    int first = blockIdx.x * 2 * blockDim.x + threadIdx.x;
    double rock[2][LAYERS] = {}, air[2] = {}, sum[2] = {};
    for (int hour = 0; hour < hours; hour++) {
        // Or the compiler reads all the layers before this loop, and spills them to local memory.
        asm volatile("" ::: "memory");
        for (int p = 0; p < 2; p++)
            air[p] = fmin(air[p] + sun[hour * n + min(first + p * 128, n - 1)], HOTTEST);
#pragma unroll
        for (int k = 0; k < LAYERS; k++) {
            Layer layer = bed[k];
            for (int p = 0; p < 2; p++) {
                double in = air[p];
                air[p] = fma(layer.air_kept, in, layer.from_rock * rock[p][k]);
                rock[p][k] = fma(layer.from_air, in, layer.rock_kept * rock[p][k]);
            }
        }
        for (int p = 0; p < 2; p++) sum[p] += air[p];
    }
    for (int p = 0; p < 2; p++)
        if (first + p * 128 < n) warmth[first + p * 128] = sum[p];
}

extern "C" void simulate_stores(const double *layers, const double *sun, int hours, double *warmth,
                                int n) {
    cudaMemcpyToSymbol(design, layers, sizeof design);

    size_t bytes = n * sizeof(double);
    double *d_sun, *d_warmth;
    cudaMalloc(&d_sun, hours * bytes);
    cudaMalloc(&d_warmth, bytes);
    cudaMemcpy(d_sun, sun, hours * bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    simulate<<<blocks, 128>>>(d_sun, hours, d_warmth, n);

    cudaMemcpy(warmth, d_warmth, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_sun);
    cudaFree(d_warmth);
}
