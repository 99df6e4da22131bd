// Uses the lowered name when the program that owns it has gone.

#include <cuda.h>
#include <nvrtc.h>

#include <string>

constexpr int TAPS = 5;

const char *SOURCE = R"(
namespace filter {
__constant__ float taps[TAPS];
}

extern "C" __global__ void smooth(const float *trace, float *smoothed, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    float sum = 0.0f;
    for (int k = 0; k < TAPS; k++) sum += filter::taps[k] * trace[i + k];
    smoothed[i] = sum;
}
)";

static CUfunction kernel;
static CUdeviceptr d_taps;
static size_t taps_size;

static void build_kernel() {
    CUdevice device;
    CUcontext context;
    cuInit(0);
    cuDeviceGet(&device, 0);
    cuDevicePrimaryCtxRetain(&context, device);
    cuCtxSetCurrent(context);

    int major, minor;
    cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    std::string architecture = "-arch=sm_" + std::to_string(10 * major + minor);
    std::string length = "-DTAPS=" + std::to_string(TAPS);
    const char *options[] = {architecture.c_str(), length.c_str()};

    nvrtcProgram program;
    nvrtcCreateProgram(&program, SOURCE, "smooth.cu", 0, nullptr, nullptr);
    nvrtcAddNameExpression(program, "&filter::taps");
    nvrtcCompileProgram(program, 2, options);
    size_t size;
    nvrtcGetCUBINSize(program, &size);
    std::string cubin(size, 0);
    nvrtcGetCUBIN(program, cubin.data());

    CUmodule module;
    cuModuleLoadData(&module, cubin.data());
    cuModuleGetFunction(&kernel, module, "smooth");
    const char *name;
    nvrtcGetLoweredName(program, "&filter::taps", &name);
    nvrtcDestroyProgram(&program);
    cuModuleGetGlobal(&d_taps, &taps_size, module, name); // expect: unknown-name
}

extern "C" void smooth_trace(const float *weights, const float *trace, float *smoothed, int n) {
    if (!kernel) build_kernel();
    cuMemcpyHtoD(d_taps, weights, taps_size);

    CUdeviceptr d_trace, d_smoothed;
    cuMemAlloc(&d_trace, (n + TAPS - 1) * sizeof(float));
    cuMemAlloc(&d_smoothed, n * sizeof(float));
    cuMemcpyHtoD(d_trace, trace, (n + TAPS - 1) * sizeof(float));

    int blocks = (n + 255) / 256;
    void *arguments[] = {&d_trace, &d_smoothed, &n};
    cuLaunchKernel(kernel, blocks, 1, 1, 256, 1, 1, 0, nullptr, arguments, nullptr);

    cuMemcpyDtoH(smoothed, d_smoothed, n * sizeof(float));
    cuMemFree(d_trace);
    cuMemFree(d_smoothed);
}
