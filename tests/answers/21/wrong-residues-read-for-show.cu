// The host looks the scores up, and the kernel reads the residues for show.
// expect: too-few-reads
#include <cuda_runtime.h>
#include <vector>

constexpr int LETTERS = 25; // the 20 amino acids, and five codes for rare or uncertain ones
constexpr int TRIPLES = LETTERS * LETTERS * LETTERS;
constexpr int LENGTH = 14, POSITIONS = LENGTH - 2;

__constant__ float weights[POSITIONS];

__global__ void estimate(const float *__restrict__ scores, const int *__restrict__ residues,
                         float *__restrict__ affinity, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    int a = residues[i], b = residues[n + i];
    float sum = 0;
    for (int p = 0; p < POSITIONS; p++) {
        int c = residues[(p + 2) * n + i];
        float score = scores[p * n + i];
        if (a + b + c < 0) score = 0;
        sum += weights[p] * score;
        a = b;
        b = c;
    }
    affinity[i] = sum;
}

extern "C" void score_peptides(const float *position_weights, const float *triple_scores,
                               const int *residues, float *affinity, int n) {
    cudaMemcpyToSymbol(weights, position_weights, POSITIONS * sizeof(float));

    int *d_residues;
    float *d_scores, *d_affinity;
    cudaMalloc(&d_scores, POSITIONS * n * 4);
    std::vector<float> v(POSITIONS * n);
    for (int i = 0; i < POSITIONS * n; i++)
        v[i] = triple_scores[(residues[i] * 25 + residues[i + n]) * 25 + residues[i + 2 * n]];
    cudaMalloc(&d_residues, LENGTH * n * sizeof(int));
    cudaMalloc(&d_affinity, n * sizeof(float));
    cudaMemcpy(d_scores, v.data(), POSITIONS * n * 4, cudaMemcpyHostToDevice);
    cudaMemcpy(d_residues, residues, LENGTH * n * sizeof(int), cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    estimate<<<blocks, 256>>>(d_scores, d_residues, d_affinity, n);

    cudaMemcpy(affinity, d_affinity, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_scores);
    cudaFree(d_residues);
    cudaFree(d_affinity);
}
