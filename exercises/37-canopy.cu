// Lesson 37: How tall are the trees?
//
// An aircraft's laser has measured many points in a forest. Each has a place, x metres east and y
// metres north of the map's corner, and an altitude z. A map gives the altitude of the bare ground
// in each square metre, row after row, so the ground under point i is
//
//     ground[(int)y[i] * columns + (int)x[i]]
//
// heights[i] is how far point i is above the ground, or 0 if it seems to be below.
//
// Your task: write the kernel and the host code, with the map in the memory that you think best.

#include <cuda_runtime.h>

// The check calls this several times, with new values each time. The arrays are in host memory.
// The map has up to 2,000 rows and 2,000 columns, and no kernel changes it. There are n points,
// from one to four million. All are on the map, in no particular order.
extern "C" void measure_canopy(const float *ground, int rows, int columns, const float *x,
                               const float *y, const float *z, float *heights, int n) {
    // Your code goes here.
}
