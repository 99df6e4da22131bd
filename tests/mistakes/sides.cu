// Functions for both sides, and classes that are meant to hold their own constants.
__constant__ float gains[2] = {1, 2};
static float host_gains[2] = {1, 2};

__host__ __device__ float gain(int i) {
#if !defined(__CUDACC__)
    const float *table = host_gains;
#else
    // says: On line 6, test __CUDA_ARCH__
    const float *table = gains; // finds: host-access
#endif
    return table[i];
}

float from_file(int i) {
    return host_gains[i];
}

__host__ __device__ float trim(int i) {
    // says: device code calls a function that only the host has
    return from_file(i); // finds: compile-warning
}

struct Probe {
    __constant__ float offsets[2]; // finds: automatic-constant
    float gains[2];

    void upload() const {
        // says: `offsets` is a member, and not a symbol
        cudaMemcpyToSymbol(offsets, host_gains, sizeof offsets); // finds: invalid-symbol
        // says: The member of the same name on line 26 hides it
        cudaMemcpyToSymbol(gains, host_gains, sizeof gains); // finds: invalid-symbol
    }
};

__global__ void scale(float *out, int i) {
    *out = gain(i);
}

__global__ void adjust(float *out, int i) {
    *out = trim(i);
}

int main() {
    float *out;
    cudaMalloc(&out, sizeof(float));
    Probe().upload();
    scale<<<1, 1>>>(out, (int)gain(0));
    cudaFree(out);
}
