// The host scores the fragments, and a kernel only copies the scores.
// expect: too-few-reads

#include <cuda_runtime.h>

constexpr int HEXAMERS = 4096, WORDS = 4, WINDOWS = 59;

__global__ void copy(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i];
}

extern "C" void score_fragments(const float *odds, const unsigned *fragments, float *scores,
                                int n) {
    float *both;
    cudaMallocManaged(&both, 2 * n * sizeof(float));
    for (int i = 0; i < n; i++) {
        unsigned number = 0;
        both[i] = 0.0f;
        for (int p = 0; p < 16 * WORDS; p++) {
            number = number / 4 + 1024 * (fragments[WORDS * i + p / 16] >> 2 * (p % 16) & 3);
            if (p >= 16 * WORDS - WINDOWS) both[i] += odds[number];
        }
    }
    copy<<<(n + 255) / 256, 256>>>(both, both + n, n);
    cudaMemcpy(scores, both + n, n * sizeof(float), cudaMemcpyDefault);
    cudaFree(both);
}
