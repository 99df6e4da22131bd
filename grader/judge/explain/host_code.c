// Addresses of the host's code that are copied to the device: function pointers, and the hidden
// pointer of an object that has virtual functions.
#include "judge/explain/constants.h"

enum { LARGEST_VTABLE = 1024 };

// The call that noticed that a kernel was stopped, or NULL.
static const Event *first_fault(const Record *run) {
    EACH (event, run->events)
        if (is_kernel_fault(event->result)) return event;
    return NULL;
}

// What the CPU saw when a kernel called this address, or read the vtable there. Or NULL.
static const Observation *use_of(const Record *run, const CopiedAddress *address) {
    EACH (seen, run->observations)
        if (seen->address - address->value <
            (address->target == TARGET_VTABLE ? LARGEST_VTABLE : 1))
            return seen;
    return NULL;
}

// Whether a later launch calls through a pointer, and has what the copy filled to take it from.
static bool may_be_called(const Explainer *ex, const Event *copy, const Event *fault) {
    uint64_t first_byte;
    const char *symbol = uploaded_symbol(copy, &first_byte);
    const Variable *variable = symbol ? find_variable(ex->facts->code, symbol) : NULL;
    for (const Event *launch = copy; launch < fault; launch++) {
        Functions reached = reached_by(ex, launch);
        bool calls = false;
        bool has_it = variable && (!variable->is_constant || reads_constant(&reached, symbol));
        EACH (function, reached) calls = calls || (*function)->calls_through_pointer;
        EACH (argument, launch->arguments)
            has_it = has_it || (copy->to.start && argument->address.start == copy->to.start);
        if (calls && has_it) return true;
    }
    return false;
}

static void blame_copy(Explainer *ex, const Event *copy, bool is_vtable, const Observation *seen) {
    Explanation *about = add_cause(ex, KIND_HOST_POINTER_ON_DEVICE, copy->place);
    about->explains = ANY_STOP;
    const Tokens *tokens = tokens_of(ex, copy->place.file);
    const Token *source = call_argument(tokens, written_call(ex, copy), 1);
    underline(about, tokens, token_is(source, "&") ? source + 1 : source);
    const char *to = *copy->to.name ? format(ex->arena, "`%s`", subject_label(about, copy->to.name))
                                    : "device memory";
    const char *where =
        seen && seen->place.file ? format(ex->arena, " on %s", line_words(about, seen->place)) : "";
    if (is_vtable) {
        say(about, "this copies an object with virtual functions into %s", to);
        add_note(about,
                 "Such an object holds a hidden pointer to its class's vtable, and the host made "
                 "this one, so it leads to host memory. The virtual call%s follows it.",
                 where);
        add_note(about, VTABLE_NOTE);
    } else {
        say(about, "this copies the address of a host function into %s", to);
        add_note(about,
                 "In host code a function's name means the host's version, even if it is also "
                 "__device__. The kernel cannot call that%s.",
                 where);
        add_note(about, "Name the functions in the initialiser of a __constant__ or __device__ "
                        "variable, where they mean the device's. Or upload an index, and switch "
                        "on it.");
    }
}

// Objects that the host makes in managed memory get there with no copy to show their bytes.
bool explain_virtual_call(Explainer *ex, Explanation *about) {
    const Tokens *tokens = tokens_of(ex, about->place.file);
    bool has_managed = first_mention(ex, "__managed__").file;
    EACH (event, ex->facts->cpu_run->events) has_managed |= event->buffer.in == IN_MANAGED;
    const Token *call = NULL;
    EACH (token, *tokens) {
        if (token_is(token, "new") && is_device_code(tokens, token->line)) return false;
        if (token->line == about->place.line && token_among(token - 1, " -> . ") &&
            token_is(token + 1, "(") && declaration_of(ex, "virtual", text_of(ex, token)).name)
            call = token;
    }
    if (!call || !has_managed) return false;
    underline(about, tokens, call);
    add_note(about,
             "A call of the virtual %s() follows the object's hidden pointer to its vtable. In an "
             "object that the host made, that leads to host memory, even if the object itself is "
             "in managed memory.",
             text_of(ex, call));
    add_note(about, VTABLE_NOTE);
    return true;
}

// A GPU does not say which address it stopped at, so there the error's number has to fit.
void find_copied_host_code(Explainer *ex) {
    const Record *run = ex->facts->cpu_run->exists ? ex->facts->cpu_run : ex->facts->run;
    const Event *fault = first_fault(run), *blamed = NULL;
    const Event *end = fault ? fault : run->events.items + run->events.count;
    const CopiedAddress *nearest = NULL;
    for (const Event *copy = run->events.items; copy < end; copy++) {
        EACH (address, copy->addresses) {
            if (address->target == TARGET_DATA || copy->result) continue;
            int error =
                address->target == TARGET_VTABLE ? ILLEGAL_ADDRESS : INVALID_PROGRAM_COUNTER;
            bool fits = run->on_cpu
                            ? use_of(run, address) && (!nearest || address->value >= nearest->value)
                            : fault && fault->result == error;
            if (fits && may_be_called(ex, copy, end)) blamed = copy, nearest = address;
        }
    }
    if (blamed) blame_copy(ex, blamed, nearest->target == TARGET_VTABLE, use_of(run, nearest));
}
