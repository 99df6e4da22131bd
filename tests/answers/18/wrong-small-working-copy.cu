// Works on a small copy of a parameter, through its address. Elsewhere that is working storage, but
// this lesson rules out copies.
// expect: local-copy

#include <cstring>
#include <cuda_runtime.h>

constexpr int TERMS = 32;

struct Orbit {
    float x[TERMS], y[TERMS], z[TERMS];
};

// Sums a Chebyshev series at t, by Clenshaw's rule. One copy of this code serves all three calls.
__device__ __noinline__ float series(const float *terms, float t) {
    float last = 0.0f, before = 0.0f;
    for (int k = TERMS - 1; k > 0; k--) {
        float next = 2.0f * t * last - before + terms[k];
        before = last;
        last = next;
    }
    return t * last - before + terms[0];
}

__device__ __noinline__ void subtract(float3 *from, int axis, float amount) {
    (&from->x)[axis] -= amount;
}

__global__ void locate(const __grid_constant__ Orbit orbit, float3 station, const float *times,
                       float *distances, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    float t = times[i];
    station.x -= series(orbit.x, t);
    subtract(&station, 1, series(orbit.y, t));
    subtract(&station, 2, series(orbit.z, t));
    distances[i] = sqrtf(station.x * station.x + station.y * station.y + station.z * station.z);
}

// The check calls this several times, with new values each time. The arrays are in host memory.
// `terms` has 32 numbers for x, then 32 for y, then 32 for z. `position` is the station's x, y
// and z. The times are from -1 to 1.
extern "C" void track(const float *terms, const float *position, const float *times,
                      float *distances, int n) {
    Orbit orbit;
    memcpy(&orbit, terms, sizeof orbit);
    float3 station = {position[0], position[1], position[2]};

    size_t bytes = n * sizeof(float);
    float *d_times, *d_distances;
    cudaMalloc(&d_times, bytes);
    cudaMalloc(&d_distances, bytes);
    cudaMemcpy(d_times, times, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    locate<<<blocks, 256>>>(orbit, station, d_times, d_distances, n);

    cudaMemcpy(distances, d_distances, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_times);
    cudaFree(d_distances);
}
