// Adds up each kernel's launches, says what the model cannot cover, and puts the result into words.
#include "estimate/model.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *reason;
} BOUNDS[BOUND_COUNT] = {
    [BOUND_ISSUE] = {"instructions", "It is bound by the number of instructions that it runs."},
    [BOUND_FLOAT] = {"instructions", "It is bound by its multiplications and additions."},
    [BOUND_INTEGER] = {"instructions", "It is bound by its integer arithmetic and comparisons."},
    [BOUND_DOUBLE] = {"instructions", "It is bound by its arithmetic in double precision."},
    [BOUND_SPECIAL] =
        {"instructions",
         "It is bound by special functions, such as roots, exponentials and conversions."},
    [BOUND_L1] = {"shared-and-l1", "It is bound by the turns that its loads and stores take in "
                                   "shared memory and the L1 cache."},
    [BOUND_TEXTURE] = {"texture", "It is bound by its texture fetches."},
    [BOUND_CONSTANT_TURNS] =
        {"constant-turns",
         "It is bound by constant memory, which serves a warp one address at a time."},
    [BOUND_CONSTANT_MISSES] =
        {"constant-cache",
         "It is bound by misses in the constant cache, which its table does not fit."},
    [BOUND_THRASHING] = {"constant-cache",
                         "It thrashes the constant cache: its warps drift apart, and throw out "
                         "each other's lines before they have finished with them."},
    [BOUND_BLOCKS] = {"blocks", "It is bound by starting its blocks, which each do very little."},
    [BOUND_L2] = {"l2", "It is bound by the sectors that go to and from the L2 cache."},
    [BOUND_MEMORY] = {"memory", "It is bound by the bandwidth of the GPU's memory."},
    [BOUND_ATOMICS] = {"atomics", "It is bound by atomics that queue for the same few addresses."},
    [BOUND_LATENCY] =
        {"latency",
         "It is bound by latency: too few warps are ready to run while the others wait."},
    [BOUND_LAUNCH] = {"launch", "It does so little that launching it takes longest."},
};

static double product(const uint64_t *sizes) {
    return fmax(1, (double)sizes[0] * (double)sizes[1] * (double)sizes[2]);
}

double scale_of(const LaunchCounts *counts) {
    return counts->blocks_run ? product(counts->grid) / (double)counts->blocks_run : 1;
}

static void add_counts(KernelCost *cost, const LaunchCounts *counts, double repeats) {
    EACH (access, counts->accesses) {
        bool loads = access->direction == DIRECTION_LOAD, is_global = access->space == SPACE_GLOBAL;
        uint64_t sum =
            (uint64_t)fmin(round((double)access->cost * scale_of(counts) * repeats), 0x1p62);
        if (access->space == SPACE_CONSTANT) cost->constant_turns += sum;
        if (is_global && loads) cost->global_load_sectors += sum;
        if (is_global && access->direction == DIRECTION_STORE) cost->global_store_sectors += sum;
        if (access->space == SPACE_SHARED && loads) cost->shared_load_turns += sum;
    }
}

// By the counts themselves, since a fetch in the SASS is not always matched with its count.
static bool fetches_beyond(const LaunchCounts *counts, double bytes) {
    EACH (access, counts->accesses)
        for (size_t lane = 0; access->space == SPACE_TEXTURE && lane < WARP_SIZE; lane++)
            if ((double)access->dearest.offsets[lane] > bytes) return true;
    return false;
}

