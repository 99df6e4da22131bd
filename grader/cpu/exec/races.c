// Each cell of shared memory, as small as the kernel's smallest access, remembers its last writer
// and its last two readers. Forgetting a reader can hide a race, but never invents one.
#include "cpu/exec/races.h"

#include "cpu/exec/access.h"

void exec_start_races(Worker *worker) {
    const Launch *launch = worker->launch;
    Races *races = &worker->races;
    races->orderings = exec_allocate_lines(worker, launch->warp_count * sizeof(Ordering));
    if (!launch->shared_bytes) return;
    races->cell_shift = (unsigned)__builtin_ctz(launch->kernel->narrowest_shared);
    races->cell_count = round_up((launch->shared_bytes >> races->cell_shift) + 1, 16);
    races->writers = exec_allocate_lines(worker, 3 * races->cell_count * sizeof(uint32_t));
    races->readers = races->writers + races->cell_count;
    races->other_readers = races->readers + races->cell_count;
    races->events = reallocate(NULL, EVENT_LIMIT * sizeof *races->events);
}

static void restart_events(Worker *worker) {
    Races *races = &worker->races;
    races->event = 0;
    races->any_fence = false;
    order_block(worker);
    for (unsigned i = 0; i < worker->launch->warp_count; i++) {
        races->orderings[i].whole = races->orderings[i].fenced = 0;
        races->orderings[i].detailed = false;
    }
}

void exec_reset_races(Worker *worker) {
    memset(worker->races.writers, 0, 3 * worker->races.cell_count * sizeof(uint32_t));
    restart_events(worker);
}

void exec_forget_events(Worker *worker) {
    Races *races = &worker->races;
    for (size_t i = 0; i < 3 * races->cell_count; i++)
        races->writers[i] = MIN(races->writers[i], LONG_AGO);
    restart_events(worker);
}

// `old = *p; ... atomicCAS(p, old, new)` and `if (x > *p) atomicMax(p, x)` are sound.
static bool tolerates_stale_read(const Instruction *atomic, const Instruction *read) {
    return atomic->access == ACCESS_ATOMIC && atomic->variant >= ATOMIC_AND &&
           read->access == ACCESS_LOAD;
}

static bool is_volatile(const Instruction *in) {
    return in->strong && in->access != ACCESS_ATOMIC;
}

static bool is_allowed(const Instruction *first, const Instruction *second, bool same_warp) {
    if (first->strong && second->strong) return true;
    if (same_warp && (is_volatile(first) || is_volatile(second))) return true;
    return is_one_store(first, second) || tolerates_stale_read(first, second) ||
           tolerates_stale_read(second, first);
}

const Variable *exec_shared_variable_at(const Launch *launch, size_t *offset) {
    const Function *kernel = launch->kernel;
    const Variable *found = NULL;
    size_t start = 0;
    for (size_t i = 0; i < kernel->module->shared_variables.count; i++) {
        size_t candidate = kernel->shared_offsets[i];
        if (candidate > *offset || (found && candidate <= start)) continue;
        found = kernel->module->shared_variables.items[i];
        start = candidate;
    }
    *offset -= start;
    return found;
}

static void report(Warp *warp, const Instruction *in, uint32_t stamp, uint32_t earlier,
                   size_t offset) {
    const Instruction *other = warp->worker->races.events[earlier >> THREAD_BITS];
    unsigned thread = earlier & THREAD_MASK, lane = stamp % LANES;
    if (is_allowed(other, in, thread / LANES == warp->index)) return;
    const Variable *variable = exec_shared_variable_at(warp->worker->launch, &offset);
    Note *note = exec_note(warp, in, lane, (Subject){SHARED_RACE, variable, other});
    if (!note) return;
    exec_sight(note, warp, in, lane, &(Span){.size = variable ? variable->visible.size : 0},
               offset);
    note->sighting.other_writes = other->access != ACCESS_LOAD;
    note->sighting.has_atomic = in->access == ACCESS_ATOMIC || other->access == ACCESS_ATOMIC;
    note->stamps[0] = stamp;
    note->stamps[1] = earlier;
    exec_say_thread(note, warp, lane);
    exec_say(note, " %s ", in->access == ACCESS_LOAD ? "reads" : "writes");
    exec_say_shared_byte(note, variable, offset);
    exec_say(note, " and ");
    exec_say_thread_index(note, warp->worker, thread);
    exec_say(note, " %s it", other->access == ACCESS_LOAD ? "reads" : "writes");
    exec_say_other_line(note);
    exec_say(note, ", with no __syncthreads() between them");
}

