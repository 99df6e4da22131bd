// Uploads whose source and symbol disagree about what the bytes are.
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#define CHECK(call) ((call) == cudaSuccess ? (void)0 : abort())
#define COUNT 4

typedef float real;
using Wide = double;

struct Recipe {
    double factor = 0.75;
    int tanks = 32;
};

struct HostLens {
    int rings;
    double focus;
};

typedef struct {
    int rings;
    float focus;
} Lens;

struct Sent {
    float gain, bias;
};

struct Kept {
    float bias;
    float gain;
};

struct Limits {
    int jibs;
#ifndef __CUDA_ARCH__
    int revision;
#endif
    float load;
};

struct Swapped {
#ifdef __CUDA_ARCH__
    float low, high;
#else
    float high, low;
#endif
};

#ifdef __CUDA_ARCH__
typedef float Sided;
#else
typedef double Sided;
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ > 0
struct Retyped {
    float load;
};
#else
struct Retyped {
    int load;
};
#endif

namespace plant {
__constant__ float factor;
}
__constant__ real weights[COUNT], slopes[COUNT];
__constant__ double precise[4];
__constant__ float levels[4];
__constant__ int steps[4];
__constant__ int strides[4];
__constant__ short narrow[4];
__constant__ float4 corners[4];
__constant__ Lens lens;
__constant__ Kept kept;
__constant__ float direct[2], of_method[2];
__constant__ float too_long[4];
__constant__ Limits limits[2];
__constant__ Swapped range;
__constant__ Sided sided[2];
__constant__ Retyped retyped;
__constant__ float staged[2];
__constant__ int minutes[4][4];
__constant__ float taps[6], from_device[2];
__constant__ float listed[6];
__constant__ float nested[6];
__constant__ char title[32];

__global__ void use(double *out, int i) {
    out[0] = plant::factor + weights[i] + slopes[i] + precise[i] + levels[i] + steps[i];
    out[1] = strides[i] + narrow[i] + corners[i].x + lens.focus + kept.gain + direct[i];
    out[2] = too_long[i] + limits[i].load + range.low + sided[i] + minutes[i][i] + taps[i];
    out[3] = from_device[i] + listed[i] + nested[i] + title[i] + of_method[i];
    out[0] += retyped.load + staged[i];
}

static void set_weights(const Wide *values) {
    // says: the source `values` holds Wide, but `weights` holds real
    CHECK(
        cudaMemcpyToSymbol(weights, (const void *)values, sizeof weights)); // finds: type-mismatch
}

static void upload_numbers() {
    Recipe recipe;
    // says: the source `factor` holds double, but `factor` holds float
    cudaMemcpyToSymbol(plant::factor, &recipe.factor, sizeof(float)); // finds: type-mismatch
    std::vector<double> wide = {1, 2, 3, 4};
    set_weights(wide.data());
    cudaMemcpyToSymbolAsync(slopes, wide.data(), sizeof slopes); // finds: type-mismatch
    std::array<float, 8> singles = {1, 2, 3, 4};
    cudaMemcpyToSymbol(precise, &singles[0], sizeof precise); // finds: type-mismatch
    const int unrelated[2] = {0, 1}, whole[] = {1, 2, 3, 4};
    cudaMemcpyToSymbol(levels, whole, sizeof whole);         // finds: type-mismatch
    cudaMemcpyToSymbol(steps, singles.data(), sizeof steps); // finds: type-mismatch
    std::vector<size_t> sizes = {1, 10, 100, 1000};
    cudaMemcpyToSymbol(strides, sizes.data(), sizeof strides); // finds: type-mismatch
    int four[4] = {unrelated[1], 2, 3, 4};
    cudaMemcpyToSymbol(narrow, four, sizeof narrow); // finds: type-mismatch

    void *address;
    cudaGetSymbolAddress(&address, direct);
    cudaMemcpy(address, &wide[1], sizeof direct, cudaMemcpyHostToDevice); // finds: type-mismatch
}

class Filter {
  public:
    void upload_gains();
    void upload() {
        cudaMemcpyToSymbol(of_method, taps.data(), sizeof of_method); // finds: type-mismatch
    }

