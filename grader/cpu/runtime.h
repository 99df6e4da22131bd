// cpu/ is libbank3cpu.so, which stands in for NVIDIA's runtime where there is no GPU. api/ has the
// CUDA functions, and exec/ interprets the kernels' PTX; device.h is all that lies between the two.
// Unlike a GPU, it reports bad addresses and races with their source lines, and counts every
// access.
//
// This file is what the library offers beside the CUDA runtime API. The runner loads the library,
// calls bank3_cpu_start once, and only then loads the student's program.
#pragma once

#include "evidence/access.h"
#include "evidence/sighting.h"
#include "evidence/trace.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Something that a GPU would hide, or report only as an error number.
typedef struct {
    const char *kind;       // a finding kind: "out-of-bounds", "shared-race", "unsupported", ...
    const char *kernel;     // mangled; NULL when the subject is the host call in progress
    const char *symbol;     // mangled name of the variable concerned, or NULL
    const char *file;       // as the PTX names it, followed out of inlined toolkit headers, or NULL
    int line;               // 0 when unknown
    int other_line;         // the other side of a race, which the message names too; or 0
    const char *other_file; // of that line
    const char *caller_file; // with caller_line, where the function at `line` was inlined; or NULL
    int caller_line;
    int barrier_line;    // of the divergent barrier that caused this race or hang, or 0
    const char *message; // one plain sentence with the values: which thread, which index, how far
    uint64_t address;    // of an access far outside any buffer, or 0
    bool out_of_time;    // a "timeout" by the clock, which a faster machine might not have
    bool is_slow;        // and blocks were still finishing, so no loop is known to be endless
    bool awaits_copy;    // "unwritten-shared" because an asynchronous copy was not waited for
    bool on_any_backend; // "unsupported" by the check itself, so that a GPU would not help
    Sighting sighting;
} CpuObservation;

// What one load instruction did during one launch.
typedef struct {
    const char *kernel, *file;
    int line;
    Space space;        // where the addresses led; a generic load may be reported once for each
    bool generic;       // the instruction itself names no space
    const char *symbol; // mangled name of the variable read, or NULL
    unsigned width;     // bytes for each lane
    uint64_t warp_reads;
    uint64_t distinct_total; // distinct addresses in a warp, summed over warp_reads
    unsigned distinct_most;
    uint32_t worst_lanes;       // the active lanes of a read that had distinct_most addresses
    uint64_t worst_offsets[32]; // and their byte offsets in the variable or buffer
    uint64_t constant_bytes;    // distinct bytes of constant memory touched
    uint64_t first_byte;        // for constant memory: all that was read of `symbol` lies from
    uint64_t end_byte;          // first_byte up to, but not including, end_byte
    uint64_t first_address;     // in global memory, in the launch's first block; or 0
    bool only_copied;           // a constant that is stored to global memory, and has no other use
} CpuLoadCount;

// What one load, store or atomic cost during one launch. AccessCount in evidence/record.h explains
// it.
typedef struct {
    const char *function, *file, *symbol; // the last two may be NULL
    size_t statement;
    int line;
    Direction direction;
    Space space;
    unsigned width;
    bool fixed_address;
    uint64_t requests, lanes, cost;
    size_t buffer, buffer_size;
    unsigned shown_cost;
    uint32_t shown_lanes;
    uint64_t shown_offsets[32];
} CpuAccessCount;

// See BasicBlockCount in evidence/record.h.
typedef struct {
    const char *function;
    size_t first_statement, end_statement;
    uint64_t warps;
} CpuBasicBlock;

// The first global address that one plain load or store reached in the launch's first block.
typedef struct {
    uint64_t address;
    bool stores;
} CpuTouch;

typedef struct {
    const char *kernel;
    const CpuLoadCount *loads;
    size_t load_count;
    uint64_t constant_bytes; // distinct bytes of constant memory touched by the whole launch
    uint64_t constant_lines; // distinct 64-byte lines
    uint64_t atomics;        // on global memory, lane by lane
    uint64_t tag;            // of the call that launched the kernel, or the graph it is in
    const CpuTouch *touches;
    size_t touch_count;
    // Where the first block first stored a value from constant memory as it was, for each store.
    const uint64_t *constant_copies;
    size_t constant_copy_count;
    uint64_t blocks_run; // every count is of these alone
    // Data steers it, and some of that was left unwritten by an earlier sample.
    bool is_misled;
    unsigned grid[3], block[3];
    unsigned storing_grid[3]; // see LaunchCounts in evidence/record.h
    size_t dynamic_shared_bytes;
    const CpuAccessCount *accesses;
    size_t access_count;
    const CpuBasicBlock *basic_blocks;
    size_t basic_block_count;
} CpuLaunchCounts;

// Which reads get another entry of their array than the one that they ask for.
typedef struct {
    unsigned memories; // a set of spaces; in parameters and registers, only lookups are spoiled
    bool only_lookups; // reads whose place comes from data that the kernel has read
    unsigned one_in;   // of those, chosen at random for each lane; at least 1
} CpuSpoiling;

// Has a program's kernels changed in one way as they are loaded. See ptx/edits.h.
typedef struct {
    size_t skipped;
    Edit edit; // filled in once it is made, or beforehand for an edit to the launches
} CpuExperiment;

typedef struct {
    int runtime_version; // of the toolkit that built the program, as CUDART_VERSION: 13000
    int architecture;    // the compute capability to report: 90
    // With -rdc the registered binary holds no PTX, so the files are named here.
    const char *const *ptx_files;
    size_t ptx_file_count;
    unsigned threads;      // for blocks; 0 means one for each core
    double kernel_seconds; // a launch that computes for longer is a "timeout"; 0 means never
    // Kernels run when something waits for them, so these may be called from any thread and at
    // exit, though never two at once. They must not call CUDA. Either may be NULL. Each distinct
    // observation is made once.
    void (*observe)(const CpuObservation *observation);
    void (*counted)(const CpuLaunchCounts *counts);
    CpuSpoiling spoiling;
    unsigned multiprocessors; // to report, so that a grid is sized as on a GPU; 0 for the usual few
    bool samples;  // a large launch runs only some of its blocks, so its results are wrong
    bool traces;   // blocks run one by one, and every value is followed
    bool is_check; // of a lesson, so a mistake that we could not see must not pass
    CpuExperiment *experiment; // or NULL
    int devices;               // up to MOST_DEVICES; 0 means one
} CpuSettings;

typedef void CpuStart(const CpuSettings *settings);
CpuStart bank3_cpu_start;

// While `quiet`, this thread's calls are the grader's own: they observe nothing, do not count as
// uploads, and leave the last error as it was. A wait for the device is one for all devices.
typedef void CpuSetQuiet(bool quiet);
CpuSetQuiet bank3_cpu_set_quiet;

// Names this thread's calls from now on, so that the counts of a launch that runs later can be
// matched with the call that asked for it.
typedef void CpuSetTag(uint64_t tag);
CpuSetTag bank3_cpu_set_tag;

// For the kernels that run from now on.
typedef void CpuSetSpoiling(const CpuSpoiling *spoiling);
CpuSetSpoiling bank3_cpu_set_spoiling;

// With `traces`, this begins each call of the entry point. `output` is the host's value to trace,
// or NULL. Gives the STEP_COUNT steps found since the last time, or NULL if there was too much to
// keep.
typedef const TraceStep *CpuTrace(const void *output);
CpuTrace bank3_cpu_trace;
