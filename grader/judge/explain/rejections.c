// Errors about a __constant__ variable that come with no line, or with no word of why.
#include "judge/explain/constants.h"

#include <stdlib.h>
#include <string.h>

static void explain_overflow(Explainer *ex, Explanation *about, const Diagnostic *error) {
    Declaration largest = largest_constant(ex);
    const char *total = after(error->message, "(0x");
    unsigned long long bytes = total ? strtoull(total, NULL, 16) : 0;
    about->kind = KIND_CONSTANT_OVERFLOW;
    if (bytes > BANK_BYTES)
        say(about, "the constants take %llu bytes, which is %llu more than bank 3 holds", bytes,
            bytes - BANK_BYTES);
    else
        say(about, "the constants take more than bank 3 holds");
    underline(about, largest.tokens, largest.name);
    add_note(about, "The 65,536 bytes are for all of them together, used or not. By the "
                    "declarations, this is the largest. Move a table that neighbouring threads "
                    "read at different places, or one "
                    "that cannot fit, to global memory.");
}

static void explain_size(Explanation *about) {
    about->kind = KIND_CONSTANT_SIZE;
    say(about, "a __constant__ array needs a size that is known when it is compiled");
    add_note(about,
             "Nothing allocates constant memory at run time. Declare the most that you want to "
             "keep there, pass the length, and send anything longer another way.");
}

// ptxas and nvlink put a name in quotes, and know of no lines.
static void explain_linking(Explainer *ex, Explanation *about, const Diagnostic *error) {
    const char *quoted = between(ex->arena, error->message, "'", "'");
    const char *name = quoted ? label_of(ex, quoted) : NULL;
    Declaration declared = name ? declaration_of(ex, "__constant__", name) : (Declaration){0};
    if (!declared.name) return;
    if (starts_with(error->message, "Multiple definition")) {
        about->kind = KIND_PRIVATE_COPY;
        say(about, "more than one file defines `%s`", name);
        add_note(about, "A definition in a header is made again by each file that includes it.");
        advise_one_definition(ex, about);
    } else if (starts_with(error->message, "Unresolved extern") &&
               token_is(declared.name + 2, "]")) {
        explain_size(about);
    } else if (starts_with(error->message, "Undefined reference")) {
        say(about, "`%s` is declared, but no file defines it", name);
        add_note(about,
                 "`extern` only promises that it exists. Repeat the declaration in one .cu file, "
                 "without the `extern`.");
    }
    if (about->message) underline(about, declared.tokens, declared.name);
}

static void explain_declaration(Explainer *ex, Explanation *about, const Diagnostic *error) {
    const Tokens *tokens = tokens_of(ex, error->place.file);
    const Token *qualifier = find_near_line(tokens, error->place.line, "__constant__");
    if (!qualifier) return;
    bool about_size = strstr(error->message, "must have a constant value") ||
                      (strstr(error->message, "incomplete type") && strstr(error->message, "[]"));
    if (strstr(error->message, "not allowed inside a host function")) {
        about->kind = KIND_AUTOMATIC_CONSTANT;
        say(about, "a host function cannot have a __constant__ variable of its own");
        add_note(about, "Declare it outside any function, where the kernel can name it too.");
    } else if (strstr(error->message, "automatic \"__constant__\"")) {
        about->kind = KIND_AUTOMATIC_CONSTANT;
        say(about, "a __constant__ variable inside a function has to be static");
        add_note(about,
                 "An ordinary local variable is made anew for each thread and each call, and "
                 "constant memory cannot be. Add `static`, or move it out of the function.");
    } else if (strstr(error->message, "memory qualifier on data member")) {
        about->kind = KIND_AUTOMATIC_CONSTANT;
        say(about, "a member of a class or a struct cannot be __constant__, even a static one");
        add_note(about, "Declare it outside the class, where the methods can still name it. Or "
                        "leave the member plain, and declare a whole object __constant__.");
    } else if (strstr(error->message, "no matching function for call to") &&
               ends_with(error->message, "()'")) {
        say(about, "the type of this __constant__ variable has no default constructor");
        add_note(
            about,
            "nvcc declares the host's stand-in without the initialiser, so the type needs one. "
            "Add `= default;` for it, or use a plain struct and a constexpr function.");
    } else if (about_size && statement_has(tokens, qualifier, "[") &&
               !statement_has(tokens, qualifier, "=")) {
        explain_size(about);
    }
    if (about->message)
        point_at(ex, about, about->kind == KIND_CONSTANT_SIZE ? error->focus : "__constant__");
}

bool explain_rejected_constant(Explainer *ex, Explanation *about, const Diagnostic *error) {
    if (strstr(error->message, "too much global constant data"))
        explain_overflow(ex, about, error);
    else if (error->place.file)
        explain_declaration(ex, about, error);
    else
        explain_linking(ex, about, error);
    if (about->message) add_note(about, "nvcc says: %s", error->message);
    return about->message;
}
