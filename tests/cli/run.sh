#!/usr/bin/env bash
# `make run`: any program, with its own output and exit status.
source tests/cli/lib.sh

try "$BANK3" run tests/programs/echo.cu --args "one 'two words'" -- "\$HOME" <<<x
exits 7
holds [ "$(cat "$work/out")" = $'[one]\n[two words]\n[$HOME]\ndevice x' ]
complains "to standard error"
complains "running on the "
try make -s run FILE=tests/programs/echo.cu ARGS="\$(shell id) *" <<<y
prints "[\$(shell]"
prints "[*]"
prints "device y"

for name in beacon-field worker-filters; do
    try "$BANK3" run "tests/cpu/programs/$name.cu" --backend cpu
    exits 0
    holds cmp -s "$work/out" "tests/cpu/fixtures/$name.txt"
    holds [ "$(wc -l <"$work/err")" = 1 ]
done

faulty() {
    answer=tests/programs/$1.cu
    try "$BANK3" run "$answer"
    finds "$2" "$3"
}
faulty gaussian-integers dynamic-initialiser __constant__
exits 1
faulty matrix-row-sums parameter-overflow __global__
faulty neighbour-count host-access 'radius %d'
faulty perceptron-votes invalid-symbol '"neuron"'
faulty population-drive constant-overflow __constant__
faulty replayed-counter capture-error cudaMemcpyToSymbol
faulty scaled-reverse texture-reference 'texture<'
faulty two-image-levels symbol-race cudaMemcpyToSymbolAsync

answer=tests/programs/hidden-faults.cu
try "$BANK3" run "$answer" --backend cpu
exits 0
finds out-of-bounds 'steps[threadIdx'
finds out-of-bounds 'out[threadIdx'
finds shared-race 'tile[63'
complains "hidden-faults.cu:10: warning: \`forgotten\` is read before"

try make -s run FILE="$answer" COUNTS=1
holds grep -qE '^ +10 +constant +2 +4.0, at most +4 +forgotten, bytes 0 to 15$' "$work/err"
holds grep -qE '^ +10 +constant +load +2 +8 turns +4.0, at most +4 +forgotten$' "$work/err"

# Launches that all differ fill their own room in the record, and the other counts go on.
cat >"$work/many.cu" <<'END'
#include <cstdio>
__device__ int cells[1 << 16];
__global__ void fill(int first) {
#pragma unroll
    for (int i = 0; i < 100; i++) cells[first + 64 * i + threadIdx.x] = i;
}
__global__ void last() { printf("%d\n", cells[64]); }
int main() {
    for (int i = 0; i < 600; i++) fill<<<1, 32>>>(600 - i);
    last<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
END
try make -s run FILE="$work/many.cu" COUNTS=1
exits 0
holds grep -qE '^ +7 +global +1 +1.0, at most +1 +cells$' "$work/err"
holds test "$(grep -c "too many to keep" "$work/err")" = 1

mkdir "$work/two"
echo '__constant__ int scale = 6; __device__ int scaled(int x) { return scale * x; }' >"$work/two/library.cu"
cat >"$work/two/main.cu" <<'END'
#include <cstdio>
__device__ int scaled(int x);
__global__ void show() { printf("%d\n", scaled(7)); }
int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
try make -s run FILE="$work/two" NVCCFLAGS=-rdc=true
exits 0
holds [ "$(cat "$work/out")" = 42 ]

# The two sides of this race are in different files, and another kernel has an `s` too.
answer=$work/answer.cu
echo '__device__ inline void add_to(int &sum, int more) { sum += more; }' >"$work/add.cuh"
cat >"$answer" <<'END'
#include "add.cuh"
__global__ void other(short *out) { __shared__ short s[8]; s[*out] = 1; *out = s[0]; }
__global__ void fold(int *out) {
    __shared__ int s[64];
    s[threadIdx.x] = threadIdx.x;
    __syncthreads();
    add_to(s[threadIdx.x ^ 1], s[threadIdx.x ^ 33]);
    __syncthreads();
    out[threadIdx.x] = s[threadIdx.x];
}
int main() { int *out; cudaMalloc(&out, 256); fold<<<1, 64>>>(out); return cudaFree(out); }
END
try "$BANK3" run "$answer" --backend cpu
complains "writes \`s[1]\` and thread 32 reads it on line 7 of answer.cu,"
complains "Line 1 was reached through the call on line 7 of answer.cu."
holds [ "$(grep -c '\[shared-race\]' "$work/err")" = 1 ]
mkdir "$work/system" && mv "$work/add.cuh" "$work/system"
try "$BANK3" run "$answer" --backend cpu --nvcc-flags "-isystem $work/system"
finds shared-race 'add_to(s['
holds fails grep -qF "was reached through" "$work/err"

# A barrier is not the only cure for a plain read ahead of an atomic. It is for one that follows.
cat >"$answer" <<'END'
__global__ void take(int *out) {
    __shared__ int taken;
    if (!threadIdx.x) taken = 0;
    __syncthreads();
    if (taken < 100)
        atomicAdd(&taken, 1);
    out[threadIdx.x] = 0;
}
int main() { int *out; cudaMalloc(&out, 256); take<<<1, 64>>>(out); return cudaFree(out); }
END
try "$BANK3" run "$answer" --backend cpu
complains "The write is an atomic, but the read is not"
sed -i 's/(taken < 100)/(*(volatile int *)\&taken < 100)/' "$answer"
try "$BANK3" run "$answer" --backend cpu --fail-on note
exits 0
sed -i 's/] = 0;/] = taken;/' "$answer"
try "$BANK3" run "$answer" --backend cpu
complains "Put a __syncthreads() between the write on line 6 and the read on line 7."

# The CPU starts no kernel early, so it could not see a missing wait. A check does not pass that.
for call in cudaTriggerProgrammaticLaunchCompletion cudaGridDependencySynchronize; do
    edit "/float sum = /i $call();"
    check --backend cpu --arch sm_90
    exits 3
    says "griddepcontrol"
done

try "$BANK3" run "$solution"
exits 2
complains "no main()"
CUDA_VISIBLE_DEVICES='' try "$BANK3" run tests/programs/echo.cu --backend gpu
exits 3
leaves_nothing
