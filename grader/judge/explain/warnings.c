// The compiler's warnings, and host code that uses a constant as if it were its own.
#include "judge/explain/constants.h"
#include "judge/explain/types.h"

#include <string.h>

// The line of an `#ifdef __CUDACC__` that picks this token in a function for both sides, or 0.
static int line_of_compiler_test(const Tokens *tokens, const Token *token) {
    Branch branch = token ? branch_around(token) : (Branch){0};
    const Token *function = branch.macro ? function_around(tokens, branch.macro) : NULL;
    return function && token_is(branch.macro, "__CUDACC__") && branch.if_defined &&
                   statement_has(tokens, function, "__host__") && !is_left_out(token, false)
               ? branch.macro->line
               : 0;
}

static void describe_host_access(Explainer *ex, Explanation *about, const char *name, bool writes) {
    about->symbol = name;
    if (explain_allocation_into(ex, about, name)) return;
    say(about, "host code %s `%s` directly", writes ? "writes to" : "reads", name);
    point_at(ex, about, name);
    add_note(about, STAND_IN_NOTE);
    const Tokens *tokens = tokens_of(ex, about->place.file);
    int test = line_of_compiler_test(tokens, find_near_line(tokens, about->place.line, name));
    if (test) {
        add_note(about,
                 "nvcc defines __CUDACC__ for both sides, so the host takes this branch too. On "
                 "line %d, test __CUDA_ARCH__, which only the device's side has.",
                 test);
    } else if (writes && find_near_line(tokens, about->place.line, "new") &&
               first_mention(ex, "virtual").file) {
        add_note(about, "An object with virtual functions cannot be uploaded either. " VTABLE_NOTE);
        about->explains |= SYMPTOM_FAULT | SYMPTOM_OVERRUN;
    } else if (writes) {
        add_note(about, "Copy values to the device with cudaMemcpyToSymbol.");
    } else {
        add_note(about, is_device_code(tokens, about->place.line)
                            ? "This function is compiled for the host too. Give the host its own "
                              "copy of the values, and have each side read its own."
                            : "Use the host's own copy of the values, or fetch the device's with "
                              "cudaMemcpyFromSymbol.");
    }
    // A pointer that is set only in the stand-in is still null on the device.
    Declaration declared = declaration_of(ex, "__constant__", name);
    if (writes && declared.name &&
        (declares_pointer(declared.name) || pointer_members(ex, declared).count))
        about->explains |= SYMPTOM_FAULT | SYMPTOM_OVERRUN;
    about->summary = format(ex->arena, "host code uses `%s` as if it were its own", name);
}

static bool calls_method(const Token *name) {
    return token_is(name + 1, ".") && name[2].length && token_is(name + 3, "(");
}

// Where the stand-in's address may have been given to something that wrote through it: the first
// copy into it, or else its last bare use.
static Place likely_write(Explainer *ex, const char *name) {
    Place place = declaration_of(ex, "__constant__", name).place;
    const Tokens *tokens = main_tokens(ex);
    EACH (token, *tokens) {
        const Token *destination =
            token_among(token, " copy copy_n ") ? call_argument(tokens, token, 2)
            : token_among(token, " memcpy memmove memset cudaMemcpyFromSymbol new ")
                ? call_argument(tokens, token, 0)
                : NULL;
        if (destination && token_is(destination + token_is(destination, "&"), name))
            return (Place){tokens->file, token->line};
        bool bare = !token_among(token + 1, " [ . ") ||
                    (calls_method(token) && !is_device_code(tokens, token->line));
        if (token_is(token, name) && bare && !token_is(token - 1, "sizeof") &&
            !token_is(token - 2, "sizeof") &&
            !statement_has(tokens, token, "cudaMemcpyFromSymbol") &&
            !statement_has(tokens, token, "cudaMemcpyToSymbol"))
            place = (Place){tokens->file, token->line};
    }
    return place;
}

void explain_host_access(Explainer *ex, Explanation *about, const Violation *violation) {
    if (!violation->diagnostic) move_to(about, likely_write(ex, violation->name));
    // The helper's own call gets the finding.
    if (!violation->writes && is_passed_as_symbol(ex, about->place, violation->name)) {
        about->summary = format(ex->arena, "host code passes `%s` by value", violation->name);
        about->explains = 0;
        return;
    }
    describe_host_access(ex, about, violation->name, violation->writes);
}

