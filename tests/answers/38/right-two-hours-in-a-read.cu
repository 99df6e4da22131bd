// Makes as few reads as it can: the layers are an argument, and one load brings two hours of sun.
// expect: pass

#include <cstring>
#include <cuda_runtime.h>
#include <vector>

constexpr int LAYERS = 60;
constexpr double HOTTEST = 70.0;

struct Layer {
    double air_kept, from_rock, rock_kept, from_air;
};

struct Bed {
    Layer layers[LAYERS];
};

__global__ void simulate(const Bed design, const double2 *sun, int hours, double *warmth, int n) {
    int site = blockIdx.x * blockDim.x + threadIdx.x;
    if (site >= n) return;

    const Layer *bed = design.layers;
    double rock[LAYERS] = {}, air = 0.0, sum = 0.0;
    double2 pair = {};
    for (int hour = 0; hour < hours; hour++) {
        if (hour % 2 == 0) pair = sun[hour / 2 * n + site];
        air = fmin(air + (hour % 2 ? pair.y : pair.x), HOTTEST);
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
    std::vector<double2> pairs((hours + 1) / 2 * n);
    for (int hour = 0; hour < hours; hour++) {
        for (int site = 0; site < n; site++) {
            double2 &pair = pairs[hour / 2 * n + site];
            (hour % 2 ? pair.y : pair.x) = sun[hour * n + site];
        }
    }

    size_t bytes = n * sizeof(double);
    double2 *d_sun;
    double *d_warmth;
    cudaMalloc(&d_sun, pairs.size() * sizeof(double2));
    cudaMalloc(&d_warmth, bytes);
    cudaMemcpy(d_sun, pairs.data(), pairs.size() * sizeof(double2), cudaMemcpyHostToDevice);

    int blocks = (n + 127) / 128;
    simulate<<<blocks, 128>>>(design, d_sun, hours, d_warmth, n);

    cudaMemcpy(warmth, d_warmth, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_sun);
    cudaFree(d_warmth);
}
