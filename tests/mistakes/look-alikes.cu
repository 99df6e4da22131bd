// A correct program that does what resembles each mistake in this folder. It gets no warning.
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#ifdef PRECISE
typedef double real;
#else
typedef float real;
#endif

using Curve = float (*)(float);

__device__ float doubled(float x) {
    return 2 * x;
}

struct Shape {
    __host__ __device__ virtual float area() const {
        return side * side;
    }
    float side = 2;
};

struct Point {
    float x, y, z;
#ifdef __CUDA_ARCH__
    __device__ float sum() const {
        return x + y + z;
    }
#endif
};

struct Twin {
    float x, y, z;
};

// The members that both sides have lie at the same places.
struct Entry {
#ifdef __CUDA_ARCH__
    float unused;
#else
    int serial;
#endif
    float value;
};

struct Image {
    float *on_host, *on_device;
    int width, counts[2];
};

__constant__ float from_bits[2];
__constant__ unsigned bits[2];
__constant__ int halves[2];
__constant__ __align__(8) unsigned char raw[sizeof(Image)];
__constant__ uint32_t packed[2];
__constant__ uint32_t limbs[4];
__constant__ int length;
__constant__ unsigned long long address;
__constant__ float4 quads[2];
__constant__ float flat[6];
__constant__ Point points[2];
__constant__ real scale[2];
__constant__ float shadowed[2];
__constant__ float *rows[2]; // finds: constant-pointer
__constant__ Image image;
__constant__ Curve curves[2] = {doubled, doubled}, chosen[1];
__constant__ __align__(8) char shape[sizeof(Shape)];
__constant__ float capacity[64], late_part[8], optional[2], padded[8] = {}, again[2];
__constant__ float by_reference[2], by_address[2], from_array[2], scalar;

__constant__ Entry entries[2];
__constant__ float converted[2];
static float host_converted[2];

__host__ __device__ float on_either_side(int i) {
#ifdef __CUDA_ARCH__
#ifdef __CUDACC__
    const float *table = converted;
#endif
#else
    const float *table = host_converted;
#endif
    return table[i];
}

// nvcc's host side never calls this one.
__host__ __device__ float under_nvcc(int i) {
#ifdef __CUDACC__
    const float *table = converted;
#else
    const float *table = host_converted;
#endif
    return table[i];
}

__global__ void sides(float *out, int i) {
    out[0] = entries[i].value + on_either_side(i) + under_nvcc(i);
}

__global__ void puns(float *out, int i) {
    out[0] = from_bits[i] + (bits[i] >> 23) + __hiloint2double(halves[1], halves[0]);
    out[1] = ((const Image *)raw)->width + (packed[i] >> 8 & 0xff) + limbs[i] + length;
    out[2] = *(float *)address + quads[i].w + flat[i] + points[i].x + scale[i] + shadowed[i];
}

__global__ void pointers(float *out, int i) {
    rows[i][0] = 1;
    *image.on_device = 2;
    image.on_device[1] += 1;
    atomicAdd(image.on_device, 1);
    float *row = rows[i];
    row[1] = image.counts[i];
    float flat[2] = {};
    flat[i] = curves[i](1) + chosen[0](2) + ((const Shape *)shape)->side;
    out[0] = flat[0];
#if 0
    capacity[i] = 0;
#endif
}

__global__ void parts(float *out, int used, bool wanted) {
    float sum = late_part[4 + used] + by_reference[1] + by_address[1] + from_array[1] + scalar;
#pragma unroll
    for (int i = 0; i < 8; i++) sum += (i < used ? capacity[i] : 0) + padded[i];
    out[0] = sum + optional[0] + (wanted ? optional[1] : 0);
}

__global__ void after_reset(float *out) {
    out[0] = again[1];
}

template <typename T> static void publish(const T &symbol, const void *values) {
    cudaMemcpyToSymbol(symbol, values, sizeof symbol);
}

static void publish_at(const void *symbol, const float *values) {
    cudaMemcpyToSymbol(symbol, values, 2 * sizeof(float));
}

double taps[2] = {1, 2};

struct Filter {
    void upload() {
        cudaMemcpyToSymbol(shadowed, taps, sizeof shadowed);
    }
    void upload_again();
    float taps[2] = {1, 2};
};

