#!/usr/bin/env bash
# `run` and `inspect` on several files, a source folder and a compile database.
source tests/cli/lib.sh

nvcc=$("$BANK3" tool nvcc) || exit 2
# Each file is read in memory of its own, so a pointer that outlives it should show.
export MALLOC_PERTURB_=165
inspect() { try "$BANK3" inspect --timeout 30 "$@"; }
run() { try "$BANK3" run --backend "${ONLY_BACKEND:-cpu}" "$@"; }
prints_only() { exits 0 && holds [ "$(cat "$work/out")" = "$1" ]; }
put() { mkdir -p "$(dirname "$1")" && cat >"$1"; }

# Each file is compiled as its own language.
p=$work/mixed
put "$p/make.c" <<<$'#include <stdlib.h>\nint *make(void) { int *new = malloc(4); *new = 7; return new; }'
put "$p/use.cu" <<<$'#include <cstdio>\nextern "C" int *make(void);\nint main() { printf("%d\\n", *make()); }'
run "$p/use.cu" "$p/make.c"
prints_only 7

# A folder brings what its .cu files need, and nothing else.
put "$p/broken.cpp" <<<'not C++'
put "$p/src/other.cpp" <<<'int main() { return 9; }'
run "$p"
prints_only 7
sed -i s/7/seven/ "$p/make.c"
rm "$p/broken.cpp"
run "$p"
exits 1
complains "make.c:2: error: 'seven' undeclared"

p=$work/folder
put "$p/include/gain.h" <<<'enum { GAIN = 6 };'
put "$p/main.cpp" <<<$'#include <cstdio>\nint launch(); int main() { return launch(); }'
put "$p/src/deep/kernel.cu" <<'END'
#include "gain.h"
#include <cstdio>
__constant__ int gains[2] = {GAIN, 7};
__global__ void show() { printf("%d\n", gains[0] * gains[1]); }
int launch() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
run "$p"
prints_only 42
inspect "$p"
exits 0
prints "Ran on the CPU: 1 launch"
put "$p/src/part.cu" <<<'__global__ void part() { printf("%d", GAIN); }'
echo '#include "../part.cu"' >>"$p/src/deep/kernel.cu"
run "$p"
prints_only 42
put "$p/src/bad.cu" <<<'__global__ void bad() { nothing(); }'
inspect "$p"
exits 1
prints "bad.cu:1: error: "
prints "kernel show()"
prints "Not run: $p/src/bad.cu does not compile."

put "$work/rsp/flags.rsp" <<<$'-DGAIN=2\n-Irsp'
put "$work/rsp/found.h" </dev/null
put "$work/options.cu" <<<$'#include <found.h>\n__global__ void k(float *x) { *x *= GAIN; }'
try env -C "$work" "$BANK3" inspect options.cu --course "$PWD" --nvcc-flags "--options-file rsp/flags.rsp"
exits 0

# Nothing in a database is started or given to a shell, and its text arrives as it is.
p="$work/a \$(touch $work/started) \`b\`, 'é"
mkdir -p "$p/inc"
put "$work/nvcc" <<<"#!/bin/sh
touch $work/started"
chmod +x "$work/nvcc"
put "$p/inc/first.h" <<<'#define FIRST 1'
put "$p/inc/second.h" <<<'#define SECOND 2'
put "$p/main.cu" <<'END'
#include <cstdio>
#include <second.h>
__global__ void show() { printf("%d %d %d %s\n", FIRST, SECOND, TWICE(2), TEXT); }
int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
put "$p/compile_commands.json" <<END
[{"directory": "$p", "file": "main.cu", "output": null, "arguments": ["$work/nvcc", "-c", "main.cu",
  "-ccbin", "$work/nvcc", "-Xcompiler", "-wrapper,$work/nvcc,-fplugin=$work/nvcc,-O2;$work/nvcc",
  "-maxrregcount=\$($work/nvcc)", "-Iinc", "-include", "inc/first.h", "-DTWICE(x)=(2*x)",
  "-DTEXT=\"\$($work/nvcc), \u00e9\ud83d\ude00\"", "-o", "$work/started", ";", "$work/nvcc"]}]
END
run "$p"
prints_only "1 2 4 \$($work/nvcc), é😀"
complains "are left out, and NVCCFLAGS can add them: -wrapper"
holds [ ! -e "$work/started" ]

