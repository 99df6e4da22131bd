// A table for runs of four residues gives two scores at once, so there are only six lookups.
// expect: pass
#include <cuda_runtime.h>
#include <vector>

constexpr int LETTERS = 25, TRIPLES = LETTERS * LETTERS * LETTERS;
constexpr int LENGTH = 14, POSITIONS = LENGTH - 2;

__constant__ float weights[POSITIONS];

__global__ void estimate(const float2 *pairs, const int *residues, float *affinity, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sum = 0;
    for (int p = 0; p < POSITIONS; p += 2) {
        int run = 0;
        for (int k = 0; k < 4; k++) run = run * LETTERS + residues[(p + k) * n + i];
        sum += weights[p] * pairs[run].x + weights[p + 1] * pairs[run].y;
    }
    affinity[i] = sum;
}

extern "C" void score_peptides(const float *position_weights, const float *triple_scores,
                               const int *residues, float *affinity, int n) {
    cudaMemcpyToSymbol(weights, position_weights, sizeof weights);
    std::vector<float2> pairs(TRIPLES * LETTERS);
    for (size_t run = 0; run < pairs.size(); run++)
        pairs[run] = {triple_scores[run / LETTERS], triple_scores[run % TRIPLES]};

    float2 *d_pairs;
    int *d_residues;
    float *d_affinity;
    cudaMalloc(&d_pairs, pairs.size() * sizeof(float2));
    cudaMalloc(&d_residues, LENGTH * n * sizeof(int));
    cudaMalloc(&d_affinity, n * sizeof(float));
    cudaMemcpy(d_pairs, pairs.data(), pairs.size() * sizeof(float2), cudaMemcpyHostToDevice);
    cudaMemcpy(d_residues, residues, LENGTH * n * sizeof(int), cudaMemcpyHostToDevice);
    estimate<<<(n + 255) / 256, 256>>>(d_pairs, d_residues, d_affinity, n);
    cudaMemcpy(affinity, d_affinity, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_pairs);
    cudaFree(d_residues);
    cudaFree(d_affinity);
}
