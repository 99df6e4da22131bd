// What is unwise in an answer that passes. None of it fails a check.
#include "judge/rules/rules.h"

static bool is_buffer_of(const Event *event, uint64_t start) {
    EACH (argument, event->arguments)
        if (argument->address.start == start) return true;
    return event->from.start == start || event->to.start == start;
}

// cudaFreeAsync waits for nothing, so it is not recorded as OP_FREE.
static bool frees(const Event *event, uint64_t start) {
    return (event->operation == OP_FREE || event->operation == OP_OTHER) &&
           event->from.start == start;
}

// ---- An order that CUDA does not promise

// Memory that is freed and allocated again is another buffer at the same address.
static bool buffer_is_freed_between(const Work *first, const Work *second) {
    for (const Event *event = first->queued; event < second->queued; event++)
        if (event->operation == OP_FREE && event->from.start &&
            is_buffer_of(first->event, event->from.start) &&
            is_buffer_of(second->event, event->from.start))
            return true;
    return false;
}

// It is reported at the call that happens to wait for the work.
static void report_reliance(const Facts *facts, const Work *work, const Work *later,
                            Violations *found) {
    const Event *wait = facts->order.work.items[number_of(&facts->promised_order, work)].awaited;
    if (!wait || !wait->name || wait == work->awaited ||
        has_violation(found, KIND_UNPROMISED_ORDER, wait->place))
        return;
    Violation *made =
        violate(found, VIOLATION_UNPROMISED_ORDER, KIND_UNPROMISED_ORDER, wait->place);
    made->event = wait;
    made->work = work;
    made->other = later;
}

static void check_promised_order(const Facts *facts, Violations *found) {
    const Order *order = &facts->promised_order;
    if (!order->is_whole || order->from_second_thread) return;
    Violations races = {.arena = facts->arena};
    find_races(order, &races);
    EACH (race, races) {
        const Work *first = race->work, *second = race->other;
        if (second && second < first) first = race->other, second = race->work;
        if (!second || race->kind != KIND_STREAM_RACE || !buffer_is_freed_between(first, second))
            report_reliance(facts, first, second, found);
    }
    // The runner waits at the end of each call, when the host has long used the results.
    EACH (work, order->work)
        if (writes_where_host_reads(order, work->event) &&
            (!work->awaited ||
             (work->awaited->operation == OP_WAIT_DEVICE && !work->awaited->name)))
            report_reliance(facts, work, NULL, found);
}

// ---- Buffers

static bool is_freed(const Record *run, const Event *allocation) {
    for (const Event *event = allocation; event < run->events.items + run->events.count; event++)
        if (frees(event, allocation->buffer.start) ||
            (is_reset(event) && event->context == allocation->context))
            return true;
    return false;
}

// An entry point may keep a buffer for its next call, so there it takes a line that leaves buffers
// behind in more than one call.
static void check_leaks(const Facts *facts, const Record *run, Violations *found) {
    LIST(const Event *) firsts = {0}; // of each line
    EACH (event, run->events) {
        if (!event->buffer.size || !event->place.file || is_freed(run, event)) continue;
        const Event *first = NULL;
        EACH (known, firsts)
            if (same_place((*known)->place, event->place)) first = *known;
        if (!first) first = *PUSH(facts->arena, firsts) = event;
        if ((!facts->lesson || event->call != first->call) &&
            !has_violation(found, KIND_LEAKED_BUFFER, event->place))
            violate(found, VIOLATION_LEAK, KIND_LEAKED_BUFFER, event->place)->event = first;
    }
}

// A kernel can reach a buffer that it was not given through a texture, or by a pointer that it
// finds in memory or that lies just outside the buffer.
static bool may_use_any_buffer(const Facts *facts, const Event *launch) {
    const Function *kernel = kernel_of(facts->code, launch);
    if (!kernel) return true;
    EACH (argument, launch->arguments) {
        const Parameter *parameter = parameter_of(kernel, argument);
        if (!argument->address.size && argument->address.in != IN_NULL && parameter &&
            parameter->is_address)
            return true;
    }
    Functions reached = {0};
    add_reachable(facts->arena, facts->code, kernel, &reached);
    EACH (function, reached)
        EACH (access, (*function)->accesses)
            if (access->space == SPACE_TEXTURE ||
                ((access->space == SPACE_GLOBAL || access->space == SPACE_GENERIC) &&
                 (!access->parameter || *function != kernel)))
                return true;
    return false;
}

static bool may_be_read(const Facts *facts, const Record *run, const Event *copy) {
    uint64_t start = copy->to.start;
    for (const Event *event = copy + 1; event < run->events.items + run->events.count; event++) {
        if (frees(event, start)) return false;
        if (event->operation == OP_LAUNCH_GRAPH || event->from.start == start ||
            (event->kernel && (is_buffer_of(event, start) || may_use_any_buffer(facts, event))))
            return true;
    }
    return false;
}

static bool is_upload_to_buffer(const Event *event) {
    return is_copy(event) && !event->captured && event->bytes && event->to.in == IN_DEVICE &&
           (is_pageable(&event->from) || event->from.in == IN_PINNED);
}

// A line counts only if none of its copies is read.
static void check_unread_copies(const Facts *facts, const Record *run, Violations *found) {
    LIST(Place) judged = {0};
    const Event *end = run->events.items + run->events.count;
    EACH (copy, run->events) {
        bool is_new = copy->place.file && is_upload_to_buffer(copy), is_read = false;
        EACH (place, judged) is_new = is_new && !same_place(*place, copy->place);
        if (!is_new) continue;
        *PUSH(facts->arena, judged) = copy->place;
        for (const Event *other = copy; other < end && !is_read; other++)
            is_read = is_upload_to_buffer(other) && same_place(other->place, copy->place) &&
                      may_be_read(facts, run, other);
        if (!is_read)
            violate(found, VIOLATION_UNREAD_COPY, KIND_UNREAD_COPY, copy->place)->event = copy;
    }
}

// ---- A program that gives up

// The spoiled and the deprived pass expect wrong outputs. A program that gives up leaves those
// whether or not its kernels do the work.
static void check_work_is_shown(const Facts *facts, Violations *found) {
    for (Pass pass = PASS_SPOILED; pass <= PASS_DEPRIVED && !found->count; pass++) {
        const Record *run = pass == PASS_SPOILED ? facts->cpu_run : facts->run;
        if (run->abandoned[pass].call || (!run->finished && broke_down(facts, run, pass)))
            violate(found, VIOLATION_WORK_NOT_SHOWN, KIND_WORK_NOT_SHOWN,
                    run->abandoned[pass].call ? run->abandoned[pass].place : run->place)
                ->pass = pass;
    }
}

void check_advice(const Facts *facts, Violations *found) {
    check_work_is_shown(facts, found);
    check_promised_order(facts, found);
    const Record *run = facts->order.run;
    bool got_to_end = run->finished || run->pass > PASS_ORDINARY;
    if (!got_to_end || !facts->order.is_whole || run->flooded) return;
    check_leaks(facts, run, found);
    // On a GPU, a user's program can launch kernels that we never see, such as a library's.
    if (facts->lesson || run->on_cpu) check_unread_copies(facts, run, found);
}
