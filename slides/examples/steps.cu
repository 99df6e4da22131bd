__global__ void steps(float *x) {
    __shared__ float s[512];
    int i = threadIdx.x;
    for (int k = i; k < 512; k += 32) s[k] = k;
    __syncthreads();
    // slide: reads
    float a = s[7];
    float b = s[i * 3];
    float c = s[i * 16];
    // end
    x[i] = a + b + c;
}

int main() {
    float *x;
    cudaMalloc(&x, 32 * sizeof(float));
    steps<<<1, 32>>>(x);
    cudaFree(x);
}
