// Mistakes that stop a kernel, so each needs a run of its own. The argument chooses one.
#include <cstdint>
#include <cstdlib>
#include <new>

using Curve = float (*)(float);

__host__ __device__ float squared(float x) {
    return x * x;
}

static float host_only(float x) {
    return -x;
}

struct Scheme {
    __host__ __device__ virtual float charge(float km) const {
        return km;
    }
};

struct Free : Scheme {
    __host__ __device__ float charge(float) const override {
        return 0;
    }
};

struct Stage {
    int order;
    Curve curve;
};

struct Door {
    uint8_t floor, secret[16];
};

__constant__ Curve curves[2] = {};
__constant__ Stage stage = {};
__constant__ __align__(8) char scheme[sizeof(Scheme)] = {};
__constant__ Door door = {};

__global__ void call(float *out, int which, const Scheme *in_buffer) {
    if (which == 1) *out = curves[1](*out);
    if (which == 2) *out = stage.curve(*out);
    if (which == 3) *out = ((const Scheme *)scheme)->charge(*out);
    if (which == 4) *out = in_buffer->charge(*out);
    // says 8: A call of the virtual charge() follows
    // says 8: even if the object itself is in managed memory
    if (which == 8) *out = in_buffer->charge(*out) + 1; // finds 8: host-pointer-on-device
}

__global__ void stamp(uint64_t *out, int which) {
    const uint64_t *words = reinterpret_cast<const uint64_t *>(door.secret);
    // says 5: The cast on line 53
    // says 5: |                            ^~~~~
    if (which == 5) *out = words[0] + door.floor; // finds 5: misaligned
    // says 6: |                                                             ^~~~
    if (which == 6) *out = door.floor + *(const uint32_t *)(door.secret + 4); // finds 6: misaligned
}

int main(int, char **words) {
    int which = atoi(words[1]);
    const Curve menu[2] = {squared, squared};
    const Stage last = {1, host_only};
    Scheme flat, *buffer;
    Free gratis;
    float *out;
    cudaMalloc(&out, 8);
    if (which == 8) {
        cudaMallocManaged(&buffer, sizeof flat);
        call<<<1, 1>>>(out, which, new (buffer) Scheme);
        return cudaDeviceSynchronize();
    }
    cudaMalloc(&buffer, sizeof flat);
    // says 1: the address of a host function into `curves`
    // says 1: on line 43
    cudaMemcpyToSymbol(curves, menu, sizeof menu); // finds 1: host-pointer-on-device
    cudaMemcpyToSymbol(stage, &last, sizeof last); // finds 2: host-pointer-on-device
    // says 3: an object with virtual functions into `scheme`
    // says 3: The virtual call on line 45
    cudaMemcpyToSymbol(scheme, &flat, sizeof flat);    // finds 3: host-pointer-on-device
    cudaMemcpy(buffer, &gratis, 8, cudaMemcpyDefault); // finds 4: host-pointer-on-device
    call<<<1, 1>>>(out, which, buffer);
    stamp<<<1, 1>>>((uint64_t *)out, which);
    // says 7: Delete this cudaFree
    if (which == 7) cudaFree(curves); // finds 7: host-access
    cudaFree(out);
    cudaFree(buffer);
}
