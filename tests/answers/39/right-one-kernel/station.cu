// One kernel in one file does all three steps.
// expect: pass

#include <cuda_runtime.h>

constexpr int TAPS = 9;

__constant__ float sensor[3], taps[TAPS], limits[2];

__global__ void process(const float *volts, float *motion, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    float sum = 0.0f;
    for (int k = 0; k < TAPS; k++) {
        float v = volts[i + k] - sensor[0];
        sum += taps[k] * sensor[1] * v / (1.0f + sensor[2] * fabsf(v) / 10.0f);
    }
    motion[i] = fminf(fmaxf(sum, limits[0]), limits[1]);
}

extern "C" void process_trace(const float *calibration, const float *weights, const float *range,
                              const float *volts, float *motion, int n) {
    cudaMemcpyToSymbol(sensor, calibration, sizeof sensor);
    cudaMemcpyToSymbol(taps, weights, sizeof taps);
    cudaMemcpyToSymbol(limits, range, sizeof limits);

    float *d_volts, *d_motion;
    cudaMalloc(&d_volts, (n + TAPS - 1) * sizeof(float));
    cudaMalloc(&d_motion, n * sizeof(float));
    cudaMemcpy(d_volts, volts, (n + TAPS - 1) * sizeof(float), cudaMemcpyHostToDevice);
    process<<<(n + 255) / 256, 256>>>(d_volts, d_motion, n);
    cudaMemcpy(motion, d_motion, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_volts);
    cudaFree(d_motion);
}
