// Lesson 38: How warm does the store stay?
//
// A solar house keeps heat in a bed of rock. Air goes round a loop: through a collector on the
// roof, and then through the bed's 60 layers in turn. An engineer tries one design of bed against
// the weather of many sites.
//
// At each site, the air and every layer of rock start at 0 degrees above the ground's temperature.
// Then, in each hour:
//
//   1. The collector adds sun[hour * n + site] to the air, but a vent stops it at 70.
//   2. The air meets each layer k, from 0 to 59. With `air` and `rock` as they were before they
//      met, and with s = &layers[4 * k]:
//          the air becomes   s[0] * air + s[1] * rock
//          the rock becomes  s[2] * rock + s[3] * air
//   3. What leaves the last layer is added to warmth[site], and is the next hour's air.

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

// The check calls this several times, with new values each time. The arrays are in host memory.
// There are n sites, from one to about 260,000, and from 1 to 48 hours. `warmth` does not start as
// zeros, and has to be right to ten digits.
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
