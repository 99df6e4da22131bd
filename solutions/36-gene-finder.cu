// Lesson 36: Which fragments are genes?
//
// Some runs of six DNA bases, or hexamers, are commoner inside genes than outside. A gene finder
// scores a fragment by adding up the odds of every hexamer in it.
//
// A base is a number from 0 to 3. A fragment has 64 of them, packed 16 to a word with the first in
// the lowest bits, so base p of fragment i is
//
//     fragments[4 * i + p / 16] >> 2 * (p % 16) & 3
//
// A hexamer starts at each p from 0 to 58, and may cross from one word into the next. Its number,
// from 0 to 4,095, is base(p) + 4 * base(p + 1) + 16 * base(p + 2) + ... + 1024 * base(p + 5).
// scores[i] is the sum of odds[number] over the 59 hexamers of fragment i.

#include <cuda_runtime.h>

constexpr int HEXAMERS = 4096, WORDS = 4, WINDOWS = 59;

constexpr int THREADS = 256, EACH = 8; // fragments for each thread, to pay for the copy

__global__ void score(const float *odds, const uint4 *fragments, float *scores, int n) {
    __shared__ float staged[HEXAMERS];
    for (int k = threadIdx.x; k < HEXAMERS; k += blockDim.x) staged[k] = odds[k];
    __syncthreads();

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        uint4 four = fragments[i];
        unsigned words[WORDS + 1] = {four.x, four.y, four.z, four.w, 0};
        float sum = 0.0f;
#pragma unroll
        for (int p = 0; p < WINDOWS; p++) {
            // The 32 bits that start at base p, from this word and the next.
            unsigned bases = __funnelshift_r(words[p / 16], words[p / 16 + 1], 2 * (p % 16));
            sum += staged[bases % HEXAMERS];
        }
        scores[i] = sum;
    }
}

// The check calls this several times, with new values each time. The arrays are in host memory.
// There are n fragments, from one to about 260,000, and their bases are as good as random. A call
// with four million is timed, but has no say in the verdict.
extern "C" void score_fragments(const float *odds, const unsigned *fragments, float *scores,
                                int n) {
    float *d_odds, *d_scores;
    uint4 *d_fragments;
    cudaMalloc(&d_odds, HEXAMERS * sizeof(float));
    cudaMalloc(&d_fragments, n * sizeof(uint4));
    cudaMalloc(&d_scores, n * sizeof(float));
    cudaMemcpy(d_odds, odds, HEXAMERS * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_fragments, fragments, n * sizeof(uint4), cudaMemcpyHostToDevice);

    int blocks = (n + THREADS * EACH - 1) / (THREADS * EACH);
    score<<<blocks, THREADS>>>(d_odds, d_fragments, d_scores, n);

    cudaMemcpy(scores, d_scores, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_odds);
    cudaFree(d_fragments);
    cudaFree(d_scores);
}
