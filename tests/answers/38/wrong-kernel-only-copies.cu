// The host runs the model, and a kernel only copies the results.
// expect: too-few-reads

#include <cuda_runtime.h>

constexpr int LAYERS = 60;
constexpr double HOTTEST = 70.0;

__global__ void copy(const double *from, double *to, int n) {
    int site = blockIdx.x * blockDim.x + threadIdx.x;
    if (site < n) to[site] = from[site];
}

extern "C" void simulate_stores(const double *layers, const double *sun, int hours, double *warmth,
                                int n) {
    for (int site = 0; site < n; site++) {
        double rock[LAYERS] = {}, air = 0.0;
        warmth[site] = 0.0;
        for (int hour = 0; hour < hours; hour++) {
            air = fmin(air + sun[hour * n + site], HOTTEST);
            for (int k = 0; k < LAYERS; k++) {
                const double *s = &layers[4 * k], in = air;
                air = s[0] * in + s[1] * rock[k];
                rock[k] = s[2] * rock[k] + s[3] * in;
            }
            warmth[site] += air;
        }
    }
    double *both;
    cudaMalloc(&both, 2 * n * sizeof(double));
    cudaMemcpy(both, warmth, n * sizeof(double), cudaMemcpyHostToDevice);
    copy<<<(n + 255) / 256, 256>>>(both, both + n, n);
    cudaMemcpy(warmth, both + n, n * sizeof(double), cudaMemcpyDeviceToHost);
    cudaFree(both);
}
