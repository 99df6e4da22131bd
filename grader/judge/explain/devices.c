// Mistakes with several devices, contexts or loads of a module, each of which has its own
// constants.
#include "judge/explain/constants.h"

enum { INVALID_DEVICE = 101, INVALID_HANDLE = 400 };

// The last call before `event` that made a context current, or NULL.
static const Event *choice_before(const Record *run, const Event *event) {
    while (event-- > run->events.items)
        if (event->operation == OP_CHOOSE_DEVICE && !event->result) return event;
    return NULL;
}

static void blame_other_load(Explainer *ex, const Variable *constant, const Event *upload,
                             const Event *launch) {
    Explanation *about = add_cause(ex, KIND_PRIVATE_COPY, upload->place);
    about->is_cause = true;
    say(about, "this fills another module's `%s` than the kernel reads",
        about->symbol = constant->label);
    point_at(ex, about, upload->name);
    add_note(about,
             "Each load of a module has constants of its own, and no upload reaches those of the "
             "launch on %s.",
             line_words(about, launch->place));
    add_note(about, "Take the address and the function from the same CUmodule.");
}

// A launch from a loaded module has a copy apart from its context too, but that is no context.
static bool runs_in_other_context(const Record *run, const Event *launch) {
    EACH (event, run->events)
        if (event->context == launch->copy) return launch->copy != launch->context;
    return false;
}

static void blame_other_device(Explainer *ex, const Record *run, const Variable *constant,
                               const Event *upload, const Event *launch, const Event *older) {
    Explanation *about = add_cause(ex, KIND_WRONG_DEVICE, upload->place);
    bool is_device = upload->copy < FIRST_COPY && launch->copy < FIRST_COPY;
    about->symbol = constant->label;
    if (is_device)
        say(about, "`%s` is uploaded to device %d, and read on device %d", constant->label,
            upload->copy, launch->device);
    else
        say(about, "`%s` is uploaded in one context, and read in another", constant->label);
    point_at(ex, about, upload->name);
    const Event *choice = choice_before(run, launch);
    const char *unit = is_device ? "device" : "context";
    add_note(about,
             "Each %s has its own copy of a constant, and an upload fills only the current one's.",
             unit);
    const char *place = format(ex->arena, "the other %s", unit);
    if (runs_in_other_context(run, launch))
        place = "its stream's context";
    else if (choice && choice->context == launch->context && choice->place.file)
        place = format(ex->arena, "the %s that %s chose", unit, line_words(about, choice->place));
    add_note(about, "The launch on %s runs on %s, whose copy still has %s.",
             line_words(about, launch->place), place,
             older ? format(ex->arena, "the values of %s", call_words(ex, older->call))
                   : "its first value");
    add_note(about, "%s once for each %s, after %s.",
             upload->by_symbol ? "Upload it" : "An address names one copy, so take it and upload",
             unit, is_device ? "cudaSetDevice" : "making that context current");
}

// A launch whose own copy has had no upload, or none in a call that went wrong, while another has.
void find_upload_elsewhere(Explainer *ex, const Record *run, const Variable *constant) {
    LIST(const Event *) uploads = {0};
    EACH (event, run->events) {
        if (event->pass != PASS_ORDINARY) return;
        if (same(uploaded_symbol(event, &(uint64_t){0}), constant->name))
            *PUSH(ex->arena, uploads) = event;
        if (!event->kernel || event->captured || !uploads.count) continue;
        const Event *other = uploads.items[uploads.count - 1], *own = NULL;
        for (size_t i = uploads.count; !own && i-- > 0;)
            if (uploads.items[i]->copy == event->copy) own = uploads.items[i];
        bool is_stale = own && own->call < event->call && other->call == event->call &&
                        event->call == ex->facts->mismatch.call;
        if ((own && !is_stale) || !launch_reads(ex, run, event, constant->name)) continue;
        if (other->context != event->context || event->copy < FIRST_COPY)
            blame_other_device(ex, run, constant, other, event, own);
        else if (other->call == event->call)
            blame_other_load(ex, constant, other, event);
        else
            continue;
        return;
    }
}

bool explain_device_error(Explainer *ex, Explanation *about, const Event *event) {
    const Record *run = ex->facts->run;
    if (event->result == INVALID_DEVICE) {
        int count = MAX(ex->facts->evidence->devices, 1);
        add_note(about,
                 "Devices are numbered from 0, and cudaGetDeviceCount says how many there are.");
        if (run->on_cpu) add_note(about, "This run has %d.", count);
        return true;
    }
    const Event *creation = NULL;
    EACH (earlier, run->events)
        if (earlier->tag < event->tag && earlier->operation == OP_CREATE_STREAM &&
            same(earlier->stream, event->stream))
            creation = earlier;
    if (event->result != INVALID_HANDLE || !event->kernel || !creation ||
        creation->context == event->context)
        return false;
    add_note(about,
             "A stream belongs to the device or context that was current when it was made. This "
             "one is from %s, on device %d, and the launch is on device %d.",
             line_words(about, creation->place), creation->device, event->device);
    add_note(about, "Make a stream for each, and launch in the current one's.");
    return true;
}

void explain_foreign_buffer(Explainer *ex, Explanation *about, const Observation *seen) {
    const Event *allocation = NULL, *launch = NULL;
    EACH (event, ex->facts->cpu_run->events) {
        if (seen->address - event->buffer.start < event->buffer.size) allocation = event;
        EACH (argument, event->arguments)
            if (allocation && !launch && argument->address.start == allocation->buffer.start &&
                event->device != allocation->device)
                launch = event;
    }
    if (!launch || !allocation->place.file) return;
    move_to(about, allocation->place);
    point_at(ex, about, allocation->name);
    say(about, "this buffer is allocated on device %d, and a kernel uses it on device %d",
        allocation->device, launch->device);
    add_note(about,
             "The launch on %s cannot reach it, and stops with error 700. Choose where the kernel "
             "will run before you allocate its buffers.",
             line_words(about, launch->place));
}

void explain_idle_device(Explainer *ex, Explanation *about, const Violation *violation) {
    int count = ex->facts->lesson->devices;
    EACH (event, ex->facts->run->events)
        if (event->kernel && event->pass == PASS_ORDINARY) move_to(about, event->place);
    say_as_summary(about, "device %d does %.0f%% of the work", violation->device,
                   100 * violation->got);
    add_note(about,
             "The task is to share it among all %d devices, and each has to do at least %.0f%%. A "
             "launch counts if its results reach an output.",
             count, 50.0 / count);
    add_note(about, "A launch runs on the device that cudaSetDevice chose last.");
}
