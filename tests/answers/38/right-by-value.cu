// The layers are an argument, and the block is as large as the registers allow.
// expect: pass

#include <cstring>
#include <cuda_runtime.h>

constexpr int LAYERS = 60;
constexpr double HOTTEST = 70.0;

struct Layer {
    double air_kept, from_rock, rock_kept, from_air;
};

struct Bed {
    Layer layers[LAYERS];
};

__global__ void __launch_bounds__(384)
    simulate(const Bed design, const double *sun, int hours, double *warmth, int n) {
    int site = blockIdx.x * blockDim.x + threadIdx.x;
    if (site >= n) return;

    const Layer *bed = design.layers;
    double rock[LAYERS] = {}, air = 0.0, sum = 0.0;
    for (int hour = 0; hour < hours; hour++) {
        air = fmin(air + sun[hour * n + site], HOTTEST);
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
    Bed design;
    memcpy(&design, layers, sizeof design);

    size_t bytes = n * sizeof(double);
    double *d_sun, *d_warmth;
    cudaMalloc(&d_sun, hours * bytes);
    cudaMalloc(&d_warmth, bytes);
    cudaMemcpy(d_sun, sun, hours * bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 383) / 384;
    simulate<<<blocks, 384>>>(design, d_sun, hours, d_warmth, n);

    cudaMemcpy(warmth, d_warmth, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_sun);
    cudaFree(d_warmth);
}
