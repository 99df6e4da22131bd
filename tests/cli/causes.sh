#!/usr/bin/env bash
# An overrun, a race, a failed launch or a broken limit is put at the line to change, or names it.
# shellcheck disable=SC2016 # the backquotes are the report's own
source tests/cli/lib.sh

never_says() { holds fails grep -qF -- "$1" <(tr -s '\n ' '  ' <"$work/out"); }
line() { grep -nF -m 1 -- "$1" "$answer" | cut -d : -f 1; }
first_error() { holds grep -q ":$(line "$2"): error: .*\[$1\]\$" <(grep -m 1 ': error: ' "$work/out"); }

# Confined, so that no edit is tried. tracing.sh has those.
check_answer() {
    try "$BANK3" check "$((10#$1))" --file "$answer" --backend cpu --arch sm_90 --confined
    exits 1
}

# The lesson's solution, put through sed.
slip() {
    sed "${@:2}" solutions/"$1"-*.cu >"$answer"
    check_answer "$1"
}

wrong() {
    cp "tests/answers/$1/wrong-$2.cu" "$answer"
    check_answer "$1"
}

# ---- Wrong results
slip 01 's/v + curve/v - curve/'
says 'It was last written by thread 0 of block 0'
never_says 'in place of'
slip 27 's/column] += sums/column] = sums/'
first_error wrong-result 'column] = sums'
says 'overwrites what it stored in `d_map` in an earlier launch'

# ---- Tests that go one too far
wrong 08 one-bracket-too-many
first_error out-of-bounds 'k <= count'
says 'reads `brackets[16]`, but `brackets` has 16 elements'
says "declared on line $(line __constant__)"
slip 08 's/i >= n/i > n/'
first_error out-of-bounds 'i > n'
says 'the test needs `>=`'
slip 27 's/k < count/k <= count/'
says '`atoms[4096]`, but `atoms` has 4096 elements'
slip 28 's/dx < SIDE/dx <= SIDE/'
first_error out-of-bounds 'dx <= SIDE'
says '`weights[14][15]`, but `weights` has 15 by 15 elements'
# This loop's `<=` is right, and it is the index that lacks a test.
slip 08 's/float income = incomes\[i\], tax = 0.0f;/float income = 0, tax = 0;\nfor (int d = 0; d <= 2; d++)\nincome += incomes[i + d];/'
first_error out-of-bounds 'incomes[i + d]'
never_says 'one too far'

# ---- Guards and loops
wrong 27 columns-past-the-end
first_error out-of-bounds '+= sums[p]'
says "The guard on line $(line 'column >= width') tests \`column\`, but not \`column + p\`"
omits global-race
slip 27 's/column >= width || //'
says "The guard on line $(line 'top >= height') does not test \`column\`"
slip 08 '/i >= n/d'
says "The launch on line $(line '<<<') has 1024 threads"
says "from the cudaMalloc on line $(line '&d_incomes')"
slip 19 's/year = YEARS - 1/year = YEARS/'
says "the loop on line $(line 'year = YEARS')"
slip 17 's/2 \* i + 1/2 * i + 2/'
first_error out-of-bounds '2 * i + 2'
never_says guard

slip 04 's/i >= n/i < n/'
says "the guard on line $(line 'i < n')"
slip 04 's/threadIdx.x;/threadIdx.x - 1;/'
says "\`i\` is set on line $(line threadIdx)"
slip 04 's/n - 1)]/n)]/'
first_error out-of-bounds 'float sample'
never_says guard
# The kernel is given the middle of a buffer.
slip 25 's/i >= n/i > n/'
first_error out-of-bounds 'i > n'
says '`points[1000]`'

# ---- Sizes and arguments
slip 24 's/d_dry + side \* n,/d_dry + side * n * sizeof(float),/'
first_error out-of-bounds '<<<'
slip 20 's/threads(YEARS/threads(SOURCES/'
says "line $(line 'dim3 threads') makes the block 64 by 8 threads"
slip 10 's/correlate<true>/correlate<false>/'
says "The launch on line $(line '(nullptr,') passes a null pointer"
slip 25 's/sweeps \* sizeof(Pose)/sizeof(Pose)/'
says "the allocation on line $(line cudaMallocHost)"
slip 08 's/&d_taxes, n \* sizeof(float)/\&d_taxes, n/'
first_error copy-out-of-range '&d_taxes'
says 'counted in bytes'
slip 17 's/bytes = n \* sizeof(float)/bytes = n/'
first_error out-of-bounds '&d_spots'
says "\`bytes\` is set on line $(line 'bytes = n')"
slip 08 's/count, n);/n, count);/'
first_error out-of-bounds '<<<'
slip 08 's/count, n);/count, n * sizeof(float));/'
says "the launch on line $(line '<<<') passes 4000 as \`n\`"
slip 23 -e 's/__shared__ float staged\[HISTORY\]/extern __shared__ float staged[]/' -e 's/256>>>/256, HISTORY>>>/'
first_error out-of-bounds '<<<'
slip 27 's/threads(32, 8)/threads(32, 64)/'
says "\`threads\` is set on line $(line 'dim3 threads')"