INLINE bool is_unordered(const Races *races, uint32_t earlier, uint32_t stamp) {
    return earlier >= races->current_from && ((earlier ^ stamp) & THREAD_MASK) &&
           !exec_is_ordered(races, earlier, stamp & THREAD_MASK);
}

INLINE void check_read(Warp *warp, const Instruction *in, uint32_t stamp, size_t offset) {
    Races *races = &warp->worker->races;
    size_t cell = offset >> races->cell_shift;
    size_t end = (offset + in->element_size) >> races->cell_shift;
    do {
        if (races->writers[cell] == NEVER) exec_report_unwritten(warp, in, stamp % LANES, offset);
        if (is_unordered(races, races->writers[cell], stamp))
            report(warp, in, stamp, races->writers[cell], offset);
        if (in->speculative) continue;
        if ((races->readers[cell] ^ stamp) & THREAD_MASK)
            races->other_readers[cell] = races->readers[cell];
        races->readers[cell] = stamp;
    } while (++cell < end);
}

static void write_cell(Warp *warp, const Instruction *in, uint32_t stamp, size_t offset,
                       bool changes) {
    Races *races = &warp->worker->races;
    size_t cell = offset >> races->cell_shift;
    uint32_t writer = races->writers[cell];
    if (writer == NEVER && in->access == ACCESS_ATOMIC && in->variant != ATOMIC_EXCH)
        exec_report_unwritten(warp, in, stamp % LANES, offset);
    if (!changes && writer != NEVER) {
        // Threads that write the same value may each read it back.
        if (is_unordered(races, writer, stamp)) races->writers[cell] = LONG_AGO;
        return;
    }
    const uint32_t earlier[] = {writer, races->readers[cell], races->other_readers[cell]};
    for (size_t i = 0; i < COUNT_OF(earlier); i++)
        if (is_unordered(races, earlier[i], stamp)) report(warp, in, stamp, earlier[i], offset);
    // An atomic must not hide a plain write from the atomics that follow.
    if (in->access != ACCESS_ATOMIC || writer < races->current_from ||
        races->events[writer >> THREAD_BITS]->strong)
        races->writers[cell] = stamp;
}

void exec_write_shared(Warp *warp, const Instruction *in, uint32_t stamp, size_t offset,
                       uint64_t value) {
    unsigned char *bytes = warp->worker->shared + offset;
    uint64_t changes = load_bytes(bytes, in->element_size) ^ value;
    unsigned cell_size = 1U << warp->worker->races.cell_shift;
    for (unsigned done = 0; done < in->element_size; done += cell_size)
        write_cell(warp, in, stamp, offset + done, changes >> 8 * done & low_bits(8 * cell_size));
    store_bytes(bytes, in->element_size, value);
}

void exec_check_shared_read(Warp *warp, const Instruction *in, uint32_t stamp, size_t offset) {
    check_read(warp, in, stamp, offset);
}

// The usual case, in which an element is one cell that was written before the last barrier.
INLINE bool note_plain_reads(const Races *races, uint32_t stamp, uint32_t lanes, size_t base,
                             const uint32_t *offsets) {
    const uint32_t *writers = races->writers + base / 4, from = races->current_from;
    uint32_t *readers = races->readers + base / 4, *others = races->other_readers + base / 4;
    EACH_LANE (lane, lanes) {
        uint32_t cell = offsets[lane] / 4, last = readers[cell];
        if (writers[cell] - LONG_AGO >= from - LONG_AGO) return false; // NEVER wraps round
        if ((last ^ (stamp + lane)) & THREAD_MASK) others[cell] = last;
        readers[cell] = stamp + lane;
    }
    return true;
}

void exec_check_shared_reads(Warp *warp, const Instruction *in, uint32_t lanes, size_t base,
                             const uint32_t *offsets) {
    const Races *races = &warp->worker->races;
    bool words = in->element_size == 4 && races->cell_shift == 2 && !in->speculative;
    uint32_t stamp = begin_event(warp, in);
    for (size_t i = 0; i < in->element_count; i++, base += in->element_size) {
        if (!(in->used_elements >> i & 1)) continue;
        if (words && base % 4 == 0 && note_plain_reads(races, stamp, lanes, base, offsets))
            continue;
        EACH_LANE (lane, lanes) check_read(warp, in, stamp + lane, base + offsets[lane]);
    }
}

void exec_write_shared_lanes(Warp *warp, const Instruction *in, const unsigned char *registers,
                             uint32_t lanes, size_t base, const uint32_t *offsets) {
    uint32_t stamp = begin_event(warp, in);
    for (size_t i = 0; i < in->element_count; i++, base += in->element_size)
        EACH_LANE (lane, lanes)
            exec_write_shared(warp, in, stamp + lane, base + offsets[lane],
                              read_source(in, registers, i + 1, lane));
}
