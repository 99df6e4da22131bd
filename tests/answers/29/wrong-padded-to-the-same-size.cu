// Pads the struct on the device, so that the sizes agree and the members do not.

#include <cuda_runtime.h>

constexpr int TERMS = 4, MOST_PUMPS = 16;

struct Pump {
#ifndef __CUDA_ARCH__
    int hours_since_service;
#endif
    float cut_in, cut_out;
    float rated;
#ifdef __CUDA_ARCH__
    int padding;
#endif
};

__constant__ float curve[TERMS];
__constant__ Pump plant[MOST_PUMPS];

__global__ void forecast(int pumps, const float *weather, float *heat, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    float degrees = weather[i], share = 0.0f, running = 0.0f;
    for (int k = 0; k < TERMS; k++) share = share * degrees + curve[k];
    for (int t = 0; t < pumps; t++) {
        if (degrees >= plant[t].cut_in && degrees < plant[t].cut_out) running += plant[t].rated;
    }
    heat[i] = share * running;
}

extern "C" void forecast_heat(const double *fitted, const float *sheets, int pumps,
                              const float *weather, float *heat, int n) {
    float terms[TERMS];
    for (int k = 0; k < TERMS; k++) terms[k] = (float)fitted[k];
    cudaMemcpyToSymbol(curve, terms, sizeof curve);

    Pump list[MOST_PUMPS] = {};
    for (int t = 0; t < pumps; t++) {
        list[t].cut_in = sheets[3 * t];
        list[t].cut_out = sheets[3 * t + 1];
        list[t].rated = sheets[3 * t + 2];
    }
    cudaMemcpyToSymbol(plant, list, pumps * sizeof(Pump)); // expect: type-mismatch

    size_t bytes = n * sizeof(float);
    float *d_weather, *d_heat;
    cudaMalloc(&d_weather, bytes);
    cudaMalloc(&d_heat, bytes);
    cudaMemcpy(d_weather, weather, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    forecast<<<blocks, 256>>>(pumps, d_weather, d_heat, n);

    cudaMemcpy(heat, d_heat, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_weather);
    cudaFree(d_heat);
}
