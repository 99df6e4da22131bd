// Which launches do a call's work, as against those that are only there to be seen. It follows the
// outputs backwards, through the copies that fetched them, to the kernels that wrote them.
#include "judge/facts/facts.h"

// Something that a later step reads: the bytes of one allocation, up to `end`.
typedef struct {
    uint64_t start, end;
} Range;

typedef struct {
    const Order *order;
    LIST(Range) wanted;
    bool by_host; // an output is not filled by a copy, so whatever the host can read is wanted
} Trace;

static void want(Trace *trace, const Address *address, uint64_t end) {
    if (address->size)
        *PUSH(trace->order->arena, trace->wanted) = (Range){address->start, address->start + end};
}

static bool is_wanted(const Trace *trace, const Address *address) {
    bool host_reads = address->in == IN_HOST || address->in == IN_PINNED ||
                      address->in == IN_MANAGED || address->in == IN_UNKNOWN;
    if (address->in == IN_ARGUMENT || (host_reads && trace->by_host)) return true;
    EACH (range, trace->wanted)
        if (range->start == address->start && address->start + address->offset < range->end)
            return true;
    return false;
}

static bool is_filled_by_copies(const Order *order, const Call *call, const Argument *output) {
    uint64_t bytes = 0;
    EACH (work, order->work)
        if (work->queued->call == call->number && work->event->to.in == IN_ARGUMENT &&
            same(work->event->to.name, output->name))
            bytes += work->event->bytes;
    return bytes >= argument_bytes(output);
}

static bool stores_to_global(const Functions *functions) {
    EACH (function, *functions)
        EACH (access, (*function)->accesses)
            if (access->stores && (access->space == SPACE_GLOBAL || access->space == SPACE_GENERIC))
                return true;
    return false;
}

// Where it cannot be told what a kernel writes to, it gets the benefit of the doubt.
static bool writes_wanted(const Trace *trace, const Work *launch, const Function *kernel,
                          const Functions *reached) {
    bool is_known = false;
    EACH (argument, launch->event->arguments) {
        const Parameter *parameter = parameter_of(kernel, argument);
        bool is_written = parameter && parameter->is_written;
        if ((is_written || argument->is_member) && argument->address.size &&
            is_wanted(trace, &argument->address))
            return true;
        is_known = is_known || is_written;
    }
    if (!launch->counted) return !is_known && stores_to_global(reached);
    bool stores = false;
    EACH (touch, launch->counted->touches) {
        stores = stores || touch->stores;
        EACH (range, trace->wanted)
            if (touch->stores && range->start <= touch->address && touch->address < range->end)
                return true;
    }
    return !is_known && (stores || stores_to_global(reached));
}

// The bytes of data that it read, or without the CPU's counts, its threads.
static double size_of(const Order *order, const Work *launch, const Functions *reached,
                      bool is_counted) {
    const Event *event = launch->event;
    if (!is_counted)
        return reads_space(reached, SPACE_CONSTANT)
                   ? (double)(event->grid[0] * event->grid[1] * event->grid[2]) *
                         (double)threads_in_block(event)
                   : 0;
    double data = 1;
    bool reads_table = false;
    for (size_t i = launch->counted->first_load; i < launch->counted->end_load; i++) {
        const LoadCount *load = &order->run->loads.items[i];
        reads_table = reads_table || load->space == SPACE_CONSTANT;
        if (load->space == SPACE_GLOBAL || load->space == SPACE_TEXTURE)
            data += (double)load->distinct_total * (double)load->width;
    }
    return reads_table ? data : 0;
}

static void trace_back(Trace *trace, const Call *call, bool all_wanted, double *shares) {
    const Order *order = trace->order;
    const DeviceCode *code = order->code;
    bool is_counted = true;
    EACH (work, order->work)
        if (work->queued->call == call->number && work->event->kernel && !work->counted)
            is_counted = false;
    for (size_t i = order->work.count; i-- > 0;) {
        const Work *work = &order->work.items[i];
        const Event *event = work->event;
        if (work->queued->call != call->number) continue;
        // Of a copy with rows, only the first is on record.
        if (is_copy(event) && is_wanted(trace, &event->to))
            want(trace, &event->from,
                 trace->by_host ? event->from.size : event->from.offset + event->bytes);
        const Function *kernel = kernel_of(code, event);
        if (!kernel) continue;
        Functions reached = {0};
        add_reachable(order->arena, code, kernel, &reached);
        if (!all_wanted && !writes_wanted(trace, work, kernel, &reached)) continue;
        shares[i] = size_of(order, work, &reached, is_counted);
        EACH (argument, event->arguments) want(trace, &argument->address, argument->address.size);
    }
}

static double sum_of(const Order *order, const double *shares) {
    double sum = 0;
    for (size_t i = 0; i < order->work.count; i++) sum += shares[i];
    return sum;
}

double *shares_of_work(const Order *order, const Call *call) {
    double *shares = arena_allocate(order->arena, order->work.count * sizeof *shares);
    Trace trace = {.order = order};
    EACH (argument, call->arguments)
        if (is_output(argument) && !is_filled_by_copies(order, call, argument))
            trace.by_host = true;
    trace_back(&trace, call, false, shares);
    // The results are right, so they came in some way that is not on record.
    if (sum_of(order, shares) == 0) trace_back(&trace, call, true, shares);
    double total = sum_of(order, shares);
    for (size_t i = 0; total > 0 && i < order->work.count; i++) shares[i] /= total;
    return shares;
}
