// exec/ is the simulated GPU of cpu/device.h: an interpreter of PTX that runs a warp's 32 lanes at
// once. link.c and decode*.c turn a module into the Instructions of program.h. launch.c spreads a
// grid's blocks over host threads, and run.c is the loop that each of them runs. Every memory
// access is checked and counted (access.h), and what is wrong becomes a Note (notes.c).
//
// This file is the state of a running launch. Each Worker is a host thread, with one block.
#pragma once

#include "base/random.h"
#include "cpu/exec/program.h"

#include <stdatomic.h>

enum { MOST_WARPS = 32, BARRIER_COUNT_PER_BLOCK = 16, MOST_SUSPECTS = 64 };

typedef struct Worker Worker;

// The lanes of a register that came from suspect loads, and a bit for each of their notes.
typedef struct {
    uint64_t notes;
    uint32_t lanes;
} Taint;

typedef struct SlotMarks SlotMarks; // see tracing.c

// One call of a function by some lanes of a warp.
typedef struct Frame {
    const Function *function;
    struct Frame *caller; // or the next spare frame
    const Instruction *call;
    unsigned char *registers;
    uint32_t lanes; // those that have not returned
    unsigned depth;
    uint32_t stack_base, stack_top;
    Taint *taints; // or NULL
    SlotMarks *marks;
} Frame;

typedef enum { PATH_READY, PATH_YIELDED, PATH_AT_BARRIER, PATH_AT_COLLECTIVE } PathState;

// Lanes that are at the same place.
typedef struct {
    Frame *frame;
    const Instruction *at;
    uint32_t lanes;
    PathState state;
} Path;

// One thread's cp.async, which nothing has waited for yet.
typedef struct {
    const Instruction *store;
    uint32_t offset, group; // in the block's shared memory; the thread's commits before it
    unsigned lane;
    uint32_t words[MOST_RESULTS];
} PendingCopy;

struct Warp {
    Worker *worker;
    unsigned index;
    uint32_t live;  // lanes that have not exited
    Path running;   // it has no lanes when another path must be chosen
    uintptr_t stop; // the address of the instruction where it would catch up with a parked path
    unsigned parked_count;
    int time_left;    // loop turns and calls until it must let the others run
    unsigned polls;   // volatile and atomic reads among them
    uint32_t threads; // its lanes at the start of a block
    Frame *root;
    unsigned char *stack; // local memory: `stack_size` bytes for each lane in turn
    size_t stack_size;
    const Instruction *barrier; // the last one that it reached
    // Lanes that reached another than that at the same time.
    uint32_t strayed;
    const Instruction *stray_barrier;
    unsigned barrier_true, barrier_total;
    LIST(PendingCopy) copies;
    Path parked[LANES];
    uint32_t commits[LANES];
};

typedef struct {
    uint32_t arrived, waiting; // warps
    unsigned expected;         // threads, or 0 for all
    unsigned true_count, total;
} Barrier;

// A variable, buffer, stack or parameter list, by its generic address.
typedef struct {
    uint64_t address, size;
    unsigned char *bytes;
    Variable *variable;
    Space space;
    bool in_heap;
} Span;

// See requests.h.
typedef struct {
    uint64_t count, lanes, cost;
    unsigned shown_rank;
    uint32_t shown_lanes;
    uint64_t shown_block;
    uint64_t *shown_offsets;
} Requests;

// What one instruction did in one space and variable. All but `requests` is only for loads.
typedef struct Tally {
    Requests requests;
    uint64_t warp_reads, distinct_total;
    unsigned distinct_most;
    unsigned space, texel_size;
    uint32_t *stamps; // for each element of a constant, the last warp read that touched it, or 0
    const Variable *variable;
    struct Tally *next;
    uint64_t worst_block;
    uint32_t worst_lanes;
    uint64_t worst_offsets[LANES];
} Tally;

typedef enum {
    OUT_OF_BOUNDS,
    HOST_POINTER,
    NEVER_UPLOADED,
    SHARED_RACE,
    GLOBAL_RACE,
    UNWRITTEN_SHARED,
    TEXTURE_FETCH,
    MISALIGNED,
    TIMEOUT,
    UNSUPPORTED,
    CUDA_ERROR,
    DIVERGENT_BARRIER,
} NoteKind;

// An observation that waits for the end of the launch.
typedef struct Note {
    NoteKind kind;
    const Variable *variable;
    const PtxLocation *location;
    const char *other_file;
    int other_line, barrier_line;
    uint32_t stamps[2]; // of the two sides of a shared race
    uint64_t block, sequence;
    bool fatal;
    uint64_t address;
    bool out_of_time, is_slow, awaits_copy; // see CpuObservation
    bool held; // about a load whose value has not been used; see taint.c
    uint64_t bit;
    Sighting sighting;
    char message[320];
} Note;

