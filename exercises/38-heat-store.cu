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
//
// Your task: write the kernel and the host code, with the layers in the memory that you think best.

#include <cuda_runtime.h>

constexpr int LAYERS = 60;
constexpr double HOTTEST = 70.0;

// The check calls this several times, with new values each time. The arrays are in host memory.
// There are n sites, from one to about 260,000, and from 1 to 48 hours. `warmth` does not start as
// zeros, and has to be right to ten digits.
extern "C" void simulate_stores(const double *layers, const double *sun, int hours, double *warmth,
                                int n) {
    // Your code goes here.
}
