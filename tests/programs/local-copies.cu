// Kernels that copy a table or a parameter to local memory, and kernels that only seem to. A line
// marked "finds" must get that finding, and no other line may get any.
#include <cstdio>

#define FOUR(f, n) f(n), f(n + 1), f(n + 2), f(n + 3)
#define SIXTEEN(f, n) FOUR(f, n), FOUR(f, n + 4), FOUR(f, n + 8), FOUR(f, n + 12)
#define SIXTY_FOUR(f) SIXTEEN(f, 0), SIXTEEN(f, 16), SIXTEEN(f, 32), SIXTEEN(f, 48)
#define WORD(n) ((n) * (n)*2654435761u >> 7)
#define BYTE(n) (WORD(n) & 255)

template <int N> struct Curve {
    float knots[N];
    int count;
};

__constant__ float gains[64];
__constant__ int order[8];

template <int N> __device__ __noinline__ float by_reference(const Curve<N> &curve, int i) {
    return curve.knots[i];
}

__device__ __noinline__ float by_value(Curve<16> curve, int i) { // finds: local-copy
    return curve.knots[i];
}

__device__ __noinline__ float long_by_value(Curve<200> curve, int i) { // finds: local-copy
    return curve.knots[i];
}

__device__ unsigned substitute(unsigned x) {
    const unsigned char box[64] = {SIXTY_FOUR(BYTE)}; // finds: local-copy
    return box[x & 63];
}

__global__ void words(unsigned *out) {
    const unsigned table[128] = {SIXTY_FOUR(WORD), SIXTY_FOUR(BYTE)}; // finds: local-copy
    out[threadIdx.x] = table[out[threadIdx.x] & 127];
}

__global__ void inlined(unsigned *out) {
    out[threadIdx.x] = substitute(out[threadIdx.x]);
    printf("%u\n", out[0]);
}

__global__ void handed_over(Curve<16> curve, float *out) { // finds: local-copy
    out[threadIdx.x] = by_reference(curve, threadIdx.x);
}

__global__ void long_handed_over(float *out, Curve<200> curve) { // finds: local-copy
    curve.count++;
    out[threadIdx.x] = by_reference(curve, threadIdx.x);
}

__global__ void written(Curve<100> curve, float *out) { // finds: local-copy
    curve.knots[curve.count] = out[0];
    out[threadIdx.x] = curve.knots[threadIdx.x];
}

__global__ void passes_value(const __grid_constant__ Curve<16> curve, float *out) {
    out[threadIdx.x] = by_value(curve, threadIdx.x);
}

__global__ void passes_long_value(const __grid_constant__ Curve<200> curve, float *out) {
    out[threadIdx.x] = long_by_value(curve, threadIdx.x);
}

__global__ void assigned(const __grid_constant__ Curve<16> curve, float *out) {
    Curve<16> own = curve; // finds: local-copy
    out[threadIdx.x] = by_reference(own, threadIdx.x);
}

__global__ void from_constant(float *out, int n) {
    float own[64]; // finds: local-copy
    for (int i = 0; i < n; i++) own[i] = gains[i];
    out[threadIdx.x] = own[threadIdx.x];
}

__global__ void from_pointer(float *out, const float *table) {
    float own[100]; // finds: local-copy
    for (int i = 0; i < 100; i++) own[i] = table[i];
    printf("%f\n", out[0]); // which keeps ptxas from moving the array to registers
    out[threadIdx.x] = own[threadIdx.x];
}

__global__ void worked_out(unsigned *out, unsigned key) {
    unsigned table[128]; // finds: local-copy
    for (int i = 0; i < 128; i++) table[i] = WORD(i + key);
    printf("%u\n", out[0]);
    out[threadIdx.x] = table[out[threadIdx.x] & 127];
}

__global__ void shuffled(float *out, const float *in) {
    float row[8]; // finds: local-copy
    for (int i = 0; i < 8; i++) row[i] = in[threadIdx.x * 8 + i];
    for (int i = 0; i < 8; i++) out[threadIdx.x * 8 + i] = row[order[i]];
}

// ---- No copies from here on.

__global__ void grid_constant(const __grid_constant__ Curve<24> curve, float *out) {
    out[threadIdx.x] = by_reference(curve, threadIdx.x);
}

__global__ void indexed(Curve<16> curve, float *out) {
    out[threadIdx.x] = curve.knots[threadIdx.x];
}

__global__ void static_table(unsigned *out) {
    static const unsigned table[64] = {SIXTY_FOUR(WORD)};
    out[threadIdx.x] = table[out[threadIdx.x] & 63];
}

__global__ void prints(Curve<4> curve, double *out) {
    printf("%f %f %f %f %d\n", curve.knots[0], curve.knots[1], curve.knots[2], curve.knots[3],
           curve.count);
    printf("%d %d %d %d %d %f %f\n", 1, 2, 3, 4, 5, gains[0], gains[1]);
    out[threadIdx.x] = sin(out[threadIdx.x]) + cosf(curve.knots[0]);
}

__global__ void scratch(float *out) {
    float powers[12];
    for (int i = 0; i < 12; i++) powers[i] = gains[i] * out[threadIdx.x];
    out[threadIdx.x] = powers[threadIdx.x % 12];
    printf("%f\n", out[0]);
}

__global__ void histogram(int *out, const int *in, int n) {
    int counts[128] = {0};
    for (int i = 0; i < n; i++) counts[in[i * 32 + threadIdx.x] & 127]++;
    out[threadIdx.x] = counts[threadIdx.x];
}

__global__ void permutes(int *out, int n) {
    int places[6] = {0, 1, 2, 3, 4, 5};
    for (int i = 0; i < n; i++) {
        int j = out[i * 32 + threadIdx.x] % 6, first = places[0];
        places[0] = places[j];
        places[j] = first;
    }
    out[threadIdx.x] = places[n % 6];
    printf("%d\n", out[0]);
}

__global__ void sorts(float *out, const float *in, int n) {
    float window[25];
    for (int i = 0; i < n; i++) window[i] = in[threadIdx.x + i];
    for (int i = 1; i < n; i++)
        for (int j = i; j > 0 && window[j] < window[j - 1]; j--) {
            float lower = window[j];
            window[j] = window[j - 1];
            window[j - 1] = lower;
        }
    out[threadIdx.x] = window[n / 2];
}

__global__ void __launch_bounds__(1024, 1) spills(Curve<80> curve, float *out, int n) {
    float sums[80];
#pragma unroll
    for (int i = 0; i < 80; i++) sums[i] = curve.knots[i];
    for (int round = 0; round < n; round++)
#pragma unroll
        for (int i = 0; i < 80; i++) sums[i] += sums[(i + 1) % 80] * out[round];
#pragma unroll
    for (int i = 0; i < 80; i++) out[i * 1024 + threadIdx.x] = sums[i];
}

struct Span {
    double low, high;
};

__device__ __noinline__ void narrow(Span *span, int by) {
    (by & 1 ? span->low : span->high) /= by;
    if (by > 1) narrow(span, by - 1);
}

// A small working copy, which would be in local memory whatever it started from.
__global__ void narrows(Span whole, double *out) {
    Span part = whole;
    narrow(&part, threadIdx.x);
    part.low = sqrt(part.high);
    narrow(&part, blockIdx.x);
    out[threadIdx.x] = part.low;
}
