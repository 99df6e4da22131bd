// Facts are what follows from the evidence, whatever the lesson asks for: which kernels were
// launched, what was uploaded, which work is ordered, and what the counts add up to. What is costly
// or widely used is worked out once and kept in Facts, and the rest are functions of it. Rules and
// explanations both read facts, and neither changes them. No fact comes from the source text.
#pragma once

#include "judge/facts/order.h"

// A successful copy or fill of a device variable.
typedef struct {
    const Event *event;
    const char *symbol;
    uint64_t first_byte;
} Upload;

// Over all the launches of one kernel.
typedef struct {
    const char *kernel;
    const LaunchCounts *launch; // the first that had the dearest request
    AccessCount sum;
} AccessTotal;

typedef LIST(AccessTotal) AccessTotals;

typedef struct {
    Arena *arena;
    const Evidence *evidence; // a copy, whose sources have no text
    const Lesson *lesson;     // NULL for a program with its own main
    const Rules *rules;       // the lesson's, or none
    const DeviceCode *code;
    const Record *run;     // decides the results
    const Record *cpu_run; // has the observations and the counts; it may not exist
    const Comparison *cpu_comparison;

    Functions launched;              // with what they call; every kernel when the run cannot tell
    LIST(const Access *) bank_reads; // of bank 3, in those
    const Function *trapping;        // the first of those that has a trap, or NULL
    LIST(Upload) uploads;
    AccessTotals accesses;       // for each instruction
    Order order, promised_order; // their work is the same, piece for piece

    Mismatch mismatch;  // the first wrong output; none after a kernel was stopped
    bool results_right; // in every call
} Facts;

// The order is large, so it has an arena of its own.
Facts gather_facts(Arena *arena, Arena *order_arena, const Evidence *evidence);

// ---- accesses.c

// Both are in the order of kernel, file and line.
AccessTotals sum_by_instruction(Arena *arena, const Record *run);
// One for each line, direction, space and symbol.
AccessTotals sum_by_line(Arena *arena, AccessTotals instructions);
// What one call wastes in a memory, as at_most_waste counts it, and the line that wastes most.
double waste_in(const Facts *facts, const Call *call, Memory memory, const AccessTotal **worst);

// The 4-byte words that each lane moves, and at least one.
static inline double words_of(const AccessCount *access) {
    return (double)MAX(access->width / WORD_SIZE, 1);
}

// ---- calls.c

// CUDA's error codes.
enum {
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NOT_INITIALISED = 3,
    INVALID_CONFIGURATION = 9,
    INVALID_SYMBOL = 13,
    INVALID_DIRECTION = 21,
    NO_CODE_FOR_DEVICE = 209,
    ILLEGAL_ADDRESS = 700,
    OUT_OF_RESOURCES = 701,
    LAUNCH_TIMEOUT = 702,
    FAILED_ASSERTION = 710,
    MISALIGNED_ADDRESS = 716,
    LAUNCH_FAILURE = 719,
    FIRST_CAPTURE_ERROR = 900,
    LAST_CAPTURE_ERROR = 908,
};

// Once a kernel has faulted, every later call fails with its error.
bool is_kernel_fault(int result);
// A busy or missing device, an ECC error, no code for this GPU, or a driver that is too old.
bool is_gpu_failure(int result);
// The variable that a successful call wrote to, or NULL, and from which byte.
const char *uploaded_symbol(const Event *event, uint64_t *first_byte);
// The end of the copy that was given as a symbol.
const Address *symbol_of(const Event *event);
// The end of the copy at which it does not fit, or NULL, and the byte at which it starts there.
const Address *overrun_end(const Event *copy, uint64_t *first_byte);
// The kernel that the call launches, or NULL.
const Function *kernel_of(const DeviceCode *code, const Event *event);
uint64_t threads_in_block(const Event *launch);
// NULL when the kernel is, or has too few.
const Parameter *parameter_of(const Function *kernel, const AddressArgument *argument);
// The last one in the ordinary pass, up to and including that call, or NULL.
const Upload *latest_upload(const Facts *facts, int call);

// ---- loads.c

// Whether it goes through the constant cache, which serves one address at a time.
bool is_broadcast_load(const Facts *facts, const LoadCount *load);
// The first load that reaches constant memory by a generic address, and not by bank 3, or NULL.
const LoadCount *generic_constant_load(const Facts *facts);
// The number of the call that queued the work with this tag, or 0.
int call_of(const Record *run, uint64_t tag);
// In 4-byte values, with each load counted for a whole warp.
double values_of(const LoadCount *load);
// Their sum in one call, for the loads that the bound is about, and the load that has most of them.
double values_read(const Facts *facts, const Call *call, const ReadBound *bound,
                   const LoadCount **busiest);

// ---- passes.c

static inline bool needs_bank_three(const Rules *rules) {
    return rules->constant_table || rules->own_constant_table;
}

static inline bool limits_requests(const Rules *rules) {
    return rules->most_sectors || rules->most_turns;
}

// Whether the passes after the ordinary one can show where the results come from.
bool can_test_use(const Facts *facts);
// What happened in the swapped or the resumed pass that makes its wrong outputs prove nothing.
Cut cut_of(const Facts *facts, Pass pass);
bool was_cut_short(const Facts *facts, Pass pass);
// The first of the lesson's later passes that did not get far enough, or PASS_COUNT.
Pass first_unfinished_pass(const Facts *facts);
// With no values when that call of the spoiled pass was not made, or was cut short.
Spoilage spoilage_of(const Facts *facts, const Call *call);
// Whether the run came to its end in the spoiled or the deprived pass by its own doing. A program
// that crashes, exits or loops for ever there has shown that it needs what was changed.
bool broke_down(const Facts *facts, const Record *run, Pass pass);
// Whether the outputs stayed right when every read of the data was spoiled.
bool ignores_its_data(const Facts *facts, const Call *call);
// Whether the lesson has a rule that the CPU's counts decide.
bool has_counted_rule(const Facts *facts);
// Whether such a rule needs the cost of a launch for which the record had no room.
bool lacks_costs(const Facts *facts);
// Whether the CPU made every call, got it right, and kept all the counts that those rules need.
bool is_fully_counted(const Facts *facts);
// False when the lesson has a rule on the order of the calls, and that order is not known.
bool knows_needed_order(const Facts *facts);
