#include "class/waiting.h"

// In seconds, so that one slow neighbour does not keep a whole batch from its results.
static const double LONGEST_WAIT = 15;

size_t places_needed(size_t width) {
    return width + BATCH_SIZE + MIN(width, 64);
}

static bool is_at(const Worker *worker, Phase phase) {
    return worker->process && worker->process->running && worker->phase == phase;
}

static void end_batch(WaitingRoom *room, Batch *batch) {
    finish_batch(batch);
    for (size_t i = 0; i < room->count; i++)
        if (is_at(room->workers[i], PHASE_IN_BATCH) && room->workers[i]->batch == batch)
            room->workers[i]->phase = PHASE_READY;
}

size_t notice_waiters(WaitingRoom *room) {
    size_t newcomers = 0;
    for (size_t i = 0; i < room->count; i++) {
        Batch *batch = &room->batches[i];
        if (batch->process && !batch->process->running) end_batch(room, batch);
        Worker *worker = room->workers[i];
        if (is_busy(worker) && !worker->is_idle) worker->is_idle = has_begun_to_wait(worker);
        if (!is_at(worker, PHASE_STARTED) || !has_offered_cubin(worker)) continue;
        worker->phase = PHASE_WAITING;
        worker->waiting_since = seconds_now();
        newcomers++;
    }
    return newcomers;
}

size_t running_batches(const WaitingRoom *room) {
    size_t running = 0;
    for (size_t i = 0; i < room->count; i++) running += room->batches[i].process != NULL;
    return running;
}

static bool is_batch_due(const WaitingRoom *room, bool more_to_come) {
    size_t waiting = 0;
    for (size_t i = 0; i < room->count; i++) {
        const Worker *worker = room->workers[i];
        more_to_come = more_to_come || is_at(worker, PHASE_STARTED);
        if (!is_at(worker, PHASE_WAITING)) continue;
        if (++waiting == BATCH_SIZE || seconds_now() - worker->waiting_since > LONGEST_WAIT)
            return true;
    }
    return waiting && !more_to_come;
}

static void begin_batch(WaitingRoom *room) {
    Batch *batch = room->batches;
    while (batch->process) batch++;
    Strings folders = {0};
    for (size_t i = 0; i < room->count && folders.count < BATCH_SIZE; i++) {
        Worker *worker = room->workers[i];
        if (!is_at(worker, PHASE_WAITING)) continue;
        strings_add(&batch->arena, &folders, worker->folder);
        worker->phase = PHASE_IN_BATCH;
        worker->batch = batch;
    }
    start_batch(batch, room->shop, folders);
    if (!batch->process) end_batch(room, batch);
}

void start_due_batch(WaitingRoom *room, bool more_to_come) {
    if (is_batch_due(room, more_to_come)) begin_batch(room);
}

bool release_longest_waiter(WaitingRoom *room) {
    Worker *longest = NULL;
    for (size_t i = 0; i < room->count; i++) {
        Worker *worker = room->workers[i];
        if (is_at(worker, PHASE_READY) && worker->is_idle &&
            (!longest || worker->waiting_since < longest->waiting_since))
            longest = worker;
    }
    if (longest) release_worker(longest);
    return longest != NULL;
}
