// The two caches of constant memory. LDC goes through one that serves an address in each turn. ULDC
// with an index goes through a far smaller one for each scheduler, where warps that have drifted
// apart throw out each other's lines. A read at a fixed place costs no more than its instruction.
#include "estimate/model.h"

// These were fitted. docs/estimate.md says to what.
static const double RANDOM_MISS_POWER = 1.4; // warps that want one line share the miss
static const double MISSES_IN_ORDER = 0.5;   // of the lines that each warp passes through
static const double CALM_SHARE = 0.03; // of a thrashing line's cost, for a table beyond both caches

static bool is_indexed_read(const SassOp *op) {
    return (op->space == SPACE_CONSTANT || op->space == SPACE_PARAMETER) &&
           (op->access->indexed || (op->counted && op->counted->space == SPACE_GLOBAL));
}

// How often a warp moves on to a line that it was not reading before.
static double line_visits(const Launch *launch, const SassOp *op) {
    if (op->follows_data) return op->starts_line ? op->requests * op->shape.constant_lines : 0;
    if (op->changes_line) return op->requests * op->shape.constant_lines;
    if (op->shape.addresses > 1) return op->requests * op->shape.constant_lines;
    return op->requests * fmin(1, op->width / launch->constant_bytes_in_line);
}

static void charge_turns(const Launch *launch, SassOp *op) {
    const Profile *gpu = launch->gpu;
    double turns = op->shape.addresses * gpu->constant_cycles;
    double outside = op->space == SPACE_CONSTANT
                         ? fmax(0, 1 - gpu->constant_cache_bytes / launch->constant_size)
                         : 0;
    bool is_random = op->follows_data || op->shape.is_irregular;
    double misses = line_visits(launch, op) *
                    (is_random ? pow(outside, RANDOM_MISS_POWER) : outside * MISSES_IN_ORDER);
    op->cycles[BOUND_CONSTANT_TURNS] = op->requests * turns;
    op->cycles[BOUND_CONSTANT_MISSES] = misses * gpu->constant_miss_cycles;
    op->latency = gpu->constant_latency + turns +
                  misses / op->requests * (gpu->constant_miss_latency - gpu->constant_latency);
}

static double ramp(double value, double low, double high) {
    return fmin(1, fmax(0, (value - low) / (high - low)));
}

// From 0 to 1. A line is lost when a scheduler has more warps than its cache has lines, and that
// matters when a warp has to come back to the line several times. Barriers keep warps together.
static double thrashing(const Launch *launch, double reads, double visits, double barriers) {
    double lines = launch->gpu->uniform_cache_bytes / CACHE_LINE_SIZE;
    double between_barriers = visits / (barriers + launch->blocks * launch->warps_in_block);
    double wanted =
        fmin(launch->resident_warps / SCHEDULERS, launch->resident_blocks * between_barriers / 2);
    return ramp(wanted / lines, 1.1, 1.75) * ramp(reads / visits, 2, 6);
}

void charge_constant_reads(Launch *launch) {
    const Profile *gpu = launch->gpu;
    double reads = 0, visits = 0, barriers = 0;
    EACH (op, launch->operations) {
        if (same(op->opcode, "BAR")) barriers += op->warps;
        if (op->requests <= 0 || !is_indexed_read(op)) continue;
        if (!op->is_uniform) charge_turns(launch, op);
        if (op->is_uniform && op->space == SPACE_CONSTANT)
            reads += op->requests, visits += line_visits(launch, op);
    }
    if (visits <= 0 || launch->constant_size <= gpu->uniform_cache_bytes) return;
    double share = thrashing(launch, reads, visits, barriers);
    double calm = launch->constant_size > gpu->constant_cache_bytes ? CALM_SHARE : 0;
    EACH (op, launch->operations) {
        if (op->requests <= 0 || !op->is_uniform || op->space != SPACE_CONSTANT) continue;
        double own = line_visits(launch, op);
        op->cycles[share > 2 * CALM_SHARE ? BOUND_THRASHING : BOUND_CONSTANT_MISSES] =
            own * gpu->thrash_cycles * fmax(share, calm);
        op->latency += own / op->requests * (gpu->constant_miss_latency - gpu->constant_latency);
    }
}