refuses() {
    printf %s "$2" >"$work/compile_commands.json"
    inspect "$work/compile_commands.json"
    exits 2
    complains "$1"
}
entry() { echo "[{\"directory\": \"${3:-$work}\", \"file\": \"$1\", \"command\": \"$2\"}]"; }
refuses "stops being JSON on line 1" ''
refuses "stops being JSON on line 2" $'[\n{"directory": "/'
refuses "stops being JSON" "$(printf '[%.0s' {1..100000})"
refuses "stops being JSON" '["\u0000"]'
refuses "not a compile database" '{"name": "package"}'
refuses 'entry 1 has no "file" string' '[7]'
refuses 'entry 1 has no "command" string' '[{"directory": "/", "file": "a.cu"}]'
refuses "not a string" '[{"directory": "/", "file": "a.cu", "arguments": [1]}]'
refuses "never closed" "$(entry options.cu "nvcc 'options.cu")"
refuses "another machine" "$(entry a.cu 'nvcc.exe a.cu' 'C:/build')"
refuses "none of the CUDA files" "$(entry gone.cu 'nvcc gone.cu')"
refuses "lists no CUDA file" "$(entry mixed/make.c 'cc -c mixed/make.c')"
refuses "cannot read the options file" "$(entry options.cu 'nvcc -optf gone.rsp')"
echo @loop.rsp >"$work/loop.rsp"
refuses "includes itself" "$(entry options.cu 'nvcc @loop.rsp')"

# A library that is known by its functions' names is linked.
put "$work/driver.cu" <<<$'#include <cuda.h>\nint main() { return cuStreamQuery(0); }'
entry driver.cu 'nvcc -c driver.cu' >"$work/compile_commands.json"
run "$work" --backend cpu
exits 3
complains "cuStreamQuery is a part of the driver API"

# A program may use CUDA and have no .cu file.
put "$work/count.cpp" <<<$'#include <cstdio>\n#include <cuda_runtime.h>\nint main() { void *p; printf("%d\\n", cudaMalloc(&p, 4)); return cudaFree(p); }'
for command in "nvcc" "c++ -isystem $(dirname "$(find -L "$(real_nvcc_folder)/.." -path '*/crt/host_config.h' | head -1)")/.."; do
    entry count.cpp "$command -c count.cpp" >"$work/compile_commands.json"
    run "$work"
    prints_only 0
done
inspect "$work" --static
exits 3
says "With no CUDA file, only a run can show a kernel."

# A file may be larger than a lesson's answer. Its build, its object and their link are all cached.
put "$work/large.cu" <<'END'
#include <cstdio>
__device__ char table[17 << 20] = {7};
__global__ void show() { printf("%d\n", table[threadIdx.x]); }
int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
entry large.cu 'nvcc -c large.cu' >"$work/compile_commands.json"
for path in "$work/large.cu" "$work"; do
    run "$path"
    prints_only 7
done
holds [ "$(find "$BANK3_STATE/cache/programs" -size +17M | wc -l)" = 3 ]

# The shortcuts that a database's flags allow change nothing in the report.
cp tests/programs/local-copies.cu "$work"
entry local-copies.cu 'nvcc -O3 -std=c++20 -DNDEBUG -I. -c local-copies.cu' >"$work/compile_commands.json"
inspect "$work" --format json
exits 1
cp "$work/out" "$work/quick"
BANK3_PLAIN_NVCC=1 inspect "$work" --format json
holds cmp "$work/out" "$work/quick"

need_programs cmake

