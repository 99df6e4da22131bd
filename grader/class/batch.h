// Workers that have compiled their answers wait, idle, for one nvdisasm to list them all.
// Whatever goes wrong with that, a worker is merely left to run nvdisasm for itself.
#pragma once

#include "class/joint.h"
#include "class/worker.h"

enum { BATCH_SIZE = 16 };

typedef struct {
    Arena arena;
    const char *folder, *mark;
    Strings members; // their workers' folders
    Excerpts excerpts;
    Process *process; // NULL when there is nothing to share
} Batch;

bool has_offered_cubin(const Worker *worker);
// It may have a program to run first.
bool has_begun_to_wait(const Worker *worker);
// `folders` are those of the waiting workers.
void start_batch(Batch *batch, const Workshop *shop, Strings folders);
// Once its process has ended: leaves each listing in its worker's folder, and empties the batch.
void finish_batch(Batch *batch);

// The worker's own side, as a ListingSource whose context is its folder.
bool offer_cubin(Arena *arena, const void *folder, Bytes cubin);
const char *await_listing(Arena *arena, const void *folder);
