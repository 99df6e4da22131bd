#!/usr/bin/env bash
# Programs of a user's own that use several devices, the driver API or NVRTC.
source tests/cli/lib.sh

run() { try "$BANK3" run "$answer" --backend cpu "$@"; }
inspect() { try "$BANK3" inspect "$answer" --arch sm_90 "$@"; }

answer=tests/programs/kiln-zones.cu
run
prints "batch 1 leaves at 600"
complains "Add DEVICES=2"
run --devices 2
prints "batch 1 leaves at 900"
complains "kiln-zones.cu:13: warning: \`zoneLoss\` is uploaded to device 0, and read on device 1"
run --devices 17
exits 2
inspect
exits 1
says "the device that line 18 chose"

answer=tests/programs/buoy-offsets.cu
inspect
finds unknown-name cuModuleGetGlobal
prints _ZN7harbour5datumE

# A reset and a wait reach one device, and uploads to two are no race.
answer=$work/answer.cu
cat >"$answer" <<'END'
#include <cstdio>
__constant__ int level = 1;
__global__ void fetch(int *out) { *out = level; }
int main() {
    int *seen, *buffer;
    cudaMallocHost(&seen, 3 * sizeof(int));
    for (int device = 0; device < 3; device++) {
        int value = 10 + device;
        seen[device] = 0;
        cudaSetDevice(device);
        cudaMemcpyToSymbol(level, &value, sizeof value);
        fetch<<<1, 1>>>(seen + device);
    }
    cudaMalloc(&buffer, 4);
    for (int device = 0; device < 3; device++) cudaSetDevice(device), cudaDeviceSynchronize();
    cudaSetDevice(1);
    cudaDeviceReset();
    cudaPointerAttributes about;
    cudaPointerGetAttributes(&about, buffer);
    printf("saw %d %d %d, on %d, left", seen[0], seen[1], seen[2], about.device);
    for (int device = 0, left; device < 3; device++) {
        cudaSetDevice(device);
        cudaMemcpyFromSymbol(&left, level, sizeof left);
        printf(" %d", left);
    }
    cudaFree(buffer);
    cudaFreeHost(seen);
}
END
run --devices 3 --fail-on note
exits 0
prints "saw 10 11 12, on 2, left 10 1 12"
run
finds cuda-error "cudaSetDevice(device);"
complains "Add DEVICES=3"

# With CUDA 13 a kernel may be launched in another context's stream, and reads that one's constants.
if "$NVCC" --version | grep -q 'release 13'; then
    cat >"$answer" <<'END'
#include <cuda.h>
__constant__ int level;
__global__ void fetch(int *out) { *out = level; }
int main(int count, char **) {
    int *out, value = 7;
    cudaStream_t stream;
    CUcontext second;
    cudaMalloc(&out, sizeof value);
    cudaStreamCreate(&stream);
    if (count == 1) cudaMemcpyToSymbol(level, &value, sizeof value);
    cuCtxCreate(&second, nullptr, 0, 0);
    if (count == 2) cudaMemcpyToSymbol(level, &value, sizeof value);
    fetch<<<1, 1, 0, stream>>>(out);
    cudaStreamSynchronize(stream);
    cudaFree(out);
}
END
    run --fail-on note
    exits 0
    inspect --args late
    says "is uploaded in one context, and read in another"
    says "runs on its stream's context"
fi

# A launch from a loaded module runs in the context that was chosen.
cat >"$answer" <<'END'
#include <cuda.h>
static const char PTX[] = R"(.version 7.0
.target sm_75
.address_size 64
.const .align 4 .b8 w[4];
.visible .entry get(.param .u64 out) { .reg .b32 %r<2>; .reg .b64 %rd<3>;
ld.param.u64 %rd1, [out]; cvta.to.global.u64 %rd2, %rd1; ld.const.u32 %r1, [w]; st.global.u32 [%rd2], %r1; ret; }
)";
int main() { CUcontext a, b; CUmodule m, n; CUdeviceptr w, out; CUfunction f; int v = 7;
  cuInit(0); cuDevicePrimaryCtxRetain(&a, 0); cuDevicePrimaryCtxRetain(&b, 1);
  cuCtxSetCurrent(a); cuModuleLoadData(&m, PTX); cuModuleGetGlobal(&w, nullptr, m, "w");
  cuMemcpyHtoD(w, &v, 4);
  cuCtxSetCurrent(b);
  cuModuleLoadData(&n, PTX); cuModuleGetFunction(&f, n, "get"); cuMemAlloc(&out, 4);
  void *args[] = {&out};
  cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, nullptr, args, nullptr);
  cuMemcpyDtoH(&v, out, 4); cuMemFree(out); }
END
inspect
says "runs on the context that line 13 chose"

