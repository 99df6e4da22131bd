// CUDA calls that failed, whether or not the program looked.
#include "judge/explain/constants.h"

#include <inttypes.h>

enum { MOST_THREADS = 1024 };
enum { HOST_TO_DEVICE = 1, DEVICE_TO_HOST, DEVICE_TO_DEVICE };

static const char *error_words(const Explainer *ex, const Event *event) {
    const char *meaning = event->result == ILLEGAL_ADDRESS ? "illegal address" : event->meaning;
    return format(ex->arena, "%s (CUDA error %d)", meaning, event->result);
}

Functions reached_by(const Explainer *ex, const Event *event) {
    Functions reached = {0};
    const Function *kernel = kernel_of(ex->facts->code, event);
    if (kernel) add_reachable(ex->arena, ex->facts->code, kernel, &reached);
    return reached;
}

static const char *subject_of(const Explainer *ex, const Event *event) {
    if (event->kernel) return format(ex->arena, "the launch of %s()", label_of(ex, event->kernel));
    return event->name && event->operation != OP_LAST_ERROR ? event->name : "a CUDA call";
}

void explain_kernel_fault(Explainer *ex, Explanation *about, const Violation *violation) {
    const Event *noticed = violation->event, *launch = NULL;
    Strings suspects = {0};
    for (const Event *event = ex->facts->run->events.items; event < noticed; event++) {
        if (event->operation == OP_WAIT_DEVICE || event->operation == OP_COPY) suspects.count = 0;
        if (!event->kernel || event->result) continue;
        launch = event;
        strings_add_once(ex->arena, &suspects, event->kernel);
    }
    const char *who = launch && suspects.count <= 1
                          ? format(ex->arena, "%s()", label_of(ex, launch->kernel))
                          : "a kernel";
    if (launch) move_to(about, launch->place);
    if (noticed->result == MISALIGNED_ADDRESS) about->kind = KIND_MISALIGNED;
    say_as_summary(about, "%s stopped: %s", who, error_words(ex, noticed));
    if (noticed->result == ILLEGAL_ADDRESS)
        add_note(about,
                 "A thread used an address that is not device memory: a host pointer, a null one, "
                 "or an index far out of range.");
    if (noticed->result == MISALIGNED_ADDRESS) add_note(about, ALIGNMENT_NOTE);
    if (noticed->result == FAILED_ASSERTION || noticed->result == LAUNCH_FAILURE)
        add_note(about, "A thread reached a failed assert or a trap.");
    if (noticed->place.file)
        add_note(
            about,
            "A launch does not wait for its kernel, so the error came back from %s on line %d.",
            subject_of(ex, noticed), noticed->place.line);
}

void explain_gpu_failure(Explainer *ex, Explanation *about, const Violation *violation) {
    say(about, "the GPU cannot run this program: %s. Try `make doctor`, or BACKEND=cpu",
        error_words(ex, violation->event));
    if (violation->event->result == NO_CODE_FOR_DEVICE)
        add_note(about, "The program was built for sm_%d, and holds no code that this GPU can run.",
                 ex->facts->evidence->architecture);
}

// The sizes are right, and it is the array itself that is longer than the symbol.
static bool explain_outgrown(Explainer *ex, Explanation *about, const Event *copy) {
    if (!same(copy->by_symbol, "to") || copy->offset || copy->from.in != IN_ARGUMENT ||
        copy->bytes != copy->from.size)
        return false;
    add_note(about,
             "In %s, `%s` is longer than that, and a symbol cannot grow. %s the length first, and "
             "send what does not fit another way.",
             call_words(ex, copy->call), copy->from.name,
             copy->bytes > BANK_BYTES
                 ? "No constant can be that large, so test"
                 : "If there is a longest, declare room for it. Otherwise test");
    return true;
}

static bool explain_overrun(Explainer *ex, Explanation *about, const Event *event) {
    uint64_t first_byte;
    const Address *end = overrun_end(event, &first_byte);
    if (!end) return false;
    about->kind = KIND_COPY_OUT_OF_RANGE;
    about->explains |= SYMPTOM_OVERRUN; // the buffer is too small for the kernel as well
    if (explain_mismatch(ex, about, event)) return true;
    say(about, "%s copies %" PRIu64 " bytes %s byte %" PRIu64 " of %s, which has only %" PRIu64,
        event->name, event->bytes, end == &event->to ? "to" : "from", first_byte,
        *end->name ? format(ex->arena, "`%s`", subject_label(about, end->name)) : "a buffer",
        end->size);
    if (!explain_misplaced_kind(ex, about, event) && !explain_outgrown(ex, about, event))
        add_note(about, "Sizes and offsets are in bytes, and the copy has to fit at both ends.");
    return true;
}

static void explain_ends(Explanation *about, const Event *copy) {
    bool to_device = copy->kind == HOST_TO_DEVICE || copy->kind == DEVICE_TO_DEVICE;
    bool from_device = copy->kind == DEVICE_TO_HOST || copy->kind == DEVICE_TO_DEVICE;
    bool is_destination = to_device && is_pageable(&copy->to);
    if (copy->to.in == IN_NULL || copy->from.in == IN_NULL)
        add_note(about, "The %s is a null pointer.",
                 copy->to.in == IN_NULL ? "destination" : "source");
    else if (is_destination || (from_device && is_pageable(&copy->from)))
        add_note(about,
                 "The kind says that the %s is device memory, but it is host memory. The "
                 "destination comes first, and the kind goes from the source to it.",
                 is_destination ? "destination" : "source");
    else if (copy->to.in == IN_UNKNOWN || copy->from.in == IN_UNKNOWN)
        add_note(about, "The %s is in no buffer that is allocated at this point.",
                 copy->to.in == IN_UNKNOWN ? "destination" : "source");
}