# Two programs and a library, with flags of their own, and device code that has to be linked.
p="$work/with cmake"
put "$p/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.18)
project(two C CXX CUDA)
add_library(tables STATIC tables.cu seven.c)
target_include_directories(tables PUBLIC include)
add_library(plain STATIC plain.cu)
add_executable(linked linked.cu greeting.cpp)
target_link_libraries(linked tables plain)
set_target_properties(tables linked PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
add_executable(racy racy.cpp)
set_source_files_properties(racy.cpp PROPERTIES LANGUAGE CUDA)
target_include_directories(racy PRIVATE include)
target_compile_definitions(racy PRIVATE "NAME=\"a b\"" OTHER=32)
END
put "$p/include/add.cuh" <<<'__device__ inline void add_to(float &a, float b) { a += b; }'
put "$p/seven.c" <<<$'#include <omp.h>\nint seven(void) { int class = 7; return class + omp_get_thread_num(); }'
put "$p/tables.cu" <<<'__constant__ int scale = 6; __device__ int scaled(int x) { return scale * x; }'
put "$p/plain.cu" <<<'__global__ void idle() {} void warm_up() { idle<<<1, 1>>>(); }'
put "$p/greeting.cpp" <<<$'#include <cstdio>\nstatic int greeted = puts("hello");'
put "$p/linked.cu" <<'END'
#include <cstdio>
extern "C" int seven();
__device__ int scaled(int x);
__global__ void show(int x) { printf("%d\n", scaled(x)); }
void warm_up();
int main() { warm_up(); show<<<1, 1>>>(seven()); return cudaDeviceSynchronize(); }
END
put "$p/racy.cpp" <<'END'
#include "add.cuh"
#include <cstdio>
__global__ void fold(float *out) {
    __shared__ float s[64];
    s[threadIdx.x] = threadIdx.x;
    __syncthreads();
    add_to(s[threadIdx.x], s[threadIdx.x ^ OTHER]);
    __syncthreads();
    out[threadIdx.x] = s[threadIdx.x];
}
int main() { float *d; cudaMalloc(&d, 256); fold<<<1, 64>>>(d); puts(NAME); return cudaDeviceSynchronize(); }
END
try cmake -S "$p" -B "$p/build" -DCMAKE_CUDA_COMPILER="$nvcc" '-DCMAKE_CUDA_ARCHITECTURES=75;80'
exits 0
inspect "$p/build"
exits 2
complains "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
try cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$p/build"
inspect "$p/build" --arch sm_80
exits 3
prints "kernel show(int)"
prints "kernel fold(float*)"
prints "==== $p/tables.cu"
prints "it has 2 programs"
CUDA_VISIBLE_DEVICES='' inspect "$p/build" --static
exits 0
prints "compile_commands.json: sm_80"
run "$p/build"
exits 2
complains "PROGRAM=linked or racy"
try make -s run FILE="$p/build" PROGRAM=linked ARCH=sm_80 BACKEND="${ONLY_BACKEND:-cpu}"
prints_only $'hello\n42'
inspect "$p/build" --program racy.cpp --arch sm_80
exits 1
prints "[shared-race]"
prints "$p/include/add.cuh"
omits "kernel show"
inspect "$p/build" --program linked --arch sm_80
exits 0
prints "==== $p/plain.cu"
prints "==== $p/linked.cu"
run "$p/build" --program racy --arch sm_80
prints_only "a b"
run "$p/build" --program none
exits 2
complains "no target or file called 'none'"

need_programs bear

# Only what has changed is built again. A compiler that keeps a log shows it.
p=$work/with-bear
put "$p/src/value.h" <<<'#define VALUE 1'
put "$p/src/one.cu" <<<$'#include <value.h>\n__global__ void one() {}\nint value() { one<<<1, 1>>>(); return VALUE; }'
put "$p/src/two.cu" <<<'__global__ void two() {}'
put "$p/src/main.cpp" <<<$'#include <cstdio>\n#include <value.h>\nint value(); int main() { printf("%d %d\\n", value(), VALUE); }'
try env -C "$p" bear -- "$nvcc" -Ifirst -Isrc src/one.cu src/two.cu src/main.cpp -o program
put "$work/bin/g++" <<END
#!/bin/sh
echo "\$*" >>"$work/log"
exec $(command -v g++) "\$@"
END
chmod +x "$work/bin/g++"
export NVCC_CCBIN=$work/bin/g++
rebuilds() {
    : >"$work/log"
    run "$p"
    prints_only "$1"
    holds [ "$(grep -owE 'one.cu|two.cu|main.cpp' "$work/log" | sort -u | xargs)" = "$2" ]
}
rebuilds "1 1" "main.cpp one.cu two.cu"
rebuilds "1 1" ""
sed -i s/two/three/ "$p/src/two.cu"
rebuilds "1 1" "two.cu"
sed -i s/1/2/ "$p/src/value.h"
rebuilds "2 2" "main.cpp one.cu"
put "$p/first/value.h" <<<'#define VALUE 3'
run "$p"
prints_only "3 3"

# The rest go on without a file that is broken or gone, and what was not run is no pass.
echo 'void gone(); void call() { gone(); }' >>"$p/src/two.cu"
inspect "$p" --arch sm_90
exits 3
prints "it does not link (undefined reference to"
run "$p"
exits 2
complains "add them with NVCCFLAGS"
put "$work/gone.cpp" <<<'void gone() {}'
run "$p" --nvcc-flags "$work/gone.cpp"
prints_only "3 3"
echo 'oops' >>"$p/src/two.cu"
inspect "$p" --arch sm_90
exits 1
prints "[compile-error]"
prints "kernel one()"
rm "$p/src/two.cu"
inspect "$p" --arch sm_90
exits 3
prints "there is no file $p/src/two.cu"
prints "kernel one()"
leaves_nothing
