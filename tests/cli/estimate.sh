#!/usr/bin/env bash
# The estimate against a few of the H100's recorded times, other profiles, and what it does not cover.
source tests/cli/lib.sh
need_programs jq

json() { holds jq -e "$1" "$work/out" >"$work/jq"; grep -A 99 FAILED "$work/jq" || true; }
inspect() { try "$BANK3" inspect --arch sm_90 --timeout 120 --fail-on nothing --format json "$@"; }

# Constant turns, thrashing, bank conflicts and bandwidth.
try make -s validate-estimate FAMILY='checksum filter transpose'
exits 0
holds grep -qE '^Fitted: median error [0-9]+%; 8 of 8 within 2 times; ([0-9]+) of \1 pairs' "$work/out"
holds grep -qE '^Held out: median error 1?[0-9]%; 4 of 4 within 2 times; ([0-9]+) of \1 pairs' "$work/out"
try make -s validate-estimate FAMILY=nothing
complains "there is no family 'nothing'"

# The recorded times cover every version of every speed lesson.
versions() { grep -o '^1,lesson-[0-9]*,[^,]*,[^,]*' measure/recorded.csv | cut -d, -f2,4 | tr ' ' -; }
holds cmp -s <(versions | sort) <(grep ^lesson- tests/estimate/times.csv | cut -d, -f1,2 | sort)

cat >"$work/kernels.cu" <<'END'
#include <cstdio>
__global__ void talks(float *p) { if (threadIdx.x == 0) printf("%f\n", *p); }
__global__ void strides(float *p, int n) {
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) p[i] = 1;
}
int main() {
    float *p;
    int count, n = 1 << 24;
    cudaMalloc(&p, n * sizeof *p);
    cudaMemset(p, 0, sizeof *p);
    cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
    talks<<<1, 32>>>(p);
    strides<<<8 * count, 256>>>(p, n);
    cudaFree(p);
}
END
inspect "$work/kernels.cu" --sample
json '.costs[0] | .estimate_us == null and (.reason | contains("talks() calls printf"))'
# With a grid for the CPU's 8 multiprocessors, half of the H100's would stand idle.
json '.costs[1] | .bound_by == "memory" and .estimate_us > 20 and .estimate_us < 40'
json '.estimate.median_error_percent == 10'
usual=$(jq '.costs[1].estimate_us' "$work/out")

# As `make measure` leaves it: with no error.
mkdir -p "$BANK3_STATE/measure"
profile=$BANK3_STATE/measure/gpu.profile
sed -e 's/^gpu .*/gpu Slow One/' -e 's/^megahertz .*/megahertz 200/' -e /^median_error/d \
    grader/estimate/h100.profile >"$profile"
inspect "$work/kernels.cu" --sample
json ".estimate.gpu == \"Slow One\" and .estimate.median_error_percent == null"
json ".costs[1].estimate_us > 8 * $usual"

sed -i '1s/1/2/' "$profile"
inspect "$work/kernels.cu" --sample
prints 'it is version 2, from a later release'
json 'all(.costs[]; .estimate_us == null)'
BANK3_PROFILE=grader/estimate/h100.profile inspect "$work/kernels.cu" --sample
json ".costs[1].estimate_us == $usual"

# Lookups all over a texture of 16 MB.
BANK3_PROFILE=grader/estimate/h100.profile try "$BANK3" check 37 --file solutions/rivals/37/texture.cu \
    --backend cpu --arch sm_90 --timeout 60 --format json
prints "reads a texture that is larger than the L1 cache"

# ptxas unrolls both loops, and drops five in six of the inner one's turns. The H100 took 0.30 ms.
BANK3_PROFILE=grader/estimate/h100.profile try "$BANK3" check 36 --backend cpu --arch sm_90 --timeout 60 \
    --file tests/answers/36/right-base-by-base.cu --format json
json '.estimate.answer_us > 150 and .estimate.answer_us < 600'
