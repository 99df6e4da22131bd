#!/usr/bin/env bash
# The times that a speed lesson's check shows, and the costs that `inspect` gives.
source tests/cli/lib.sh

on_cpu() { try "$BANK3" check --backend cpu --timeout 60 "$@"; }
is_true() { jq -e "$1" "$work/out" >/dev/null; }
json() { holds is_true "$1"; }
has_bar() { holds grep -qE "^  $1 +[0-9]+\.[0-9]{3} ms  #+\$" "$work/out"; }

# ---- A GPU measures the three, and the estimate gives only the reason

if "$BANK3" check 4 --solution --backend gpu >/dev/null 2>&1; then
    try "$BANK3" check 28 --file solutions/rivals/28/thrashing.cu --backend gpu
    exits 0
    prints "Time in kernels (n = 4096, median of 7"
    for version in starter yours solution; do has_bar $version; done
    omits "Estimated time"
    if grep -q 'sm_90$' "$work/out"; then says "thrashes"; fi
    try "$BANK3" check 28 --file solutions/rivals/28/thrashing.cu --backend gpu --format json
    holds grep -qE '"starter_ms": [0-9.]+, "answer_ms": [0-9.]+, "solution_ms": [0-9.]+' "$work/out"
    prints '"starter_us": null'
fi

# ---- Three bars, and the reason

need_programs jq
on_cpu 28 --file solutions/rivals/28/thrashing.cu
exits 0
prints "Estimated time in kernels (n = 4096; it has no say in the verdict):"
for version in starter yours solution; do has_bar $version; done
prints "Yours is slower than the starter"
says "thrashes"
prints "| Column column = columns[dx];"
says "This is estimated for the NVIDIA H100"
says "with a median error of"
holds fails grep -q '^.\{81\}' <(sed -n '/^Estimated/,/^$/p' "$work/out")

on_cpu 21 --solution --format json
exits 0
json '.timing == null and (.estimate | .n == 524288 and .no_estimate == null and
      .answer_us == .solution_us and .starter_us > 10 * .answer_us)'
# Scaled up from the sample: 14 rows of residues and 12 lookups, which are spread over the table.
json '.estimate.costs[0] | .name == "estimate" and .launches == 1 and
      .global_store_sectors == 524288 / 8 and .global_load_sectors > 524288 * (14 / 8 + 12 * 0.9)'
first=$(jq .estimate "$work/out")
on_cpu 21 --solution --format json --fresh
holds [ "$(jq .estimate "$work/out")" = "$first" ]

on_cpu 22 --file solutions/rivals/22/global.cu
prints "starter  has no time: it does not compile"

# ---- Nothing to compare

on_cpu 28 --file lessons/28-convolution/starter.cu --format json
exits 1
json '.estimate == null'
on_cpu 4 --solution --format json
json '.verdict == "pass" and has("estimate") and .estimate == null'

mkdir -p "$work/private/lessons"
cp -R lessons/21-* "$work/private/lessons"
on_cpu 21 --course "$work/private" --file solutions/21-random-lookup.cu
exits 0
has_bar starter
has_bar yours
holds fails grep -q '^  solution' "$work/out"

# ---- A sample that goes wrong costs the number, and never the verdict

solution=solutions/21-random-lookup.cu
no_estimate() {
    exits 0
    says "No estimate of its time: $1"
    omits " ms  #"
}
when_large() { edit -e '1i #include <cstdlib>\n#include <unistd.h>' -e "/cudaFree(d_scores)/i if (n > 100000) $1"; }

when_large 'for (int i = 0; i < n; i++) if (affinity[i] == 0) exit(1);'
on_cpu 21 --file "$answer"
no_estimate "the large call (n = 524288) ended the program. Only some of its blocks are run"

when_large 'for (;;) pause();'
on_cpu 21 --file "$answer" --timeout 4
no_estimate "the large call (n = 524288) took too long on the CPU"

when_large '*(volatile int *)8 = 0;'
on_cpu 21 --file "$answer"
no_estimate "the large call (n = 524288) crashed"

edit 's/<<<blocks, 256>>>/<<<blocks, n > 100000 ? 2048 : 256>>>/'
on_cpu 21 --file "$answer"
no_estimate "the large call (n = 524288) gave cudaErrorInvalid"

# Skipped blocks would leave residues of 0, and every warp would seem to look up one score.
edit -e '/^extern "C"/i __global__ void copy(const int *from, int *to, int n) {\nint i = blockIdx.x * 256 + threadIdx.x; if (i < n) to[i] = from[i]; }' \
    -e '/estimate<<</i int *d_copy; cudaMalloc(&d_copy, LENGTH * n * 4); copy<<<LENGTH * blocks, 256>>>(d_residues, d_copy, LENGTH * n);' \
    -e 's/(d_scores, d_residues, d_affinity, n);/(d_scores, d_copy, d_affinity, n); cudaFree(d_copy);/'
on_cpu 21 --file "$answer"
no_estimate "what estimate() does depends on an earlier launch's results"
leaves_nothing

echo nonsense >"$work/profile"
BANK3_PROFILE=$work/profile on_cpu 21 --solution
no_estimate "cannot use the GPU profile"
on_cpu 21 --solution --arch sm_75
no_estimate "the code is for sm_75"

# ---- inspect

program=tests/programs/costs.cu
inspect() { try "$BANK3" inspect $program --arch sm_90 --timeout 60 --fail-on error "$@"; }
# The counts for this many blocks of 8 warps.
counts_are() {
    json "[.costs[] | [.name, .launches, .constant_turns, .global_load_sectors, .global_store_sectors,
           .shared_load_turns]] == [[\"look_up\", 2, 2 * $1 * 8 * 16 * 32, 0, 2 * $1 * 32, 0],
                                    [\"scale\", 1, 0, $1 * 32, $1 * 32, 0]]"
}

inspect --args 512 --format json
exits 0
counts_are 512
json '.estimate.sampled == false and (.costs[0] | .estimate_us > 2 * .tables[0].shared_us and
      (.bound_by | startswith("constant")))'

inspect --args 512
exits 0
says "Time in kernels, estimated for the NVIDIA H100"
holds grep -qE '^look_up\(\): [0-9.]+ us in 2 launches$' "$work/out"
says "Advice: \`scattered\` is in constant memory. In place of"
holds [ "$(grep -c Advice: "$work/out")" = 1 ]

# A gigabyte in each buffer. The second kernel's addresses owe nothing to the first's results.
try make -s inspect FILE=$program ARCH=sm_90 ARGS=1048576 SAMPLE=1 FORMAT=json
exits 0
counts_are 1048576
json '.estimate.sampled and all(.costs[]; .estimate_us > 100)'
# Advice is no finding, and the code alone gives only a note, so the usual gate let that pass.
json '[.findings[].severity] == ["note"] and (.costs[0].tables[0].advice | contains("in global memory"))'

# A run that takes too long is made again as a sample. Many cores would finish it in time.
try taskset -c "$(awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" \
    "$BANK3" inspect $program --arch sm_90 --args 1048576 --timeout 1 --format json
json '.verdict != "pass" and .estimate.sampled'
counts_are 1048576

inspect --args 512 --kernel scale --format json
json '[.costs[].name] == ["scale"]'
inspect --static --format json
json '.costs == [] and .estimate == null'
