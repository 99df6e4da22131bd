// Has room for only 24 hours of sun.
// expect: out-of-bounds

#include <cuda_runtime.h>

constexpr int LAYERS = 60;
constexpr double HOTTEST = 70.0;

struct Layer {
    double air_kept, from_rock, rock_kept, from_air;
};

__constant__ Layer bed[LAYERS];

__global__ void simulate(const double *sun, int hours, double *warmth, int n) {
    int site = blockIdx.x * blockDim.x + threadIdx.x;
    if (site >= n) return;

    double rock[LAYERS] = {}, air = 0.0, sum = 0.0;
    double day[24];
    for (int hour = 0; hour < hours; hour++) day[hour] = sun[hour * n + site];
    for (int hour = 0; hour < hours; hour++) {
        air = fmin(air + day[hour], HOTTEST);
#pragma unroll // so that `rock` stays in registers
        for (int k = 0; k < LAYERS; k++) {
            double in = air;
            air = fma(bed[k].air_kept, in, bed[k].from_rock * rock[k]);
            rock[k] = fma(bed[k].from_air, in, bed[k].rock_kept * rock[k]);
        }
        sum += air;
    }
    warmth[site] = sum;
}

extern "C" void simulate_stores(const double *layers, const double *sun, int hours, double *warmth,
                                int n) {
    cudaMemcpyToSymbol(bed, layers, sizeof bed);

    size_t bytes = n * sizeof(double);
    double *d_sun, *d_warmth;
    cudaMalloc(&d_sun, hours * bytes);
    cudaMalloc(&d_warmth, bytes);
    cudaMemcpy(d_sun, sun, hours * bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 127) / 128;
    simulate<<<blocks, 128>>>(d_sun, hours, d_warmth, n);

    cudaMemcpy(warmth, d_warmth, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_sun);
    cudaFree(d_warmth);
}
