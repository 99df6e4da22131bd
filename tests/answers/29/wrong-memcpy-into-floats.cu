// Fills an array of floats with the bytes of the doubles.

#include <cstring>
#include <cuda_runtime.h>

constexpr int TERMS = 4, MOST_PUMPS = 16;

struct Pump {
    int hours_since_service; // only the host's log needs this
    float cut_in, cut_out;   // it runs between these temperatures
    float rated;             // in megawatts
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
    memcpy(terms, fitted, sizeof terms); // expect: type-mismatch
    cudaMemcpyToSymbol(curve, terms, sizeof curve);

    Pump list[MOST_PUMPS] = {};
    for (int t = 0; t < pumps; t++) {
        list[t].cut_in = sheets[3 * t];
        list[t].cut_out = sheets[3 * t + 1];
        list[t].rated = sheets[3 * t + 2];
    }
    cudaMemcpyToSymbol(plant, list, pumps * sizeof(Pump));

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