static const char *not_covered(Arena *arena, const Launch *launch, const LaunchCounts *counts,
                               const char *kernel) {
    double warps = 0;
    EACH (op, launch->operations) {
        if (op->warps <= 0) continue;
        warps += op->warps;
        const char *what = NULL;
        if (starts_with(op->opcode, "CALL") && strstr(op->sass->text, ".ABS") &&
            !strstr(op->sass->text, "`(_Z"))
            what = "calls printf, malloc or another function outside its own code";
        else if (same(op->opcode, "NANOSLEEP") || strstr(op->sass->text, "SR_CLOCK") ||
                 strstr(op->sass->text, "SR_GLOBALTIMER"))
            what = "sleeps or reads the clock";
        else if (ends_with(op->opcode, "MMA") ||
                 is_listed(op->opcode, "UBLKCP UTMALDG UTMASTG SULD SUST"))
            what = format(arena, "uses the instruction %s", op->opcode);
        else if (op->space == SPACE_TEXTURE && fetches_beyond(counts, launch->gpu->shared_bytes))
            what = "reads a texture that is larger than the L1 cache";
        if (what) return format(arena, "%s() %s, which the model does not cover", kernel, what);
    }
    return warps > 0 ? NULL
                     : format(arena, "the SASS of %s() could not be matched with its PTX", kernel);
}

static int costliest_first(const void *first, const void *second) {
    const LineCost *a = first, *b = second;
    return a->share < b->share ? 1 : a->share > b->share ? -1 : a->place.line - b->place.line;
}

static void conclude(Arena *arena, KernelCost *cost, const SassOps *operations,
                     const double *bounds, const double *shares) {
    Bound most = BOUND_ISSUE;
    for (Bound bound = 0; bound < BOUND_LAUNCH; bound++)
        if (bounds[bound] > bounds[most]) most = bound;
    if (bounds[BOUND_LAUNCH] > cost->microseconds * 2 / 3) most = BOUND_LAUNCH;
    cost->bound_by = BOUNDS[most].name;
    cost->reason = BOUNDS[most].reason;
    cost->thrashes = most == BOUND_THRASHING;
    for (size_t i = 0; i < operations->count; i++) {
        Place place = operations->items[i].sass->place;
        if (!place.file || shares[i] <= 0) continue;
        LineCost *line = NULL;
        EACH (other, cost->lines)
            if (same_place(other->place, place)) line = other;
        if (!line) (line = PUSH(arena, cost->lines))->place = place;
        line->share += shares[i] / cost->microseconds;
    }
    if (cost->lines.items)
        qsort(cost->lines.items, cost->lines.count, sizeof(LineCost), costliest_first);
    EACH (table, cost->tables)
        for (Space to = SPACE_GLOBAL; to <= SPACE_SHARED; to++)
            table->microseconds[to] =
                isnan(table->microseconds[to]) ? 0 : cost->microseconds + table->microseconds[to];
}

typedef struct {
    const LaunchCounts *counts;
    double repeats;
} Repeated;

typedef LIST(Repeated) Launches;

static bool did_the_same(const LaunchCounts *a, const LaunchCounts *b) {
    return a->basic_blocks.items == b->basic_blocks.items &&
           a->accesses.items == b->accesses.items && !memcmp(a->grid, b->grid, sizeof a->grid) &&
           !memcmp(a->block, b->block, sizeof a->block) &&
           a->dynamic_shared_bytes == b->dynamic_shared_bytes && a->blocks_run == b->blocks_run &&
           a->constant_lines == b->constant_lines && a->is_misled == b->is_misled;
}

static Launches launches_of(Arena *arena, const Record *run, const char *kernel) {
    Launches launches = {0};
    EACH (counts, run->launches) {
        if (!same(counts->kernel, kernel)) continue;
        size_t i = 0;
        while (i < launches.count && !did_the_same(launches.items[i].counts, counts)) i++;
        if (i == launches.count) PUSH(arena, launches)->counts = counts;
        launches.items[i].repeats++;
    }
    return launches;
}

