// Both sides can reach the objects, and only the host can reach their vtables.

#include <cuda_runtime.h>
#include <new>

constexpr int OPTIONS = 6;
enum Kind { CALL, PUT, DIGITAL };
enum Broker { FLAT, PERCENT };

struct Option {
    float strike, amount;
    __host__ __device__ virtual float payoff(float price) const = 0;
};

struct Call : Option {
    __host__ __device__ float payoff(float price) const override {
        return amount * fmaxf(price - strike, 0.0f);
    }
};

struct Put : Option {
    __host__ __device__ float payoff(float price) const override {
        return amount * fmaxf(strike - price, 0.0f);
    }
};

struct Digital : Option {
    __host__ __device__ float payoff(float price) const override {
        return price > strike ? amount : 0.0f;
    }
};

// Room for an option of any kind.
struct Slot {
    alignas(Option) char bytes[sizeof(Option)];
};

__host__ __device__ float less_flat_fee(float sum) {
    return sum - 5.0f;
}
__host__ __device__ float less_percent_fee(float sum) {
    return sum * 0.98f;
}

__constant__ Option *book[OPTIONS];

__global__ void settle(int broker, const float *prices, float *worth, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    float sum = 0.0f;
    for (int k = 0; k < OPTIONS; k++) {
        sum += book[k]->payoff(prices[i]); // expect: host-pointer-on-device
    }
    worth[i] = broker == FLAT ? less_flat_fee(sum) : less_percent_fee(sum);
}

extern "C" void value_book(const int *kinds, const float *strikes, const float *amounts, int broker,
                           const float *prices, float *worth, int n) {
    Slot *slots;
    Option *options[OPTIONS];
    cudaMallocManaged(&slots, OPTIONS * sizeof(Slot));
    for (int k = 0; k < OPTIONS; k++) {
        Option *option;
        switch (kinds[k]) {
        case CALL: option = new (&slots[k]) Call; break;
        case PUT: option = new (&slots[k]) Put; break;
        default: option = new (&slots[k]) Digital; break;
        }
        options[k] = option;
        option->strike = strikes[k];
        option->amount = amounts[k];
    }
    cudaMemcpyToSymbol(book, options, sizeof options);

    size_t bytes = n * sizeof(float);
    float *d_prices, *d_worth;
    cudaMalloc(&d_prices, bytes);
    cudaMalloc(&d_worth, bytes);
    cudaMemcpy(d_prices, prices, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + 255) / 256;
    settle<<<blocks, 256>>>(broker, d_prices, d_worth, n);

    cudaMemcpy(worth, d_worth, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_prices);
    cudaFree(d_worth);
}
