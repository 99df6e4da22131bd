// The statement word for word, with everything in global memory.
// expect: pass

#include <cuda_runtime.h>

constexpr int HEXAMERS = 4096, WORDS = 4, WINDOWS = 59;

__global__ void score(const float *odds, const unsigned *fragments, float *scores, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    float sum = 0.0f;
    for (int p = 0; p < WINDOWS; p++) {
        int number = 0;
        for (int q = p + 5; q >= p; q--)
            number = 4 * number + (fragments[4 * i + q / 16] >> 2 * (q % 16) & 3);
        sum += odds[number];
    }
    scores[i] = sum;
}

extern "C" void score_fragments(const float *odds, const unsigned *fragments, float *scores,
                                int n) {
    float *d_odds, *d_scores;
    unsigned *d_fragments;
    cudaMalloc(&d_odds, HEXAMERS * sizeof(float));
    cudaMalloc(&d_fragments, n * WORDS * sizeof(unsigned));
    cudaMalloc(&d_scores, n * sizeof(float));
    cudaMemcpy(d_odds, odds, HEXAMERS * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_fragments, fragments, n * WORDS * sizeof(unsigned), cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    score<<<blocks, 256>>>(d_odds, d_fragments, d_scores, n);

    cudaMemcpy(scores, d_scores, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_odds);
    cudaFree(d_fragments);
    cudaFree(d_scores);
}
