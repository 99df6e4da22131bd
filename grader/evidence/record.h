// What happened in one run of the student's program.
#pragma once

#include "base/place.h"
#include "base/process.h"
#include "evidence/access.h"
#include "evidence/operation.h"
#include "evidence/pass.h"
#include "evidence/sighting.h"
#include "evidence/trace.h"

typedef enum {
    IN_UNKNOWN,
    IN_NULL,
    IN_HOST,
    IN_ARGUMENT, // an array that the check passed to the entry point
    IN_SHADOW,   // the host's stand-in for a device variable
    IN_SYMBOL,   // that variable, by the address from cudaGetSymbolAddress
    IN_DEVICE,
    IN_MANAGED,
    IN_PINNED,
} AddressKind;

typedef struct {
    AddressKind in;
    const char *name;             // of the argument, or mangled, of the variable
    uint64_t offset, size, start; // start tells one allocation from another
} Address;

static inline bool is_pageable(const Address *address) {
    return address->in == IN_HOST || address->in == IN_ARGUMENT;
}

typedef struct {
    size_t parameter;
    bool is_member; // of a struct, where it could be stray padding
    Address address;
} AddressArgument;

// Eight of the bytes that a copy carries, which are the address of something.
typedef struct {
    enum { TARGET_DATA, TARGET_FUNCTION, TARGET_VTABLE } target;
    uint64_t offset, value;
} CopiedAddress;

// A CUDA call, or one of the runner's own notes. See Operation.
typedef struct {
    const char *name; // NULL for the runner's own look at the end of a call
    Operation operation;
    uint64_t tag;
    uint64_t thread; // from 1, for a call that is given a stream
    int device;      // that was current, or that the call has made so
    int context;     // likewise. A primary context has its device's number
    // Which copy of the constants it uploads to or launches with: that of a context, or of one load
    // of a module, which has a number of its own.
    int copy;
    Pass pass;
    int call;
    Place place;
    int result;
    const char *error, *meaning;

    const char *stream, *handle, *graph;
    bool captured, non_blocking; // captured: it goes into a graph, by capture or by a node's call
    const char *node;            // which it adds to `graph`, or with no graph, which it replaces
    Strings after;               // the nodes that it follows
    const char *original;        // the graph that is cloned, or made a child

    const char *kernel;
    size_t module; // which of the different modules that the run loaded, from 1; or 0
    uint64_t grid[3], block[3];
    LIST(AddressArgument) arguments;

    Address to, from;
    Address buffer; // that it allocates
    uint64_t bytes, offset, contents;
    int kind;              // of a copy; or the architecture that a module is for
    const char *by_symbol; // "to" or "from": which of them was given as a symbol
    Address behind;        // where that points, when it is the address of a pointer
    const char *string;    // or what it spells, when it is a name in quotes
    // For a call that takes a name, `string` is that. For a rejected module, it is the first error.
    const char *too_early; // or the variable, mangled, when it was only registered afterwards
    Bytes sample;          // the first bytes of an upload, or of a copy from the host
    LIST(CopiedAddress) addresses; // of those to data, only the first of each run
    Places callers;                // of a failed call that is given a symbol, innermost first
} Event;

// From the CPU runtime.
typedef struct {
    const char *kind, *kernel, *symbol, *message;
    Place place;
    Place caller;           // where the function that holds `place` was inlined, if it was
    const char *other_file; // of other_line, when that is another of the user's files
    int other_line, barrier_line;
    uint64_t address;
    size_t events_before;                                   // in the record
    bool out_of_time, is_slow, awaits_copy, on_any_backend; // see CpuObservation
    Sighting sighting;
} Observation;

typedef struct {
    uint64_t tag; // of the launch
    const char *kernel, *symbol;
    Space space;
    Place place;
    bool generic;
    bool solo;        // even its widest read was made by one thread
    bool only_copied; // it reads a constant just to store it in global memory
    bool of_copy;     // it reads where a kernel of the same call has stored one
    uint64_t warp_reads, distinct_total, distinct_most, constant_bytes, first_byte, end_byte;
    uint64_t width;    // in bytes
    const char *lanes; // the offsets of its widest read, as "0,4,-,12,": only some loads have it
} LoadCount;

enum { CACHE_LINE_SIZE = 64, LONGEST_RECORD = 36 << 20 };

// An address in global memory that a kernel is known to have used. It will have used others too.
typedef struct {
    uint64_t address;
    bool stores;
} Touch;

// The memory that one launch used.
typedef struct {
    uint64_t tag;
    const char *kernel;
    uint64_t bytes, lines;       // of constant memory
    uint64_t atomics;            // on global memory
    size_t first_load, end_load; // its part of the record's loads
    LIST(Touch) touches;
} LaunchFootprint;

// The addresses of one real warp's request.
typedef struct {
    uint64_t cost;
    uint32_t lanes; // a bit for each that is active
    // In bytes, from the start of the block's shared memory, the thread's stack, the constant, or
    // the buffer. A buffer's start is rounded down to 128, so an offset tells its sector or bank.
    uint64_t offsets[32];
} WarpRequest;

