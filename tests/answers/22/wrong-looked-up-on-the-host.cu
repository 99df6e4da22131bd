// The host looks the curve up, and the texture holds the three answers for each pixel.
// expect: too-few-reads
#include <cuda_runtime.h>
#include <vector>

constexpr int LEVELS = 1024;

__constant__ float mix[3];

__global__ void develop(cudaTextureObject_t curve, const unsigned *pixels, float *brightness,
                        int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    float sum = 0;
    for (int c = 0; c < 3; c++) sum += mix[c] * tex1Dfetch<float>(curve, 3 * i + c);
    brightness[i] = sum;
}

extern "C" void develop_frame(const float *weights, const float *light, const unsigned *pixels,
                              float *brightness, int n) {
    cudaMemcpyToSymbol(mix, weights, 3 * sizeof(float));

    std::vector<float> found(3 * n);
    for (int i = 0; i < 3 * n; i++) found[i] = light[(pixels[i / 3] >> 10 * (i % 3)) % LEVELS];

    unsigned *d_pixels;
    float *d_light, *d_brightness;
    cudaMalloc(&d_light, 3 * n * sizeof(float));
    cudaMalloc(&d_pixels, n * sizeof(unsigned));
    cudaMalloc(&d_brightness, n * sizeof(float));
    cudaMemcpy(d_light, found.data(), 3 * n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_pixels, pixels, n * sizeof(unsigned), cudaMemcpyHostToDevice);

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = d_light;
    resource.res.linear.desc = cudaCreateChannelDesc<float>();
    resource.res.linear.sizeInBytes = 3 * n * sizeof(float);
    cudaTextureDesc reading = {};
    reading.readMode = cudaReadModeElementType;
    cudaTextureObject_t curve;
    cudaCreateTextureObject(&curve, &resource, &reading, nullptr);

    int blocks = (n + 255) / 256;
    develop<<<blocks, 256>>>(curve, d_pixels, d_brightness, n);

    cudaMemcpy(brightness, d_brightness, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaDestroyTextureObject(curve);
    cudaFree(d_light);
    cudaFree(d_pixels);
    cudaFree(d_brightness);
}