void Filter::upload_again() {
    for (double *taps : {::taps}) taps[0] = 0;
    cudaMemcpyToSymbol(shadowed, taps, sizeof shadowed);
}

static void upload_puns(float *buffer) {
    const uint32_t one_and_two[2] = {0x3f800000, 0x40000000};
    const float floats[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    const double wide = 0.1;
    const uint8_t bytes[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    const uint64_t big[2] = {0x123456789abcdef0, 0xfedcba9876543210};
    const size_t count = 3;
    cudaMemcpyToSymbol(from_bits, one_and_two, sizeof from_bits);
    cudaMemcpyToSymbol(bits, floats, sizeof bits);
    cudaMemcpyToSymbol(halves, &wide, sizeof wide);
    cudaMemcpyToSymbol(packed, bytes, sizeof bytes);
    cudaMemcpyToSymbol(limbs, big, sizeof big);
    cudaMemcpyToSymbol(length, &count, sizeof length);
    cudaMemcpyToSymbol(address, &buffer, sizeof buffer);
    cudaMemcpyToSymbol(quads, floats, sizeof quads);
    const std::vector<Twin> twins = {{1, 2, 3}, {4, 5, 6}};
    cudaMemcpyToSymbol(flat, twins.data(), sizeof flat);
    cudaMemcpyToSymbol(points, &twins[0], sizeof points);
    cudaMemcpyToSymbol(scale, floats, sizeof scale);
    const double values[2] = {1, 2};
    {
        const float narrowed[2] = {(float)values[0], (float)values[1]}, *values = narrowed;
        cudaMemcpyToSymbol(shadowed, values, sizeof shadowed);
    }
}

static void upload_pointers(float *buffer) {
    float on_host[2], *on_device[2] = {buffer, buffer + 2};
    const Image both = {on_host, buffer, 2, {}};
    cudaMemcpyToSymbol(rows, on_device, sizeof rows);
    cudaMemcpyToSymbol(image, &both, sizeof both);
    cudaMemcpyToSymbol(raw, &both, sizeof both);
    Curve fetched;
    cudaMemcpyFromSymbol(&fetched, curves, sizeof fetched);
    cudaMemcpyToSymbol(chosen, &fetched, sizeof fetched);
    const Shape square;
    cudaMemcpyToSymbol(shape, &square, sizeof square);
}

static void upload_sides(const double *fitted) {
    const Entry both[2] = {};
    cudaMemcpyToSymbol(entries, both, sizeof both);
    float terms[2];
    memcpy(terms, fitted, sizeof terms);
    for (int k = 0; k < 2; k++) terms[k] = ((const double *)fitted)[k] + on_either_side(k);
    cudaMemcpyToSymbol(converted, terms, sizeof terms);
    memcpy(terms, host_converted, sizeof terms);
    cudaMemcpyToSymbol(converted, terms, sizeof terms);
}

static void upload_parts() {
    const std::array<float, 4> values = {1, 2, 3, 4};
    cudaMemcpyToSymbol(capacity, values.data(), 3 * sizeof(float));
    cudaMemcpyToSymbol(late_part, values.data(), sizeof values, sizeof values);
    cudaMemcpyToSymbol(optional, values.data(), sizeof(float));
    cudaMemcpyToSymbol(padded, values.data(), sizeof values);
    cudaMemcpyToSymbol(from_array, &values, sizeof from_array);
    cudaMemcpyToSymbol(scalar, &values[2], sizeof(float));
    cudaMemcpyToSymbol(again, values.data(), sizeof again);
    publish(by_reference, values.data());
    publish_at(by_address, values.data());
}

int main() {
    float *out;
    cudaMalloc(&out, 4 * sizeof(float));
    Filter().upload();
    Filter().upload_again();
    upload_puns(out);
    upload_pointers(out);
    upload_parts();
    upload_sides(taps);
    sides<<<1, 1>>>(out, 1);
    puns<<<1, 1>>>(out, 1);
    pointers<<<1, 1>>>(out, 1);
    parts<<<1, 1>>>(out, 3, false);
    cudaDeviceReset();

    upload_parts();
    cudaMalloc(&out, sizeof(float));
    after_reset<<<1, 1>>>(out);
    return cudaDeviceReset();
}