static void explain_invalid_value(Explainer *ex, Explanation *about, const Event *event) {
    const Address *shadow = event->by_symbol              ? NULL
                            : event->to.in == IN_SHADOW   ? &event->to
                            : event->from.in == IN_SHADOW ? &event->from
                                                          : NULL;
    uint64_t threads = threads_in_block(event);
    if (event->operation == OP_FREE && (shadow || event->from.in == IN_SYMBOL)) {
        about->kind = KIND_HOST_ACCESS;
        say(about, "%s is given `%s`, which was never allocated", event->name,
            subject_label(about, event->from.name));
        point_at(ex, about, about->symbol);
        add_note(about,
                 "A __constant__ or __device__ variable lasts as long as the program. "
                 "Delete this %s.",
                 event->name);
    } else if (shadow) {
        about->kind = KIND_HOST_ACCESS;
        say(about, "%s is given `%s` as if it were device memory", event->name,
            subject_label(about, shadow->name));
        point_at(ex, about, about->symbol);
        add_note(about, STAND_IN_NOTE);
        add_note(about, event->operation == OP_FILL
                            ? "Upload the values with cudaMemcpyToSymbol, or fill the address that "
                              "cudaGetSymbolAddress gives."
                        : shadow == &event->to ? "Use cudaMemcpyToSymbol."
                                               : "Use cudaMemcpyFromSymbol.");
    } else if (event->kernel && threads > MOST_THREADS) {
        add_note(about, "A block has at most 1024 threads, and in %s this one has %" PRIu64 ".",
                 call_words(ex, event->call), threads);
    } else if (event->kernel && !(threads && event->grid[0] && event->grid[1] && event->grid[2])) {
        add_note(about, "In %s the launch has no threads at all. Round the number of blocks up.",
                 call_words(ex, event->call));
    } else if (event->kernel) {
        add_note(about,
                 "The grid, the block or the shared memory is larger than the device allows. More "
                 "than 48 KB of shared memory has to be allowed first, with cudaFuncSetAttribute.");
    } else if (event->operation == OP_FREE) {
        add_note(about,
                 "That pointer did not come from the matching allocation, or was freed already.");
    } else if (!explain_overrun(ex, about, event) && is_copy(event)) {
        explain_ends(about, event);
    }
}

void explain_failed_call(Explainer *ex, Explanation *about, const Violation *violation) {
    const Event *event = violation->event;
    if (explain_values_in_pointer(ex, about, event)) return;
    say_as_summary(about, "%s failed: %s", subject_of(ex, event), error_words(ex, event));
    point_at(ex, about, event->kernel ? label_of(ex, event->kernel) : event->name);
    if (explain_driver_error(ex, about, event) || explain_device_error(ex, about, event)) return;
    if (event->result == INVALID_SYMBOL && event->by_symbol) {
        about->kind = KIND_INVALID_SYMBOL;
        explain_invalid_symbol(ex, about, event);
    } else if (event->result == INVALID_VALUE || event->result == INVALID_CONFIGURATION) {
        explain_invalid_value(ex, about, event);
    } else if (event->result == INVALID_DIRECTION) {
        add_note(about, "The kind does not suit the call. For a symbol, leave it out.");
    } else if (event->result == OUT_OF_MEMORY) {
        add_note(about,
                 "It asked for %" PRIu64
                 " bytes. Check the size, and free what earlier calls allocated.",
                 event->bytes);
    } else if (event->result >= FIRST_CAPTURE_ERROR && event->result <= LAST_CAPTURE_ERROR) {
        about->kind = KIND_CAPTURE_ERROR;
        add_note(
            about,
            "While a stream is being captured, work has to be queued on it with the Async calls.");
    }
    if (event->operation == OP_LAST_ERROR)
        add_note(about,
                 "The error was left by an earlier call. Check what each one returns to find it.");
}

void explain_too_many_registers(Explainer *ex, Explanation *about, const Violation *violation) {
    const Event *event = violation->event;
    const Function *kernel = kernel_of(ex->facts->code, event);
    const Layout *layout = find_layout(ex->facts->code, kernel->module, kernel->name);
    say_as_summary(about, "%s needs more registers than a GPU has (CUDA error %d)",
                   subject_of(ex, event), OUT_OF_RESOURCES);
    point_at(ex, about, kernel->label);
    add_note(about,
             "Each thread uses %u registers, so a block can have %u threads at most. This one has "
             "%" PRIu64 ". Make the block smaller.",
             layout->registers, most_threads_of(layout), threads_in_block(event));
}

void explain_silent_overrun(Explainer *ex, Explanation *about, const Violation *violation) {
    const Event *event = violation->event;
    if (explain_values_in_pointer(ex, about, event)) return;
    explain_overrun(ex, about, event);
    if (about->kind == KIND_COPY_OUT_OF_RANGE)
        add_note(about, "That was in %s. CUDA does not check this, so it reported nothing.",
                 call_words(ex, event->call));
}
