#!/usr/bin/env bash
# A build that leaves out the unused part of nvcc's prelude means what plain nvcc's means.
source tests/cli/lib.sh

# The host compiler's stand-in notes how much it is given to compile.
mkdir "$work/bin"
cat >"$work/bin/g++" <<END
#!/bin/sh
for word; do case \$word in *.cudafe1.cpp) wc -c <"\$word" >>"$work/sizes" ;; esac; done
exec "$(command -v g++)" "\$@"
END
chmod +x "$work/bin/g++"
export NVCC_CCBIN=$work/bin/g++

# Each of these would change its meaning, with no error, if an overload or a specialisation went.
cat >"$answer" <<'END'
#include <cstdio>
#include <utility>
__global__ void k(double *out, float x, int i, unsigned long long *sum) {
    out[0] = sizeof(sqrt(x)) + 10 * sizeof(tanh(x)) + 100 * sizeof(pow(x, x));
    out[1] = abs(-x) + min(x, 0.5f) + (double)max(-1ll, (long long)i << 40) + min(-1, (unsigned)i);
    out[2] = __shfl_sync(1, x, 0) + __ldg(out + 1) + __popcll(~0ull);
    out[3] = atomicAdd(sum, 1ull << 40) + make_float2(x, x).y;
}
int main() {
    double *out;
    cudaMallocManaged(&out, 64);
    cudaMemset(out, 0, 64);
    k<<<1, 1>>>(out, 2.25f, 3, (unsigned long long *)out + 4);
    cudaDeviceSynchronize();
    auto [first, second] = std::make_pair(abs(-1.5), cudaCreateChannelDesc<short2>().y);
    printf("%.0f %.2f %.2f %.2f %g %d %d\n", out[0], out[1], out[2], out[3], first, second,
           std::make_pair(1, 2) < std::make_pair(1, 3));
}
END
BANK3_CACHE=$work/a try "$BANK3" run "$answer" --backend cpu
exits 0
prints "444 3298534883333.75 3298534883400.00 2.25 1.5 16 1"
mv "$work/out" "$work/pruned"
BANK3_CACHE=$work/b BANK3_PLAIN_NVCC=1 try "$BANK3" run "$answer" --backend cpu
holds cmp -s "$work/pruned" "$work/out"
# One compilation each, so the quick way did not fall back on the plain one.
mapfile -t sizes <"$work/sizes"
holds [ ${#sizes[@]} = 2 ]
holds [ $((2 * sizes[0])) -lt "${sizes[1]}" ]

# A name that the prelude has taken is still taken.
unset NVCC_CCBIN
edit '1i float y1;'
check --backend cpu
exits 1
finds compile-error 'float y1'
