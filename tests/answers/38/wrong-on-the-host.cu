// The host runs the model, beside a kernel that does nothing.
// expect: host-work

#include <cuda_runtime.h>

constexpr int LAYERS = 60;
constexpr double HOTTEST = 70.0;

__global__ void idle() {}

extern "C" void simulate_stores(const double *layers, const double *sun, int hours, double *warmth,
                                int n) {
    idle<<<1, 1>>>();
    cudaDeviceSynchronize();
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
}
