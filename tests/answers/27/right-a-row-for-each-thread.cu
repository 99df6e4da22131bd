// Each read of an atom serves a whole row of the map.
// expect: pass
#include <algorithm>
#include <cuda_runtime.h>

constexpr int CHUNK = 4096;

__constant__ float4 atoms[CHUNK]; // x, y, z, and the charge in w

__global__ void add_atoms(int count, float spacing, float z, float *map, int width, int height) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= height) return;

    for (int k = 0; k < count; k++) {
        float4 atom = atoms[k];
        float dy = row * spacing - atom.y, dz = z - atom.z;
        for (int column = 0; column < width; column++) {
            float dx = column * spacing - atom.x;
            map[row * width + column] += atom.w * rsqrtf(dx * dx + dy * dy + dz * dz);
        }
    }
}

extern "C" void map_potential(const float *molecule, int n, float spacing, float z, float *map,
                              int width, int height) {
    size_t bytes = width * height * sizeof(float);
    float *d_map;
    cudaMalloc(&d_map, bytes);
    cudaMemset(d_map, 0, bytes);

    int threads = 64, blocks = (height + threads - 1) / threads;
    for (int first = 0; first < n; first += CHUNK) {
        int count = std::min(CHUNK, n - first);
        cudaMemcpyToSymbol(atoms, molecule + 4 * first, count * sizeof(float4));
        add_atoms<<<blocks, threads>>>(count, spacing, z, d_map, width, height);
    }

    cudaMemcpy(map, d_map, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_map);
}
