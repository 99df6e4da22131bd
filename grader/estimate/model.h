// What the parts of the model share. operations.c and executions.c turn a launch into SASS
// instructions with counts. constant.c and memory.c charge each for the parts of the GPU that it
// keeps busy, and launch.c makes one time of those charges.
#pragma once

#include "estimate/estimate.h"

#include <math.h>

enum { WARP_SIZE = 32, SCHEDULERS = 4, L1_LINE_SIZE = 128 };

// What can bound a kernel's time. Those up to BOUND_BLOCKS belong to one multiprocessor.
typedef enum {
    BOUND_ISSUE,
    BOUND_FLOAT,
    BOUND_INTEGER,
    BOUND_DOUBLE,
    BOUND_SPECIAL,
    BOUND_L1, // and shared memory, which is the same hardware
    BOUND_TEXTURE,
    BOUND_CONSTANT_TURNS,
    BOUND_CONSTANT_MISSES,
    BOUND_THRASHING,
    BOUND_BLOCKS,
    BOUND_L2,
    BOUND_MEMORY,
    BOUND_ATOMICS,
    BOUND_LATENCY,
    BOUND_LAUNCH,
    BOUND_COUNT,
} Bound;

// The addresses of an average request.
typedef struct {
    double addresses, sectors, constant_lines, l1_lines; // how many different ones
    double bank_turns;
    bool is_irregular; // the lanes are not evenly spaced
} Shape;

enum { MOST_SOURCES = 6 };

// An instruction of the SASS.
typedef struct {
    const SassInstruction *sass;
    const char *opcode;
    size_t block;         // its basic block
    double part;          // of its statement's executions, where ptxas made several copies
    double copies;        // of it in its basic block
    Bound unit;           // that computes it, or BOUND_ISSUE for none of note
    const Access *access; // NULL unless it uses memory
    size_t sources[MOST_SOURCES], source_count; // the earlier instructions whose results it needs
    bool follows_data; // its operands come from memory or a hash, and not just from counters
    bool is_uniform;   // a ULDC with an index
    bool starts_line;  // no earlier constant read in its block has the same register and line
    bool changes_line; // others there have its register, but none reads next to it

    // The rest is for one launch.
    double warps;               // that execute it
    const AccessCount *counted; // or NULL
    Space space;                // SPACE_GENERIC when it makes no requests
    double requests, width;
    Shape shape;
    uint64_t buffer; // see AccessCount
    double buffer_size;
    double latency;
    double cycles[BOUND_COUNT]; // of one multiprocessor, if that had all of the work
} SassOp;

typedef LIST(SassOp) SassOps;

typedef struct {
    const Profile *gpu;
    SassOps operations;
    double repeats; // how many launches did just the same
    double blocks, warps_in_block, registers, frame_size, shared_size;
    double constant_size, constant_bytes_in_line; // of the lines that it touches
    double resident_blocks, resident_warps;       // in a multiprocessor that is in use
} Launch;

// ---- operations.c

// Of the kernel and all that it calls.
SassOps decode_kernel(Arena *arena, const DeviceCode *code, const Function *kernel);

// ---- executions.c

void find_parts(Arena *arena, SassOps *operations);
// `scale` is the grid's blocks over those that ran.
void count_executions(Arena *arena, SassOps *operations, const LaunchCounts *counts, double scale);

// ---- constant.c and memory.c

void charge_constant_reads(Launch *launch);
void charge_memory(Arena *arena, Launch *launch);

// ---- launch.c

// Gives the microseconds of all the repeats, and adds each bound's share of them to `bounds`. If
// there is a `shares`, it adds each operation's too.
double time_launch(Arena *arena, Launch *launch, double *bounds, double *shares);

// ---- tables.c

// Adds to `tables` by how much moving each would change the launch's `microseconds`.
void add_table_moves(Arena *arena, const DeviceCode *code, const Launch *launch,
                     double microseconds, TableCosts *tables);
