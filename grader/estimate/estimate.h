// estimate/ says how long each kernel of a CPU run would take on a named GPU, and why. The run
// gives how often each PTX statement was executed and what its addresses were like, the SASS gives
// the instructions that a GPU would really issue, and a profile gives that GPU's rates. It is only
// ever an estimate, and the judge cannot see it. docs/estimate.md has the method and its error.
#pragma once

#include "estimate/profile.h"
#include "evidence/code.h"
#include "evidence/record.h"

typedef struct {
    Place place;
    double share; // of the kernel's time, from 0 to 1
} LineCost;

// A table that a kernel only reads, and what the kernel would take with it somewhere else.
typedef struct {
    const char *symbol; // mangled; NULL for a buffer from cudaMalloc
    Place place;        // of its most frequent read
    Space space;        // where it is: constant or global
    uint64_t bytes;
    double microseconds[SPACE_COUNT]; // in constant, global and shared; 0 where it does not fit
} TableCost;

typedef LIST(TableCost) TableCosts;

// Everything is summed over the kernel's launches, and scaled up where only some blocks ran.
typedef struct {
    const char *name, *label; // mangled, and as the student wrote it
    uint64_t launches;
    uint64_t constant_turns, global_load_sectors, global_store_sectors, shared_load_turns;

    const char *no_estimate; // why there is no number, as a clause. The rest is then zero.
    double microseconds;
    const char *bound_by; // one of the words in docs/estimate.md, such as "constant-cache"
    const char *reason;   // a sentence
    bool thrashes;
    LIST(LineCost) lines; // the costliest first
    TableCosts tables;
} KernelCost;

typedef struct {
    const Profile *profile;
    LIST(KernelCost) kernels; // in the order of their first launches
    const char *no_estimate;  // why there is no total: the run's reason, or the first kernel's
    double microseconds;      // of all the kernels
} Costs;

// `architecture` is the one that `code` was built for.
Costs estimate_costs(Arena *arena, const Profile *profile, int architecture, const DeviceCode *code,
                     const Record *run);
// The grid's blocks over those that ran.
double scale_of(const LaunchCounts *counts);
// The kernel that takes longest, or NULL when none has a number.
const KernelCost *costliest_kernel(const Costs *costs);