// With no constant in the program, a member that was meant for one is why bank 3 is not read.
static void blame_member(Explainer *ex, Explanation *about) {
    const Tokens *tokens = tokens_of(ex, about->place.file);
    const Token *qualifier = find_near_line(tokens, about->place.line, "__constant__");
    if (!qualifier || !token_is(opening_around(tokens, qualifier), "{")) return;
    EACH (variable, ex->facts->code->variables)
        if (variable->is_constant) return;
    about->weight = WEIGHT_SUSPECT;
    about->explains = SYMPTOM_UNREAD;
}

// Whether device code calls the function around this line, and yet has no instruction from it.
static bool is_cut_short(Explainer *ex, Place call) {
    const Tokens *tokens = tokens_of(ex, call.file);
    const Token *token = first_on_line(tokens, call.line);
    if (!token || !is_called(ex, tokens, token, true)) return false;
    const Token *name = function_around(tokens, token);
    int last_line = scope_end(tokens, name + 2)->line;
    EACH (function, ex->facts->code->functions)
        EACH (each, function->instructions)
            if (same(each->place.file, call.file) && each->place.line > name->line &&
                each->place.line < last_line)
                return false;
    return true;
}

void explain_compile_warning(Explainer *ex, Explanation *about, const Violation *violation) {
    if (violation->kind == KIND_PRIVATE_COPY) {
        say(about, "this `extern` declaration makes a variable of its own");
        add_note(about,
                 "Without -rdc, each file gets a private copy, and an upload fills only one of "
                 "them.");
    } else if (violation->kind == KIND_AUTOMATIC_CONSTANT) {
        say(about, "__constant__ has no effect here, so this is not in constant memory");
        point_at(ex, about, "__constant__");
        add_note(about,
                 "Only a whole variable can be __constant__, and not a member or a parameter. "
                 "Declare one outside any class or function.");
        add_note(about, "nvcc says: %s", violation->diagnostic->message);
        blame_member(ex, about);
    } else if (strstr(violation->diagnostic->message, "calling a __host__ function") &&
               is_cut_short(ex, about->place)) {
        say(about, "device code calls a function that only the host has");
        add_note(about, "nvcc only warns, and may leave out all the code that leads to the call or "
                        "follows it. Make the call in host code, or put it under `#ifndef "
                        "__CUDA_ARCH__` and give the device a branch of its own.");
        add_note(about, "nvcc says: %s", violation->diagnostic->message);
        about->weight = WEIGHT_SUSPECT;
        about->explains = SYMPTOM_RESULTS | SYMPTOM_UNREAD;
    } else {
        say(about, "%s", violation->diagnostic->message);
        point_at(ex, about, violation->diagnostic->focus);
    }
}

// The constant's name, if this token begins a call that reads it through its address.
static const Token *read_by_address(Explainer *ex, const Token *token, const char *name) {
    const Tokens *tokens = main_tokens(ex);
    if (token_is(token, name)) return calls_method(token) ? token : NULL;
    if (!token_is_word(token) || !token_is(token + 1, "(")) return NULL;
    bool copies = token_is(token, "memcpy") || token_is(token, "memmove");
    const Token *given;
    for (size_t i = copies; (given = call_argument(tokens, token, i)); i++) {
        given += token_is(given, "&");
        if (token_is(given, name) &&
            (copies ? i == 1
                    : !token_among(given + 1, " [ . ") &&
                          declaration_of(ex, "__device__", text_of(ex, token)).name))
            return given;
    }
    return NULL;
}

// A read through an address gets no warning and leaves no trace, so it is looked for only when
// results are wrong, or when the function plainly means to keep the host from it.
static void find_host_reads(Explainer *ex, const Variable *constant) {
    const Tokens *tokens = main_tokens(ex);
    bool is_wrong = ex->facts->evidence->comparison.mismatches[PASS_ORDINARY].call;
    EACH (token, *tokens) {
        bool is_picked = token_is(token, constant->label) && !token_is(token - 1, "sizeof") &&
                         !token_is(token - 2, "sizeof") && line_of_compiler_test(tokens, token) &&
                         is_called(ex, tokens, token, false);
        const Token *name = is_picked  ? token
                            : is_wrong ? read_by_address(ex, token, constant->label)
                                       : NULL;
        Place place = {tokens->file, token->line};
        if (!name || (!is_picked && is_device_code(tokens, token->line)) ||
            object_named(ex, tokens, name).is_local || has_finding(ex, KIND_HOST_ACCESS, place))
            continue;
        Explanation *about = add_cause(ex, KIND_HOST_ACCESS, place);
        if (is_picked) about->weight = WEIGHT_SUSPECT;
        describe_host_access(ex, about, constant->label, false);
    }
}

void find_unwarned_causes(Explainer *ex) {
    find_unwarned_stores(ex);
    EACH (variable, ex->facts->code->variables)
        if (variable->is_constant) find_host_reads(ex, variable);
}