// What one load, store or atomic of the PTX cost in one space and variable. A request is one warp's
// execution of it, with any lane active. Reads of a kernel's arguments at fixed places are left
// out.
typedef struct {
    const char *function; // mangled: the kernel, or a function that it calls
    size_t statement;     // an index into that PtxFunction's statements
    Place place;
    Direction direction;
    Space space;        // that serves it: a generic load of a constant is a global one
    const char *symbol; // mangled, or empty for a buffer
    uint64_t width;     // bytes for each lane
    bool fixed_address; // the instruction itself holds the address
    uint64_t requests;
    uint64_t lanes; // the active ones, summed over the requests
    // Summed too. In global and local memory it is 32-byte sectors, and in shared memory turns. In
    // constant memory and arguments it is turns, one for each different address. Textures have 0.
    uint64_t cost;
    // The global memory that it first reached: its number in this launch, from 1, or 0 if unknown.
    uint64_t buffer, buffer_size;
    WarpRequest dearest; // the fullest of those that cost most
} AccessCount;

// Statements of the PTX from a label or a branch up to the next. Each part of a divided warp counts
// as a warp. A basic block is missing if it never ran, or if the interpreter had no need of it: it
// only jumps, or computes values that are the same in every block of threads.
typedef struct {
    const char *function;
    size_t first_statement, end_statement;
    uint64_t warps;
} BasicBlockCount;

// All that one launch did. Launches that did just the same share their lists.
typedef struct {
    uint64_t tag;
    const char *kernel;
    uint64_t grid[3], block[3], dynamic_shared_bytes;
    uint64_t
        storing_grid[3]; // the corner of the grid that has every block that wrote global memory
    uint64_t constant_bytes, constant_lines; // that it touched
    uint64_t blocks_run; // every count is of these alone. A sample has fewer than the grid
    bool is_misled;      // data steers it, and an earlier sample left some of that unwritten
    LIST(AccessCount) accesses;
    LIST(BasicBlockCount) basic_blocks;
} LaunchCounts;

// Why the outputs of a call may be wrong through no fault of the answer's table.
typedef enum {
    CUT_BY_GIVING_UP,    // the program exited or aborted, and we ended only the call
    CUT_BY_TIME,         // a kernel was stopped
    CUT_BY_DEVICE,       // it failed, or had no memory left
    CUT_BY_SWAP_LIMIT,   // the donor pass had more to keep than there is room for
    CUT_BY_DEVICE_SOURCE // a graph uploads from device memory between its kernels
} CutReason;

typedef struct {
    int call; // 0 when there is none
    CutReason reason;
    Place place;
} Cut;

typedef struct {
    bool exists, on_cpu;
    LIST(Event) events;
    bool flooded;              // some events or counts were left out
    bool is_too_long;          // so its end was not read, and how the run ended is not known
    int first_unrecorded_call; // from this call on, even the launches were; or 0
    LIST(Observation) observations;
    LIST(LoadCount) loads;
    LIST(LaunchFootprint) footprints; // of the launches whose loads are all there
    LIST(LaunchCounts) launches;      // of the ordinary pass, in the order in which they ran
    bool lacks_launches;              // there was no room for the later ones
    Strings changed_shadows, overrun_arguments;
    int wanted_devices;  // 2 if it asked how many there are, or enough for those that it chose
    const char *trouble; // the runner's own

    int returned[PASS_COUNT]; // how many calls
    // In each pass, the first call that we ended where the program gave up, or 0.
    struct {
        int call;
        Place place;
    } abandoned[PASS_COUNT];
    LIST(double) call_seconds; // of processor time, in the ordinary pass
    Cut unswapped;             // the first call that the runner could not swap for
    bool finished;
    bool gave_up; // the CPU met something unsupported, and the record stops there
    Ending ending;
    int status;
    bool was_killed; // before it had finished, by a signal that was neither its own nor ours
    // Where it was when it ended, if it did not finish.
    Pass pass;
    int call;
    Place place;
    const char *inside; // a CUDA call
    Address fault;

    TraceStep steps[STEP_COUNT]; // of a traced run, with the student's own names for the files
    const Edit *repair;          // of a run of experiments, or NULL
    int repaired_calls;          // that it was tried on

    Bytes outputs, printed;
    uint64_t printed_size;
} Record;

static inline bool time_ran_out(const Record *run) {
    enum { LAUNCH_TIMED_OUT = 702 };
    EACH (event, run->events)
        if (event->result == LAUNCH_TIMED_OUT) return true;
    return run->ending == ENDED_BY_TIME;
}

static inline bool is_copy(const Event *event) {
    return event->operation == OP_COPY || event->operation == OP_COPY_ASYNC;
}

// It discards all that its context holds.
static inline bool is_reset(const Event *event) {
    return (same(event->name, "cudaDeviceReset") || same(event->name, "cuCtxDestroy")) &&
           !event->result;
}

static inline bool is_launch(const Event *event) {
    return event->operation == OP_LAUNCH || event->operation == OP_LAUNCH_GRAPH;
}