// What a worker has learnt about one memory instruction.
typedef struct {
    Span span;          // where it last led; an access that stays inside needs no other check
    Tally *tally;       // for that span
    uint64_t run_limit; // a contiguous access may start at any offset below this
    const unsigned char *uniform; // what its last load from a single address read
    const Instruction *instruction;
    Tally *tallies;
    Note *last_note;
    uint64_t first_touch;   // see CpuTouch; 0 for none
    uint64_t first_address; // the same, but for volatile accesses too
} Site;

// What a warp has synchronised with since the last full barrier, as event numbers.
typedef struct {
    uint16_t whole;  // all its lanes with each other
    uint16_t fenced; // its last fence
    bool detailed;   // whether the rest is in use
    uint16_t warps[MOST_WARPS];
    uint16_t lanes[LANES][LANES];
} Ordering;

// See races.c.
typedef struct {
    uint32_t *writers, *readers, *other_readers;
    size_t cell_count;
    unsigned cell_shift;
    uint32_t event;
    uint32_t current_from; // stamps below this are from before the last full barrier
    bool any_fence;
    const Instruction **events;
    Ordering *orderings;
} Races;

// See block_races.c.
typedef struct History History;
typedef struct {
    uint64_t address;
    History *bytes;
    bool reported;
} Watched;

typedef struct {
    const DeviceLaunch *request;
    const Function *kernel;
    unsigned warp_count;
    uint64_t block_count, blocks_per_turn;
    uint64_t blocks_run; // fewer in a sample
    bool is_misled;      // see CpuLaunchCounts
    size_t shared_bytes;
    // What ld.const sees. The constant cache does not notice a kernel's own writes.
    unsigned char *cached_bank;
    Arena arena;
    LIST(Watched) watched;
    Random random; // seeds each block's own generator
    _Atomic uint64_t next_block;
    _Atomic uint64_t failed_block; // the lowest so far, or UINT64_MAX
} Launch;

struct Worker {
    Launch *launch;
    Site **sites;
    LIST(const Site *) writing_sites; // that may reach global memory
    uint64_t writes;                  // their requests, up to the end of the last block
    unsigned storing_grid[3];
    // For each instruction, how many more warps ran it than ran the one before. So a run of any
    // length is counted with two additions.
    uint64_t *warp_changes;
    Warp *warps;
    DeviceStatus status;
    uint32_t ready, live; // warps
    Races races;
    unsigned char *shared;
    bool unusual_barriers;
    bool has_exits;                          // some of the block's threads have ended
    bool has_missed_barrier, is_out_of_step; // see divergent_barriers.c
    bool may_have_waited;                    // for another block
    Barrier barriers[BARRIER_COUNT_PER_BLOCK];
    uint64_t block;
    unsigned block_index[3];
    uint64_t steps; // warp instructions so far, less those of control
    uint64_t clock, clock_reads;
    uint64_t atomics; // on global memory, lane by lane
    Random random;    // for spoil.c
    struct {
        double used, next_look, processor, used_before_block;
        uint64_t block;
    } time; // in seconds; see is_out_of_time

    Arena arena;
    Frame **spare_frames; // for each function
    LIST(Note *) notes;
    uint64_t note_sequence, first_note_since_barrier;
    Note *suspects[MOST_SUSPECTS]; // the notes that were ever held
    unsigned suspect_count;
    uint64_t held_notes;
    bool following; // whether this block has a taint, or is traced
};

enum { TIME_SLICE = 4096, POLL_COST = 32 };

// A loop that polls is probably waiting for another thread, so its turn ends sooner.
INLINE void count_poll(Warp *warp) {
    warp->polls++;
    if (warp->time_left > 0) warp->time_left -= POLL_COST;
}

INLINE uint64_t read_source(const Instruction *in, const unsigned char *registers, size_t index,
                            unsigned lane) {
    return read_lane(registers + in->in[index], in->in_kinds[index], lane);
}

INLINE void write_result(const Instruction *in, unsigned char *registers, size_t index,
                         unsigned lane, uint64_t value) {
    write_lane(registers + in->out[index], in->out_kinds[index], lane, value);
}

// ---- launch.c

// Stops the worker if the launch has run out of time or an earlier block has failed.
void exec_check_progress(Warp *warp, const Instruction *in);

// ---- worker.c

void exec_start_worker(Worker *worker);
void exec_run_sample(Launch *launch, Worker *worker);
void exec_run_blocks(Worker *worker, uint64_t first, uint64_t end);
void exec_free_worker(Worker *worker);
// Zeroed, and aligned to a cache line.
void *exec_allocate_lines(Worker *worker, size_t size);

// ---- run.c

void exec_run_warps(Worker *worker);

// ---- paths.c

void exec_park(Warp *warp, Path path);
// Deals with any change of control that run.c does not. `active` are the lanes whose guard holds.
void exec_diverge(Warp *warp, const Instruction *in, uint32_t active);
// Chooses the next path. False if the warp has ended or must wait.
bool exec_resume(Warp *warp);