# ---- A program of the user's own, with a buffer of structs
cat >"$answer" <<'END'
struct Cell {
    char tag;
    double mass[2];
};
__global__ void clear(Cell *cells, int n) {
    for (int i = threadIdx.x; i <= n; i += blockDim.x)
        cells[i].mass[1] = 0;
}
int main() {
    Cell *cells;
    cudaMalloc(&cells, 100 * sizeof(Cell));
    clear<<<1, 32>>>(cells, 100);
    cudaFree(cells);
}
END
try "$BANK3" run "$answer" --backend cpu
cat "$work/err" >>"$work/out"
first_error out-of-bounds 'i <= n'
says 'thread 4 of block 0 writes `cells[100]`, but `cells` has 100 elements'

# ---- Barriers
slip 28 '/__syncthreads/d'
says 'reads `tile[32][0]`'
says "between the write on line $(line 'tile[y][x] =') and the read on line $(line 'weight * tile')"
wrong 23 race-beside-early-return
says 'comes after both'
wrong 23 leaves-before-copying
says "the threads that line $(line 'return;') turns away"

# ---- Advice that fits the task
wrong 17 address-of-the-lamp
says 'pass that by value'
omits cudaMalloc
wrong 21 ldg-on-constant
says '`scores` has to leave constant memory'
wrong 21 restrict-on-constant
says 'move it out'
wrong 19 transposed-table
says 'The task keeps this table where it is'
never_says 'another memory'

# ---- Counts
wrong 19 old-launch
says '16 threads repeat each scenario'
says '7,709 values for each scenario from constant memory; the limit is 720'
wrong 28 old-grid
says 'the grid is 4 times too tall'
wrong 28 one-pixel
never_says 'too tall'
wrong 27 points-outermost
says 'Put this loop inside'
wrong 28 pixels-apart
never_says 'is not unrolled'
wrong 28 rows-not-unrolled
first_error too-many-reads 'for (int dy'
says 'Put `#pragma unroll` before it'
sed -i 's/^ *for (int dy/#pragma unroll\n&/' "$answer"
try "$BANK3" check 28 --file "$answer" --backend cpu --arch sm_90
exits 0

# ---- Nothing is said that the run does not show
slip 34 's/^        totals\[lake\] = 0.0f;//'
first_error wrong-result 'totals[lake] +='
never_says 'nothing was written'
slip 37 -e '/cudaMalloc(&d_[xyz],/{N;N;N;s/\n */ /g}' -e 's/heights\[i\] = fmaxf/if (i % 7) &/'
says 'Kernels wrote'
never_says 'of `d_x`'
slip 38 's/double rock\[LAYERS\] = {}, air/__shared__ double rock[LAYERS]; for (double \&r : rock) r = 0; double air/'
says 'All 32 lanes of a warp write the same element'
never_says 'Put a __syncthreads() between'
slip 38 's/sum = 0.0;/sum = warmth[site];/'
never_says 'never written'
slip 35 's/staged\[crystal\]\[0\]/curves[crystal * TERMS]/'
first_error too-few-reads '__global__'
wrong 38 too-many-registers
says 'so a block can have'

# A student cannot add -rdc, and of three tables, the check cannot tell which one is not used.
try "$BANK3" check 39 --file lessons/39-bug-hunt/starter --backend cpu
says 'give that file a function that uploads it'
never_says rdc
cp -R solutions/39-bug-hunt "$work/by-value"
sed -i 's/static __constant__ float limits/static float kept/; s/limits\[0\]), limits\[1\]/low), high/
    s/ clip(float \*motion, int n/&, float low, float high/; s/(motion, n)/(motion, n, kept[0], kept[1])/
    s/cudaMemcpyToSymbol(limits.*/kept[0] = both[0], kept[1] = both[1];/' "$work/by-value/clip.cu"
try "$BANK3" check 39 --file "$work/by-value" --backend cpu
says 'clip() reads no constant memory'
never_says 'calibrate.cu'
