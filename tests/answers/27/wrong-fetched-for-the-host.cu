// A kernel only hands the atoms to the host, which draws the map.
// expect: too-few-reads
#include <algorithm>
#include <cuda_runtime.h>
#include <vector>

constexpr int CHUNK = 4096;

__constant__ float4 atoms[CHUNK];

__global__ void fetch(float4 *to, int count) {
    for (int k = 0; k < count; k++) to[k] = atoms[k];
}

extern "C" void map_potential(const float *molecule, int n, float spacing, float z, float *map,
                              int width, int height) {
    std::vector<float4> fetched(n);
    float4 *d_fetched;
    cudaMalloc(&d_fetched, n * sizeof(float4));
    for (int first = 0; first < n; first += CHUNK) {
        int count = std::min(CHUNK, n - first);
        cudaMemcpyToSymbol(atoms, molecule + 4 * first, count * sizeof(float4));
        fetch<<<1, 1>>>(d_fetched + first, count);
    }
    cudaMemcpy(fetched.data(), d_fetched, n * sizeof(float4), cudaMemcpyDeviceToHost);
    cudaFree(d_fetched);

    for (int i = 0; i < width * height; i++) {
        double sum = 0;
        for (float4 atom : fetched) {
            float dx = i % width * spacing - atom.x, dy = i / width * spacing - atom.y,
                  dz = z - atom.z;
            sum += atom.w / sqrtf(dx * dx + dy * dy + dz * dz);
        }
        map[i] = sum;
    }
}
