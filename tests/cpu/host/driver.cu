// The driver API, by itself and beside the runtime API, and two contexts on one GPU.
#include "../support/cases.h"

#include <cuda.h>

// What nvcc makes of this, with `w` in namespace a:
//   __constant__ int w[2] = {1, 2};
//   extern "C" __global__ void sum(int *out) { *out = a::w[0] + a::w[1]; }
static const char PTX[] = R"(
.version 7.0
.target sm_75
.address_size 64
.const .align 4 .b8 _ZN1a1wE[8] = {1, 0, 0, 0, 2, 0, 0, 0};
.visible .entry sum(.param .u64 out) {
    .reg .b32 %r<4>;
    .reg .b64 %rd<3>;
    ld.param.u64 %rd1, [out];
    cvta.to.global.u64 %rd2, %rd1;
    ld.const.u32 %r1, [_ZN1a1wE];
    ld.const.u32 %r2, [_ZN1a1wE+4];
    add.s32 %r3, %r1, %r2;
    st.global.u32 [%rd2], %r3;
    ret;
}
)";

#define DO(...) must(#__VA_ARGS__, (cudaError_t)(__VA_ARGS__))

namespace dial {
__constant__ int setting = 5;
}

__global__ void fetch(int *out) {
    *out = dial::setting;
}

static const int TENS[] = {10, 20};

static CUcontext primary_context() {
    CUcontext context = nullptr;
    DO(cuInit(0));
    DO(cuDevicePrimaryCtxRetain(&context, 0));
    DO(cuCtxSetCurrent(context));
    return context;
}

static CUresult create_context(CUcontext *context, CUdevice device = 0) {
#if CUDA_VERSION >= 13000
    return cuCtxCreate(context, nullptr, 0, device);
#else
    return cuCtxCreate(context, 0, device);
#endif
}

static CUcontext current() {
    CUcontext context = nullptr;
    DO(cuCtxGetCurrent(&context));
    return context;
}

static CUmodule new_module() {
    CUmodule module = nullptr;
    DO(cuModuleLoadData(&module, PTX));
    return module;
}

static CUresult launch(CUfunction function, CUdeviceptr out, unsigned blocks = 1,
                       unsigned threads = 1, CUstream stream = nullptr) {
    void *arguments[] = {&out};
    return cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, 0, stream, arguments, nullptr);
}

static int sum_in(CUmodule module) {
    CUfunction function = nullptr;
    CUdeviceptr out = 0;
    int sum = -1;
    DO(cuModuleGetFunction(&function, module, "sum"));
    DO(cuMemAlloc(&out, sizeof sum));
    DO(launch(function, out));
    DO(cuMemcpyDtoH(&sum, out, sizeof sum));
    DO(cuMemFree(out));
    return sum;
}

