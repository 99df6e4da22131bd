// Moves the symbol into the class, where nvcc only warns of it.

#include <cuda_runtime.h>

constexpr int TERMS = 6, ALARMS = 4;

class Thermocouple {
  public:
    __constant__ float terms[TERMS]; // expect: automatic-constant

    void calibrate(const float *fitted) {
        cudaMemcpyToSymbol(terms, fitted, sizeof terms); // expect: invalid-symbol
    }

    __host__ __device__ float celsius(float millivolts) const {
        float sum = 0.0f;
        for (int k = 0; k < TERMS; k++) sum = sum * millivolts + terms[k];
        return sum;
    }
};

__global__ void convert(Thermocouple probe, const float *log_mv, float *log_c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) log_c[i] = probe.celsius(log_mv[i]);
}

extern "C" void convert_log(const float *fitted, const float *alarm_mv, float *alarm_c,
                            const float *log_mv, float *log_c, int n) {
    Thermocouple probe;
    probe.calibrate(fitted);
    for (int a = 0; a < ALARMS; a++) alarm_c[a] = probe.celsius(alarm_mv[a]);

    size_t bytes = n * sizeof(float);
    float *d_mv, *d_c;
    cudaMalloc(&d_mv, bytes);
    cudaMalloc(&d_c, bytes);
    cudaMemcpy(d_mv, log_mv, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    convert<<<blocks, 256>>>(probe, d_mv, d_c, n);

    cudaMemcpy(log_c, d_c, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_mv);
    cudaFree(d_c);
}
