// One thread scores every fragment.
// expect: too-many-reads

#include <cuda_runtime.h>

constexpr int HEXAMERS = 4096, WORDS = 4, WINDOWS = 59;

__global__ void score(const float *__restrict__ odds, const uint4 *fragments, float *scores,
                      int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        uint4 four = fragments[i];
        unsigned words[WORDS + 1] = {four.x, four.y, four.z, four.w, 0};
        float sum = 0.0f;
#pragma unroll
        for (int p = 0; p < WINDOWS; p++) {
            // The 32 bits that start at base p, from this word and the next.
            unsigned bases = __funnelshift_r(words[p / 16], words[p / 16 + 1], 2 * (p % 16));
            sum += odds[bases % HEXAMERS];
        }
        scores[i] = sum;
    }
}

extern "C" void score_fragments(const float *odds, const unsigned *fragments, float *scores,
                                int n) {
    float *d_odds, *d_scores;
    uint4 *d_fragments;
    cudaMalloc(&d_odds, HEXAMERS * sizeof(float));
    cudaMalloc(&d_fragments, n * sizeof(uint4));
    cudaMalloc(&d_scores, n * sizeof(float));
    cudaMemcpy(d_odds, odds, HEXAMERS * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_fragments, fragments, n * sizeof(uint4), cudaMemcpyHostToDevice);

    score<<<1, 1>>>(d_odds, d_fragments, d_scores, n);

    cudaMemcpy(scores, d_scores, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_odds);
    cudaFree(d_fragments);
    cudaFree(d_scores);
}
