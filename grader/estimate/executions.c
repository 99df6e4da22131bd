// How often each instruction of the SASS runs, from how often the PTX's statements did. ptxas
// unrolls loops, merges loads and moves instructions, so no single statement can be trusted. Each
// says how often its basic block of SASS must have run, and the median is taken.
#include "estimate/model.h"

#include <stdlib.h>
#include <string.h>

static int by_statement(const SassInstruction *a, const SassInstruction *b) {
    int order = a->function == b->function ? 0 : strcmp(a->function, b->function);
    return order ? order : (a->statement > b->statement) - (a->statement < b->statement);
}

static int by_origin(const SassOp *a, const SassOp *b) {
    int order = by_statement(a->sass, b->sass);
    return order ? order : strcmp(a->opcode, b->opcode);
}

static int by_origin_and_block(const void *first, const void *second) {
    const SassOp *a = *(SassOp *const *)first, *b = *(SassOp *const *)second;
    int order = by_origin(a, b);
    return order ? order : (a->block > b->block) - (a->block < b->block);
}

// An unrolled loop is followed by shorter copies for what is left over. The block with most copies
// of a statement is taken to run most.
void find_parts(Arena *arena, SassOps *operations) {
    LIST(SassOp *) sorted = {0};
    EACH (op, *operations)
        if (op->sass->function) *PUSH(arena, sorted) = op;
    if (!sorted.items) return;
    SassOp **ops = sorted.items;
    qsort(ops, sorted.count, sizeof(SassOp *), by_origin_and_block);
    for (size_t first = 0, end = 0; first < sorted.count; first = end) {
        double sum = 0;
        for (size_t start = first; start < sorted.count && !by_origin(ops[first], ops[start]);
             start = end) {
            while (end < sorted.count && !by_origin_and_block(&ops[start], &ops[end])) end++;
            for (size_t i = start; i < end; i++) {
                ops[i]->copies = (double)(end - start);
                sum += ops[i]->part = pow(ops[i]->copies, 2);
            }
        }
        for (size_t i = first; i < end; i++) ops[i]->part /= sum;
    }
}

static double executions_of(const LaunchCounts *counts, const SassInstruction *sass) {
    EACH (block, counts->basic_blocks)
        if (sass->statement >= block->first_statement && sass->statement < block->end_statement &&
            same(sass->function, block->function))
            return (double)block->warps;
    return 0;
}

typedef struct {
    const SassInstruction *sass;
    double warps;
} Vote;

static int by_voter(const void *first, const void *second) {
    const Vote *a = first, *b = second;
    int order = by_statement(a->sass, b->sass);
    return order ? order : (a->warps < b->warps) - (a->warps > b->warps);
}

static int by_warps(const void *first, const void *second) {
    const Vote *a = first, *b = second;
    return (a->warps > b->warps) - (a->warps < b->warps);
}

// A statement has one vote, however many instructions it became. Those under a predicate are issued
// even when their statement is skipped, so they vote only if no others can.
static double vote_on_block(const SassOp *first, const SassOp *end, Vote *votes) {
    size_t count = 0, kept = 0;
    for (int guarded = 0; guarded < 2 && !count; guarded++)
        for (const SassOp *op = first; op < end; op++)
            if (op->sass->function && (*op->sass->text == '@') == guarded)
                votes[count++] = (Vote){op->sass, op->warps};
    qsort(votes, count, sizeof *votes, by_voter);
    for (size_t i = 0; i < count; i++)
        if (!kept || by_statement(votes[kept - 1].sass, votes[i].sass)) votes[kept++] = votes[i];
    qsort(votes, kept, sizeof *votes, by_warps);
    return kept ? votes[kept / 2].warps : 0;
}

static double count_different(const WarpRequest *request, uint64_t unit, double *bank_turns) {
    uint64_t seen[WARP_SIZE];
    double in_bank[BANKS] = {0};
    size_t count = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t key = request->offsets[lane] / unit;
        size_t i = 0;
        while (i < count && seen[i] != key) i++;
        if (i < count || !(request->lanes >> lane & 1)) continue;
        seen[count++] = key;
        if (bank_turns)
            *bank_turns = fmax(*bank_turns, ++in_bank[key % MAX(L1_LINE_SIZE / unit, 1)]);
    }
    return (double)MAX(count, 1);
}

static bool is_irregular(const WarpRequest *request) {
    int changes = 0;
    const uint64_t *at = request->offsets;
    for (unsigned lane = 2; lane < WARP_SIZE; lane++)
        changes += (request->lanes >> (lane - 2) & 7) == 7 &&
                   at[lane] - at[lane - 1] != at[lane - 1] - at[lane - 2];
    return changes > WARP_SIZE / 2;
}

