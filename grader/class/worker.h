// One answer is checked by a bank3 of its own, in a folder that holds nothing else. Its orders come
// in a file, because any process can read another's arguments.
#pragma once

#include "check/machine.h"
#include "class/plan.h"
#include "class/result.h"

typedef struct {
    const Course *course;
    Machine machine;
    unsigned seconds; // for each call
    bool confined;
    Strings hidden; // the instructor's files, wherever they lie
} Workshop;

// The descriptor that a waiting worker watches: see Command.waits.
enum { WORKER_RELEASE = 3 };

// One that shares its disassembly goes through them all. It needs no core in the middle three,
// once it has said that it is idle.
typedef enum { PHASE_STARTED, PHASE_WAITING, PHASE_IN_BATCH, PHASE_READY, PHASE_RELEASED } Phase;

typedef struct {
    Arena arena;
    const char *folder;
    Process *process;
    Phase phase;
    bool is_idle;
    double waiting_since;
    const void *batch;
} Worker;

typedef struct {
    const char *name; // for CUDA_VISIBLE_DEVICES, or NULL to leave that as it is
    const char *turn; // see RunnerSetup
} GpuShare;

// For a check with no answer, it is the lesson's own solution that is checked.
void start_worker(Worker *worker, const Workshop *shop, const Class *class, const Check *check,
                  GpuShare gpu, bool shares_disassembly);
bool is_busy(const Worker *worker);
void release_worker(Worker *worker);
// Once its process has ended. The result lives until dismiss_worker.
Result worker_result(Worker *worker);
void dismiss_worker(Worker *worker);

// The worker's own side.
int do_job(Arena *arena, const char *job_file);
