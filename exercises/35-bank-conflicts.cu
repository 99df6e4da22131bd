// Lesson 35: Another kind of bank
//
// A gamma-ray detector has 32 crystals. Each has its own curve, a Chebyshev series of 32 terms,
// that turns the height of a pulse into an energy. A warp's hits come from any of the crystals, so
// the curves are staged in shared memory.
//
// Your task: the results are right, but the kernel is slow. Keep the curves in shared memory, and
// have each load and store there take at most 2 turns for a warp.

#include <cuda_runtime.h>

constexpr int CRYSTALS = 32, TERMS = 32;

__global__ void calibrate(const float *curves, const int *crystals, const float *pulses,
                          float *energies, int n) {
    __shared__ float staged[CRYSTALS][TERMS];
    for (int k = threadIdx.x; k < CRYSTALS * TERMS; k += blockDim.x)
        staged[k / TERMS][k % TERMS] = curves[k];
    __syncthreads();

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    int crystal = crystals[i];
    float t = pulses[i], last = 0.0f, before = 0.0f;
    for (int k = TERMS - 1; k > 0; k--) { // Clenshaw's rule
        float next = 2.0f * t * last - before + staged[crystal][k];
        before = last;
        last = next;
    }
    energies[i] = t * last - before + staged[crystal][0];
}

// The check calls this several times, with new values each time. The arrays are in host memory.
// `curves` has the first crystal's 32 terms, then the second's, and so on. Each of the n hits has
// a crystal, from 0 to 31, and a pulse, from -1 to 1.
extern "C" void calibrate_hits(const float *curves, const int *crystals, const float *pulses,
                               float *energies, int n) {
    size_t curve_bytes = CRYSTALS * TERMS * sizeof(float), bytes = n * sizeof(float);
    int *d_crystals;
    float *d_curves, *d_pulses, *d_energies;
    cudaMalloc(&d_curves, curve_bytes);
    cudaMalloc(&d_crystals, n * sizeof(int));
    cudaMalloc(&d_pulses, bytes);
    cudaMalloc(&d_energies, bytes);
    cudaMemcpy(d_curves, curves, curve_bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_crystals, crystals, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(d_pulses, pulses, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    calibrate<<<blocks, 256>>>(d_curves, d_crystals, d_pulses, d_energies, n);

    cudaMemcpy(energies, d_energies, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_curves);
    cudaFree(d_crystals);
    cudaFree(d_pulses);
    cudaFree(d_energies);
}