  private:
    std::vector<double> taps = {1, 2};
    double gains[2] = {1, 2};
};

void Filter::upload_gains() {
    cudaMemcpyToSymbol(of_method, gains, sizeof of_method); // finds: type-mismatch
    auto half = 0.5;
    cudaMemcpyToSymbol(of_method, &half, sizeof(float)); // finds: type-mismatch
    auto made = new double[2]();
    cudaMemcpyToSymbol(of_method, made, sizeof of_method); // finds: type-mismatch
    delete[] made;
}

static void upload_structs() {
    float3 points[4] = {{1, 2, 3}};
    // says: Their elements are 12 and 16 bytes apart
    cudaMemcpyToSymbol(corners, points, sizeof points); // finds: type-mismatch
    HostLens lenses[1] = {{3, 50}};
    // says: At byte 4 the source has padding, and the symbol has float `focus`
    cudaMemcpyToSymbol(lens, lenses, sizeof lens); // finds: type-mismatch
    const Sent sent = {2, 1};
    cudaMemcpyToSymbol(kept, &sent, sizeof sent); // finds: type-mismatch
    Limits tower = {};
    // says: `limits` has 24 bytes on the host and 16 on the device
    // says: the condition on line 40
    cudaMemcpyToSymbol(limits, &tower, sizeof tower); // finds: type-mismatch
    Swapped bounds = {};
    // says: `range` has `low` at byte 4 on the host, and at byte 0 on the device
    cudaMemcpyToSymbol(range, &bounds, sizeof bounds); // finds: type-mismatch
    Retyped whole = {1};
    // says: `retyped` has `load` as int on the host, and as float on the device
    cudaMemcpyToSymbol(retyped, &whole, sizeof whole); // finds: type-mismatch
    Sided one = 1;
    cudaMemcpyToSymbol(sided, &one, sizeof one); // finds: type-mismatch
}

static void upload_staged(const double *fitted) {
    float terms[2];
    // says: memcpy converts nothing
    memcpy(terms, fitted, sizeof terms); // finds: type-mismatch
    cudaMemcpyToSymbol(staged, terms, sizeof terms);
    for (int k = 0; k < 2; k++) terms[k] = ((const float *)fitted)[k]; // finds: type-mismatch
    cudaMemcpyToSymbol(staged, terms, sizeof terms);
    // says: A cast of a pointer converts nothing
    const float *cast = reinterpret_cast<const float *>(fitted); // finds: type-mismatch
    cudaMemcpyToSymbol(staged, cast, sizeof staged);
}

static void upload_addresses(float *on_device) {
    int storage[16] = {}, *rows[8] = {storage, storage + 4, storage + 8, storage + 12};
    // says: this uploads addresses into `minutes`
    cudaMemcpyToSymbol(minutes, rows, sizeof minutes); // finds: type-mismatch
    float *made = new float[6]();
    // says: Remove the &
    cudaMemcpyToSymbol(taps, &made, sizeof made);                  // finds: type-mismatch
    cudaMemcpyToSymbol(from_device, &on_device, sizeof on_device); // finds: type-mismatch
    delete[] made;
    std::vector<float> list(6);
    // says: this uploads a std::vector's own bytes into `listed`
    cudaMemcpyToSymbol(listed, &list, list.size() * sizeof(float)); // finds: type-mismatch
    std::vector<std::vector<float>> grid(2, std::vector<float>(3));
    cudaMemcpyToSymbol(nested, grid.data(), sizeof nested); // finds: type-mismatch
    std::string name = "a title";
    cudaMemcpyToSymbol(title, &name, name.size() + 1); // finds: type-mismatch
}

int main() {
    double *out, doubles[4] = {1, 2, 3, 4};
    cudaMalloc(&out, sizeof doubles);
    upload_numbers();
    Filter().upload();
    Filter().upload_gains();
    upload_structs();
    upload_staged(doubles);
    upload_addresses((float *)out);
    cudaMemcpyToSymbol(too_long, doubles, sizeof doubles); // finds: type-mismatch
    use<<<1, 1>>>(out, 0);
    cudaFree(out);
}