// The run keeps the dearest request and the average cost, so the one is scaled by the other.
static Shape shape_of(const AccessCount *counted) {
    const WarpRequest *dearest = &counted->dearest;
    double cost = (double)counted->cost / (double)MAX(counted->requests, 1);
    double scale = dearest->cost ? cost / (double)dearest->cost : 1, turns = 1;
    count_different(dearest, MAX(counted->width, BANK_WIDTH), &turns);
    Shape shape = {
        .addresses = fmax(1, scale * count_different(dearest, 1, NULL)),
        .sectors = fmax(1, scale * count_different(dearest, SECTOR_SIZE, NULL)),
        .constant_lines = fmax(1, scale * count_different(dearest, CACHE_LINE_SIZE, NULL)),
        .l1_lines = fmax(1, scale * count_different(dearest, L1_LINE_SIZE, NULL)),
        // Among random addresses, the request with most sectors has no more conflicts than any
        // other.
        .bank_turns = fmax(1, scale * turns),
        .is_irregular = is_irregular(dearest),
    };
    if (counted->space == SPACE_SHARED) shape.bank_turns = cost;
    // The offsets are each lane's own, and local memory puts the lanes side by side.
    if (counted->space == SPACE_LOCAL)
        shape = (Shape){WARP_SIZE,
                        cost,
                        cost / 2,
                        fmax(cost / 4, shape.addresses),
                        fmax(cost / 4, shape.addresses / 2),
                        false};
    return shape;
}

static const AccessCount *counted_access(const LaunchCounts *counts, const SassOp *op) {
    const AccessCount *busiest = NULL;
    Space space = op->access->space;
    EACH (access, counts->accesses)
        if (access->statement == op->sass->statement &&
            (space == access->space || space == SPACE_GENERIC) &&
            same(access->function, op->sass->function) &&
            (!busiest || access->requests > busiest->requests))
            busiest = access;
    return busiest;
}

// `own` is what the operation's own statement says of its executions.
static void count_requests(SassOp *op, const LaunchCounts *counts, double own) {
    const Access *access = op->access;
    const AccessCount *counted = op->counted = counted_access(counts, op);
    op->space = counted ? counted->space : access->space;
    op->width = access->width;
    op->requests = *op->sass->text == '@' ? fmin(own, op->warps) : op->warps;
    op->buffer = counted ? counted->buffer : 0;
    op->buffer_size = counted ? (double)counted->buffer_size : 0;
    // What ptxas adds by itself is a broadcast, or a register that is spilled to local memory.
    double words = ceil(op->width / 4);
    op->shape = counted ? shape_of(counted) : (Shape){1, 1, 1, 1, 1, false};
    if (op->space == SPACE_LOCAL && (!counted || (double)counted->width < op->width))
        op->shape = (Shape){WARP_SIZE, 4 * words, 2 * words, words, words, false};
}

// ptxas merges accesses, but never adds one. So they bound a block whose other statements mislead,
// as they do when it has unrolled a loop and dropped the work that the turns had in common.
static double most_executions(const SassOp *first, const SassOp *end, const LaunchCounts *counts) {
    double most = INFINITY;
    for (const SassOp *op = first; op < end; op++)
        if (op->access && op->sass->function && *op->sass->text != '@' &&
            (op->access->space == SPACE_GLOBAL || op->access->space == SPACE_SHARED))
            most = fmin(most, executions_of(counts, op->sass) / op->copies);
    return most;
}

void count_executions(Arena *arena, SassOps *operations, const LaunchCounts *counts, double scale) {
    Vote *votes = arena_allocate(arena, operations->count * sizeof *votes);
    SassOp *end = operations->items + operations->count;
    for (SassOp *first = operations->items, *next = first; first < end; first = next) {
        bool calls_library = false;
        for (; next < end && next->block == first->block; next++) {
            next->warps =
                next->sass->function ? scale * next->part * executions_of(counts, next->sass) : 0;
            calls_library |= strstr(next->sass->text, "`($__internal") != NULL;
        }
        double warps = calls_library ? 0 : vote_on_block(first, next, votes);
        warps = fmin(warps, scale * most_executions(first, next, counts));
        for (SassOp *op = first; op < next; op++) {
            double own = op->warps;
            op->warps = warps;
            if (op->access) count_requests(op, counts, own);
        }
    }
}