// Gives the reason when there is no number. Only what `cost` keeps is put in `arena`.
static const char *time_kernel(Arena *arena, Arena *brief, const Profile *profile,
                               const DeviceCode *code, const Launches *launches, KernelCost *cost) {
    const Function *kernel = find_function(code, cost->name);
    const Layout *layout = kernel ? find_layout(code, kernel->module, kernel->name) : NULL;
    if (!layout) return format(arena, "there is no SASS for %s()", cost->label);
    SassOps operations = decode_kernel(brief, code, kernel);
    double bounds[BOUND_COUNT] = {0},
           *shares = arena_allocate(brief, operations.count * sizeof *shares);
    const char *problem = NULL;
    EACH (each, *launches) {
        const LaunchCounts *counts = each->counts;
        if (counts->is_misled)
            return format(arena,
                          "what %s() does depends on an earlier launch's results, and only a "
                          "sample of that launch was run",
                          cost->label);
        if (product(counts->block) > most_threads_of(layout))
            return format(arena, "a GPU has too few registers for a block of %s()", cost->label);
        double lines = fmax(1, (double)counts->constant_lines);
        Launch launch = {.gpu = profile,
                         .operations = operations,
                         .blocks = product(counts->grid),
                         .warps_in_block = ceil(product(counts->block) / WARP_SIZE),
                         .registers = layout->registers,
                         .frame_size = layout->frame_size,
                         .shared_size =
                             (double)layout->shared_size + (double)counts->dynamic_shared_bytes,
                         .constant_size = lines * CACHE_LINE_SIZE,
                         .constant_bytes_in_line = fmax(1, (double)counts->constant_bytes / lines),
                         .repeats = each->repeats};
        Arena scratch = {0};
        count_executions(&scratch, &operations, counts, scale_of(counts));
        problem = not_covered(arena, &launch, counts, cost->label);
        if (!problem) {
            double microseconds = time_launch(&scratch, &launch, bounds, shares);
            cost->microseconds += microseconds;
            add_table_moves(arena, code, &launch, microseconds, &cost->tables);
        }
        arena_free(&scratch);
        if (problem) return problem;
    }
    conclude(arena, cost, &operations, bounds, shares);
    return NULL;
}

static const char *run_not_covered(Arena *arena, const Profile *profile, int architecture,
                                   const DeviceCode *code, const Record *run) {
    if (run->lacks_launches) return "it makes more launches than can be counted";
    if (!run->launches.count) return "no kernel ran on the CPU";
    if (code->is_debug) return "it is built with -G, and the model is of optimised code";
    if (architecture == (int)fmin(profile->architecture, 1e6)) return NULL;
    return format(arena,
                  "the code is for sm_%d, and the profile is of the %s, which is sm_%.0f. `make "
                  "measure` on a GPU writes that GPU's profile",
                  architecture, profile->gpu, profile->architecture);
}

Costs estimate_costs(Arena *arena, const Profile *profile, int architecture, const DeviceCode *code,
                     const Record *run) {
    const char *run_problem = run_not_covered(arena, profile, architecture, code, run);
    Costs costs = {.profile = profile, .no_estimate = run_problem};
    Strings names = {0};
    EACH (counts, run->launches) strings_add_once(arena, &names, counts->kernel);
    EACH (name, names) {
        Arena brief = {0};
        KernelCost counted = {.name = *name, .label = plain_name(arena, *name)};
        Launches launches = launches_of(&brief, run, *name);
        EACH (each, launches) {
            counted.launches += (uint64_t)each->repeats;
            add_counts(&counted, each->counts, each->repeats);
        }
        KernelCost timed = counted;
        counted.no_estimate = run_problem
                                  ? run_problem
                                  : time_kernel(arena, &brief, profile, code, &launches, &timed);
        *PUSH(arena, costs.kernels) = counted.no_estimate ? counted : timed;
        if (!costs.no_estimate) costs.no_estimate = counted.no_estimate;
        costs.microseconds = costs.no_estimate ? 0 : costs.microseconds + timed.microseconds;
        arena_free(&brief);
    }
    return costs;
}

const KernelCost *costliest_kernel(const Costs *costs) {
    const KernelCost *costliest = NULL;
    EACH (kernel, costs->kernels)
        if (!kernel->no_estimate && (!costliest || kernel->microseconds > costliest->microseconds))
            costliest = kernel;
    return costliest;
}