# The kernel is in a file that is read at run time, or else in pieces of a string.
cat >"$work/kernel.cu" <<'END'
__constant__ float gain[4];
extern "C" __global__ void scale(float *x) { x[threadIdx.x] *= gain[threadIdx.x]; }
END
cat >"$answer" <<'END'
#include <cuda.h>
#include <nvrtc.h>
#include <fstream>
#include <string>
int main(int, char **words) {
    std::string source = "#define COUNT " + std::to_string(*words[1] == 'l' ? 20000 : 4) + "\n"
        "__constant__ float gain[COUNT];\n"
        "extern \"C\" __global__ void scale(float *x) {\n"
        "    x[threadIdx.x] = gain[threadIdx.x];\n"
        "}\n";
    if (*words[1] == '/') std::getline(std::ifstream(words[1]), source, '\0');
    nvrtcProgram program;
    nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr);
    nvrtcCompileProgram(program, 0, nullptr);
    static char ptx[1 << 16];
    nvrtcGetPTX(program, ptx);
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr x;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    if (*words[1] != 'c') cuCtxSetCurrent(context);
    if (cuModuleLoadData(&module, ptx)) return 1;
    cuModuleGetFunction(&kernel, module, *words[1] == 'k' ? "Scale" : "scale");
    cuMemAlloc(&x, 20);
    void *arguments[] = {&x};
    cuLaunchKernel(kernel, 1, 1, 1, 5, 1, 1, 0, nullptr, arguments, nullptr);
    return cuMemFree(x);
}
END
inspect --args pieces
finds out-of-bounds "= gain[threadIdx.x]"
prints "loaded module 1"
prints "LDC"
inspect --static
says "Modules that it loads are listed only after a run"
inspect --args "$work/kernel.cu"
holds grep -q "kernel.cu:2: error: .*\[out-of-bounds\]" "$work/out"
prints "x[threadIdx.x] *= gain"
inspect --args context
finds cuda-error cuModuleLoadData
says "It needs a current context"
inspect --args kernel
finds unknown-name cuModuleGetFunction
says 'code has "scale"'
inspect --args large
finds cuda-error cuModuleLoadData
says "too much global constant data"

# A lesson's loaded module is judged from the cache too, and when the answer is confined.
answer=$work/loaded.cu
cp solutions/33-run-time-compile.cu "$answer"
for flag in --offline --offline --confined; do
    try "$BANK3" check 33 --file "$answer" --backend cpu --seed 7 "$flag"
    exits 0
    prints "c[0x3]["
done
sed -i 's/cuInit(0);/&  cuStreamQuery(nullptr);/' "$answer"
try "$BANK3" check 33 --file "$answer"
exits 3
prints "cuStreamQuery is a part of the driver API"

# The GPU's side of all this, with a second copy of the CPU runtime as the runtime and the driver of
# a machine that has one GPU.
mkdir -p "$work"/gpu/{bin,lib,driver}
printf '#!/bin/sh\nexec %q "$@"\n' "$NVCC" >"$work/gpu/bin/nvcc" && chmod +x "$work/gpu/bin/nvcc"
ln -s "$("$BANK3" tool nvdisasm)" "$work/gpu/bin/nvdisasm"
cp "$(dirname "$BANK3")/libbank3cpu.so" "$work/gpu/lib/runtime.so"
for major in 12 13; do ln -s runtime.so "$work/gpu/lib/libcudart.so.$major"; done
# NVRTC asks a driver for its private functions.
cc -shared -fPIC -o "$work/gpu/driver/libcuda.so.1" -Wl,--no-as-needed "$work/gpu/lib/runtime.so" -x c - \
    <<<'int cuGetExportTable(void) { return 500; }'
on_gpu() { NVCC=$work/gpu/bin/nvcc LD_LIBRARY_PATH=$work/gpu/driver try "$BANK3" "$@" --backend gpu; }
changed() { sed "$1" tests/answers/33/right-file-scope-ptx.cu >"$answer" && on_gpu check 33 --file "$answer"; }

on_gpu check 32 --solution
exits 0
says "the CPU, because this lesson needs 2 devices, and this machine has 1"
changed ''
exits 0
omits "Back end: the CPU"
changed '/cuInit/d'
finds cuda-error cuDeviceGet
changed '/cuCtxSetCurrent/d'
finds cuda-error cuModuleLoadData
changed 's/cuInit(0);/& cuStreamQuery(nullptr);/'
exits 3

# A GPU may run kernels that are not recorded, so there no copy is called unread.
try "$BANK3" run tests/programs/unwise.cu --backend cpu
complains "[unread-copy]"
on_gpu run tests/programs/unwise.cu
complains "[leaked-buffer]"
holds fails grep -qF "[unread-copy]" "$work/err"

# Partial credit is the same with a GPU, where the runner has started the driver for the answer.
mkdir -p "$work"/class/{ana,ben,cai}
cp tests/answers/33/right-file-scope-ptx.cu "$work/class/cai/33.cu"
sed /cuInit/d "$work/class/cai/33.cu" >"$work/class/ana/33.cu"
cp tests/answers/38/wrong-too-many-registers.cu "$work/class/ben/38.cu"
printf 'version = 2\nlessons = 33\nseed = 1\n' >"$work/lab.txt"
class=(grade --submissions "$work/class" --assignment "$work/lab.txt")
try "$BANK3" "${class[@]}" --lessons 33,38 --out "$work/by-cpu" --backend cpu
holds grep -q '^ben,,,,0,0,' "$work/by-cpu/grades.csv"
omits 'the host makes'
on_gpu "${class[@]}" --out "$work/by-gpu" --unconfined
points() { grep ^ana "$work/$1/grades.csv" | cut -d , -f 5; }
holds [ "$(points by-gpu)" = "$(points by-cpu)" ]

# The advice fits a program that does upload after each cudaSetDevice, but to one address.
try "$BANK3" check 32 --file tests/answers/32/wrong-one-address.cu --backend cpu
says "An address names one copy"
