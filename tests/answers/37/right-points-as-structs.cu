// The host packs each point into 12 bytes, and the kernel leaves the height in place of z.
// expect: pass

#include <cuda_runtime.h>

__global__ void subtract_ground(const float *ground, int columns, float3 *points, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    float3 point = points[i];
    points[i].z = fmaxf(point.z - ground[(int)point.y * columns + (int)point.x], 0.0f);
}

extern "C" void measure_canopy(const float *ground, int rows, int columns, const float *x,
                               const float *y, const float *z, float *heights, int n) {
    float *d_ground;
    float3 *points;
    cudaMalloc(&d_ground, rows * columns * sizeof(float));
    cudaMemcpy(d_ground, ground, rows * columns * sizeof(float), cudaMemcpyHostToDevice);
    cudaMallocManaged(&points, n * sizeof(float3));
    for (int i = 0; i < n; i++) points[i] = {x[i], y[i], z[i]};

    subtract_ground<<<(n + 63) / 64, 64>>>(d_ground, columns, points, n);
    cudaDeviceSynchronize();

    for (int i = 0; i < n; i++) heights[i] = points[i].z;
    cudaFree(d_ground);
    cudaFree(points);
}