static int fetched() {
    int *out = device_ints(1), value = -1;
    fetch<<<1, 1>>>(out);
    MUST(cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

CASE(starting) {
    int number = -1;
    CUdeviceptr buffer;
    CUmodule module;
    SHOW(cuDeviceGetCount(&number));
    SHOW(cuMemAlloc(&buffer, 4));
    SHOW(cuInit(1));
    SHOW(cuInit(0));
    SHOW(cuDeviceGet(&number, 0));
    SHOW(cuDeviceGet(&number, 99));
    SHOW(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 0));
    SHOW(number);
    SHOW(current() == nullptr);
    SHOW(cuCtxGetDevice(&number));
    SHOW(cuMemAlloc(&buffer, 4));
    SHOW(cuModuleLoadData(&module, PTX));
    SHOW(cuCtxSynchronize());
    SHOW(cudaGetLastError());
}

CASE(the_runtime_makes_the_primary_context_current) {
    CUcontext primary;
    MUST(cudaFree(nullptr));
    SHOW(cuDevicePrimaryCtxRetain(&primary, 0));
    SHOW(current() == primary);
    SHOW(cuCtxSetCurrent(nullptr));
    SHOW(current() == nullptr);
    SHOW(fetched());
    SHOW(current() == primary);
    SHOW(cuDevicePrimaryCtxRelease(0));
    SHOW(fetched());
}

CASE(the_stack_of_contexts) {
    CUcontext primary = primary_context(), second, popped;
    SHOW(create_context(&second, 99));
    SHOW(create_context(&second));
    SHOW(current() == second);
    SHOW(cuCtxPopCurrent(&popped));
    SHOW(popped == second && current() == primary);
    SHOW(cuCtxPushCurrent(second));
    SHOW(cuCtxDestroy(second));
    SHOW(current() == primary);
    SHOW(create_context(&second));
    SHOW(cudaSetDevice(0));
    SHOW(current() == primary);
}

CASE(each_context_has_its_own_constants) {
    CUcontext primary = primary_context(), second;
    SHOW(cudaMemcpyToSymbol(dial::setting, &TENS[0], sizeof(int)));
    DO(create_context(&second));
    SHOW(fetched());
    SHOW(cudaMemcpyToSymbol(dial::setting, &TENS[1], sizeof(int)));
    SHOW(fetched());
    DO(cuCtxSetCurrent(primary));
    SHOW(fetched());
    SHOW(cudaDeviceReset());
    SHOW(fetched());
    DO(cuCtxSetCurrent(second));
    SHOW(fetched());
}

CASE(handles_of_another_context) {
    CUcontext second;
    CUfunction function;
    primary_context();
    cudaEvent_t event = new_event();
    DO(cuModuleGetFunction(&function, new_module(), "sum"));
    DO(create_context(&second));
    SHOW(cudaEventRecord(event));
    SHOW(launch(function, (CUdeviceptr)device_ints(1)));
}

CASE(a_stream_of_another_context) {
    CUcontext second;
    CUfunction first_sum, second_sum;
    primary_context();
    cudaStream_t stream = new_stream();
    DO(cuModuleGetFunction(&first_sum, new_module(), "sum"));
    MUST(cudaMemcpyToSymbol(dial::setting, &TENS[0], sizeof(int)));
    DO(create_context(&second));
    DO(cuModuleGetFunction(&second_sum, new_module(), "sum"));
    MUST(cudaMemcpyToSymbol(dial::setting, &TENS[1], sizeof(int)));
    int *out = device_ints(1);
    SHOW_LAUNCH(fetch<<<1, 1, 0, stream>>>(out));
    SHOW(cudaStreamSynchronize(stream));
    show_device_ints("fetched", out, 1);
    SHOW(launch(first_sum, (CUdeviceptr)out, 1, 1, stream));
    SHOW(launch(second_sum, (CUdeviceptr)out, 1, 1, stream));
    SHOW(cudaStreamSynchronize(stream));
    show_device_ints("sum", out, 1);
}

CASE(memory_of_another_context) {
    CUcontext second;
    primary_context();
    int *out = device_ints(1);
    DO(create_context(&second));
    show_device_ints("copied", out, 1);
    SHOW_LAUNCH(fetch<<<1, 1>>>(out));
    SHOW(cudaDeviceSynchronize());
    show_device_ints("fetched", out, 1);
}

CASE(names_in_a_module) {
    primary_context();
    CUmodule module = new_module();
    CUdeviceptr address = 0;
    CUfunction function;
    size_t size = 0;
    SHOW(cuModuleGetGlobal(&address, &size, module, "w"));
    SHOW(cuModuleGetGlobal(&address, &size, module, "a::w"));
    SHOW(address == 0 && size == 0);
    SHOW(cuMemcpyHtoD(address, TENS, size));
    SHOW(cuModuleGetGlobal(&address, nullptr, module, "_ZN1a1wE"));
    SHOW(cuModuleGetGlobal(nullptr, &size, module, "_ZN1a1wE"));
    SHOW(size);
    SHOW(cuModuleGetGlobal(&address, &size, nullptr, "_ZN1a1wE"));
    SHOW(cuModuleGetFunction(&function, module, "total"));
    SHOW(cudaGetLastError());
}

CASE(each_load_has_its_own_constants) {
    primary_context();
    CUmodule first = new_module(), second = new_module();
    CUdeviceptr address;
    int back[2] = {};
    DO(cuModuleGetGlobal(&address, nullptr, first, "_ZN1a1wE"));
    SHOW(cuMemcpyHtoD(address, TENS, sizeof TENS));
    SHOW(sum_in(first));
    SHOW(sum_in(second));
    SHOW(cudaMemcpy(back, (void *)address, sizeof back, cudaMemcpyDefault));
    show_ints("read back", back, 2);
    SHOW(cudaMemcpy((void *)address, &TENS[1], sizeof(int), cudaMemcpyDefault));
    SHOW(sum_in(first));
    SHOW(cuModuleUnload(first));
    SHOW(sum_in(second));
}

CASE(what_is_no_module) {
    primary_context();
    CUmodule module;
    SHOW(cuModuleLoadData(&module, nullptr));
    SHOW(cuModuleLoadData(&module, "__global__ void source() {}"));
    SHOW(cuModuleLoad(&module, "no-such-file.ptx"));
}

CASE(the_module_of_a_kernel_from_nvcc) {
    cudaFunction_t function;
    CUmodule module;
    CUdeviceptr address;
    int *out = device_ints(1);
    SHOW(cudaGetFuncBySymbol(&function, (const void *)fetch));
    SHOW(cuFuncGetModule(&module, function));
    SHOW(cuModuleGetGlobal(&address, nullptr, module, "dial::setting"));
    SHOW(cuModuleGetGlobal(&address, nullptr, module, "_ZN4dial7settingE"));
    SHOW(cuMemcpyHtoD(address, TENS, sizeof(int)));
    SHOW(fetched());
    SHOW(launch(function, (CUdeviceptr)out));
    show_device_ints("out", out, 1);
}

CASE(memory_and_streams) {
    primary_context();
    CUdeviceptr first, second;
    CUstream stream;
    int *pinned;
    SHOW(cuMemAlloc(&first, 0));
    SHOW(cuMemAlloc(&first, 16));
    SHOW(cuMemAlloc(&second, 16));
    SHOW(cuMemAllocHost((void **)&pinned, 16));
    SHOW(cuMemsetD32(first, 7, 4));
    SHOW(cuMemsetD8(first + 12, 1, 2));
    SHOW(cuMemcpyHtoD(first, TENS, sizeof TENS));
    SHOW(cuMemcpyDtoD(second, first, 16));
    SHOW(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    SHOW(cuMemcpyDtoHAsync(pinned, second, 16, stream));
    SHOW(cuStreamSynchronize(stream));
    show_ints("pinned", pinned, 4);
    SHOW(cuMemcpyHtoD(first + 12, TENS, sizeof TENS));
    SHOW(cuMemcpyHtoD(0, TENS, sizeof TENS));
    SHOW(cuStreamDestroy(stream));
    SHOW(cuMemFreeHost(pinned));
    SHOW(cuMemFree(first + 4));
    SHOW(cuMemFree(first));
}

CASE_OBSERVING(launches_that_fail, "out-of-bounds") {
    primary_context();
    CUfunction function;
    DO(cuModuleGetFunction(&function, new_module(), "sum"));
    SHOW(launch(nullptr, 0));
    SHOW(launch(function, 0, 0, 1));
    SHOW(launch(function, 0, 1, 1025));
    SHOW(launch(function, 0));
    SHOW(cuCtxSynchronize());
    SHOW(cudaDeviceSynchronize());
}

CASE(error_names_and_strings) {
    const char *name, *text;
    for (int code : {0, 1, 2, 3, 101, 200, 201, 209, 218, 301, 400, 500, 700, 709, 716, 719}) {
        DO(cuGetErrorName((CUresult)code, &name));
        DO(cuGetErrorString((CUresult)code, &text));
        printf("%s: %s\n", name, text);
    }
    SHOW(cuGetErrorName((CUresult)12345, &name));
}
