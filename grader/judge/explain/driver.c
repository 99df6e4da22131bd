// Failed calls of the driver API and of NVRTC.
#include "judge/explain/constants.h"

#include <string.h>

enum { INVALID_IMAGE = 200, INVALID_CONTEXT };
enum { INVALID_HANDLE = 400, NOT_FOUND = 500, MOST_NAMES_SHOWN = 6 };

static Strings names_in_modules(const Explainer *ex, bool of_kernels) {
    Strings names = {0};
    EACH (function, ex->facts->code->functions)
        if (of_kernels && function->is_kernel) strings_add_once(ex->arena, &names, function->name);
    EACH (variable, ex->facts->code->variables)
        if (!of_kernels) strings_add_once(ex->arena, &names, variable->name);
    return names;
}

// "a::w" for "&a::w", and for "void a::w(int)".
static const char *expression_of(Arena *arena, const char *full) {
    if (starts_with(full, "void ")) full += strlen("void ");
    full += *full == '&';
    return *full == '(' ? full : arena_copy(arena, full, strcspn(full, "("));
}

// The one that is spelled so in the source, or else the only one that ends in the same word.
static const char *name_meant(const Explainer *ex, const Strings *names, const char *given) {
    const char *asked = expression_of(ex->arena, given), *found = NULL;
    size_t count = 0;
    EACH (name, *names) {
        if (same(expression_of(ex->arena, full_name(ex->arena, *name)), asked)) return *name;
        if (same(label_of(ex, *name), label_of(ex, asked))) found = *name, count++;
    }
    return count == 1 ? found : NULL;
}

// The call that gave this address for a name which is no longer there, or NULL.
static const Event *lost_name(Explainer *ex, const Event *lookup) {
    const Event *given = NULL;
    EACH (event, ex->facts->run->events)
        if (event < lookup && same(event->name, "nvrtcGetLoweredName") && !event->result &&
            same(event->handle, lookup->handle))
            given = event;
    // A std::string of the program's own may have been put in the freed memory.
    bool is_own = find_near_line(tokens_of(ex, lookup->place.file), lookup->place.line, "c_str");
    return given && !is_own && !same(given->string, lookup->string) ? given : NULL;
}

static void explain_missing_name(Explainer *ex, Explanation *about, const Event *event) {
    bool is_kernel = event->operation != OP_SYMBOL_ADDRESS, uses_nvrtc = false;
    EACH (other, ex->facts->run->events) uses_nvrtc |= is_nvrtc_function(other->name);
    Strings names = names_in_modules(ex, is_kernel);
    const char *meant = name_meant(ex, &names, event->string);
    about->kind = KIND_UNKNOWN_NAME;
    say(about, "the module has no %s called \"%s\"", is_kernel ? "kernel" : "variable",
        event->string);
    point_at(ex, about, format(ex->arena, "\"%s\"", event->string));
    const Event *lost = meant ? NULL : lost_name(ex, event);
    if (lost) {
        say(about, "%s is given a name that has been freed", event->name);
        add_note(about,
                 "nvrtcGetLoweredName gave \"%s\" on %s, and that text lasts only until "
                 "nvrtcDestroyProgram. Destroy the program after this call, or copy the name into "
                 "a std::string first.",
                 lost->string, line_words(about, lost->place));
    } else if (meant && !same(meant, event->string)) {
        const char *written = expression_of(ex->arena, full_name(ex->arena, meant));
        add_note(about,
                 "The driver knows only the names in the compiled code, and there `%s` is \"%s\".",
                 written, meant);
        if (uses_nvrtc && !same(written, meant))
            add_note(about,
                     "NVRTC can tell you that name: give \"&%s\" to nvrtcAddNameExpression before "
                     "compiling, and to nvrtcGetLoweredName afterwards.",
                     written);
    } else if (names.count && !meant) {
        Text list = {.arena = ex->arena};
        for (size_t i = 0; i < MIN(names.count, MOST_NAMES_SHOWN); i++)
            text_add(&list, "%s\"%s\"", i ? ", " : "", names.items[i]);
        add_note(about, "The program's code has %s%s.", text_string(&list),
                 names.count > MOST_NAMES_SHOWN ? " and more" : "");
    }
    add_note(about, "The call found nothing and returned %s, error %d.", event->error,
             event->result);
}

static void explain_nvrtc_error(Explanation *about, const Event *event) {
    say_as_summary(about, "%s failed: %s", event->name, event->error);
    if (same(event->name, "nvrtcCompileProgram") && event->string) {
        about->kind = KIND_COMPILE_ERROR;
        say(about, "%s", event->string);
        add_note(about,
                 "NVRTC says so while the program runs. nvrtcGetProgramLog has all its messages.");
    } else if (same(event->name, "nvrtcGetLoweredName") && event->string) {
        add_note(about,
                 "It knows \"%s\" only if nvrtcAddNameExpression was given the very same text "
                 "before nvrtcCompileProgram.",
                 event->string);
    } else if (same(event->name, "nvrtcAddNameExpression")) {
        add_note(about, "It has to come before nvrtcCompileProgram.");
    }
}

static void explain_refused_module(const Explainer *ex, Explanation *about, const Event *load) {
    if (load->string)
        add_note(about, "ptxas says: %s", load->string);
    else if (load->result == INVALID_IMAGE)
        add_note(about,
                 "It wants the PTX or the cubin that the compiler made, and not source code.");
    else if (load->kind && load->kind != ex->facts->evidence->architecture)
        add_note(about,
                 "The module is for sm_%d. Ask the device for its compute capability, and compile "
                 "for that.",
                 load->kind);
}

bool explain_driver_error(Explainer *ex, Explanation *about, const Event *event) {
    if (!is_nvrtc_function(event->name) && !is_driver_function(event->name)) return false;
    if (is_nvrtc_function(event->name))
        explain_nvrtc_error(about, event);
    else if (event->result == NOT_FOUND && event->string)
        explain_missing_name(ex, about, event);
    else if (event->result == NOT_INITIALISED)
        add_note(about, "The driver API does not start by itself. Call cuInit(0) first.");
    else if (event->result == INVALID_CONTEXT && event->operation != OP_CHOOSE_DEVICE)
        add_note(about, "It needs a current context. Get one from cuDevicePrimaryCtxRetain, and "
                        "give it to cuCtxSetCurrent.");
    else if (event->operation == OP_LOAD_MODULE)
        explain_refused_module(ex, about, event);
    else if (event->result == INVALID_HANDLE && !event->stream)
        add_note(about, "The handle was never filled in, or what it stood for is gone.");
    else
        return false;
    return true;
}

void explain_nothing_loaded(Explainer *ex, Explanation *about, const Violation *violation) {
    (void)ex, (void)violation;
    about->summary = "no module was loaded, so there is no code to read";
}