// ---- frames.c

Frame *exec_new_frame(Warp *warp, const Function *function);
void exec_enter_frame(Warp *warp, Frame *frame);
void exec_clear_stack(Warp *warp, const Frame *frame);
void exec_call(Warp *warp, const Instruction *in, uint32_t lanes);
void exec_return(Warp *warp, uint32_t lanes);
void exec_exit(Warp *warp, uint32_t lanes);
// The bytes of a call's result or argument, for one lane of the running frame.
unsigned char *exec_extent_bytes(const Warp *warp, Extent extent, unsigned lane);

// ---- barriers.c

// For a warp that has no path left to run.
void exec_arrive(Warp *warp);
void exec_retire(Warp *warp);
void exec_release_barrier(Worker *worker, Barrier *barrier);
void exec_report_deadlock(Worker *worker);

// ---- divergent_barriers.c

// For when every warp that has not ended waits for the whole block.
void exec_check_arrivals(Worker *worker);
// For a lane that will wait for ever at `in`.
void exec_blame_hang(Warp *stuck, const Instruction *in, unsigned lane, Note *hang);

// ---- collectives.c

// Runs the instruction if every lane that it names is among `lanes`.
bool exec_try_collective(Warp *warp, const Instruction *in, uint32_t lanes);
// Runs those for which the last lane has now arrived, or exited.
void exec_release_collectives(Warp *warp);

// ---- notes.c

typedef struct {
    NoteKind kind;
    const Variable *variable;
    const Instruction *other; // in a race
} Subject;

// The note to fill in for a memory access, or NULL if there already is one.
Note *exec_note(Warp *warp, const Instruction *in, unsigned lane, Subject subject);
// The same, for any other instruction.
Note *exec_note_once(Warp *warp, const Instruction *in, NoteKind kind);
// Stops the worker. The note is never NULL.
Note *exec_fault(Warp *warp, const Instruction *in, DeviceStatus status, Subject subject);
// The words between these two name the place that was sighted.
void exec_begin_place(Note *note);
void exec_end_place(Note *note);
void exec_say_shared_byte(Note *note, const Variable *variable, size_t byte);
void exec_say_other_line(Note *note);
// Keeps the numbers of the access, from which the judge finds its cause.
void exec_sight(Note *note, const Warp *warp, const Instruction *in, unsigned lane,
                const Span *span, uint64_t offset);
void exec_say(Note *note, const char *format, ...) __attribute__((format(printf, 2, 3)));
// These add to the message: "thread 5", "thread 5 of block (1, 2)" and "block (1, 2)".
void exec_say_thread_index(Note *note, const Worker *worker, unsigned thread);
void exec_say_thread(Note *note, const Warp *warp, unsigned lane);
void exec_say_block(Note *note, const Worker *worker, uint64_t block);
void exec_say_variable(Note *note, const Variable *variable);
void exec_publish_notes(const Launch *launch, Worker *workers, size_t worker_count);

// ---- taint.c

void exec_taint(Warp *warp, const Instruction *load, unsigned lane, const Note *note);
// Call this before the instruction runs.
void exec_follow_taints(Warp *warp, const Instruction *in, uint32_t active);
void exec_clear_taints(const Frame *frame);

// ---- tracing.c

// As the frame's function starts.
void exec_trace_frame(Warp *warp, Frame *frame);
void exec_trace_argument(const Warp *warp, const Frame *to, Extent to_extent, const Frame *from,
                         Extent from_extent, unsigned lane);
// Call this before the instruction runs.
void exec_trace(Warp *warp, const Instruction *in, uint32_t active);

// ---- spoil.c

bool exec_may_spoil(const Worker *worker, const Instruction *in, unsigned space);
// Decides for one lane.
bool exec_spoils(Worker *worker, const Instruction *in, unsigned space);
// Below `count`.
uint64_t exec_other_index(Worker *worker, uint64_t index, uint64_t count);
uint64_t exec_other_offset(Worker *worker, const Span *span, uint64_t offset, uint64_t width);

// ---- async_copies.c

Action exec_start_copy, exec_commit_copies, exec_wait_for_copies;
bool exec_is_being_copied(const Worker *worker, size_t offset);

// ---- Actions

Action exec_evaluate, exec_trap, exec_unsupported, exec_order_grids, exec_read_clock, exec_sleep;
Action exec_read_active_mask, exec_read_barrier_result, exec_test_space;
Action exec_fence;
Action exec_access_carefully, exec_fetch_texels;
// Replaces exec_access_carefully in a finished load or store with the quickest way that suits it.
void exec_choose_transfer(Instruction *in);
// vprintf, malloc, free or __assertfail, if `call` has the right shape. Otherwise NULL.
Action *exec_find_builtin(const char *name, const Call *call);
