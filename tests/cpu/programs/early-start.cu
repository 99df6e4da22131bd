// A kernel that may start before the one ahead of it has ended, as in Thrust's merge sort. Before
// sm_90 it is a plain launch.
#include <cstdio>

constexpr int THREADS = 64;

__global__ void square(const int *in, int *out) {
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
    cudaGridDependencySynchronize();
#endif
    out[threadIdx.x] = in[THREADS - 1 - threadIdx.x] * in[threadIdx.x] % 1009 + threadIdx.x;
}

int main() {
    int values[THREADS], *rows;
    for (int i = 0; i < THREADS; i++) values[i] = 3 * i + 1;
    cudaMalloc(&rows, 4 * sizeof values);
    cudaMemcpy(rows, values, sizeof values, cudaMemcpyHostToDevice);

    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t launch = {1, THREADS, 0, nullptr, &early, 1};
    for (int row = 0; row < 3; row++) {
        int *in = rows + row * THREADS;
        printf("launch %d: %d\n", row, cudaLaunchKernelEx(&launch, square, in, in + THREADS));
    }
    cudaMemcpy(values, rows + 3 * THREADS, sizeof values, cudaMemcpyDeviceToHost);
    for (int i = 0; i < THREADS; i++) printf("%d%c", values[i], i % 16 == 15 ? '\n' : ' ');
    return cudaFree(rows);
}
