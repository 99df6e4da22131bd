// What the CPU runtime saw, which a GPU hides or reports only as a number.
#include "judge/explain/constants.h"
#include "judge/explain/results.h"

static const char *const ADVICE[KIND_COUNT] = {
    [KIND_TEXTURE_FETCH] = "A GPU gives zeros here, and no error.",
    [KIND_TEXTURE_DESCRIPTOR] = "The fields that you don't set have to be zero. Put an empty pair "
                                "of braces after its name, and after the cudaResourceDesc's too.",
    [KIND_TEXTURE_LIFETIME] =
        "A launch returns at once, and cudaDestroyTextureObject does not wait for it. That often "
        "works, but CUDA does not promise it. Destroy the object after a call that waits, such as "
        "the cudaMemcpy of the results.",
};

static void note_unsupported(const Explainer *ex, Explanation *about, const Observation *seen) {
    bool needs_gpu = !ex->facts->lesson || !seen->on_any_backend;
    add_note(
        about,
        about->weight == WEIGHT_NOTES
            ? "The GPU ran it. Only the CPU's extra checks, such as array bounds, were left out."
        : needs_gpu
            ? "This is a limit of the CPU runtime, not a mistake. Use a GPU, or write it another "
              "way."
            : "This is a limit of the check, not a mistake. Write it another way.");
}

static void explain_barrier(Explainer *ex, Explanation *about, const Observation *seen) {
    point_at(ex, about, "__syncthreads");
    const Observation *harm = NULL;
    EACH (other, ex->facts->cpu_run->observations)
        if (!harm && same(other->kernel, seen->kernel) && other->barrier_line == seen->place.line)
            harm = other;
    if (!harm)
        add_note(about, "CUDA allows a barrier under a condition only if the whole block takes the "
                        "same branch. Otherwise it promises nothing, even where this works today.");
    else if (kind_named(harm->kind) == KIND_SHARED_RACE)
        add_note(
            about,
            "So it does not keep the accesses to `%s` on lines %d and %d apart, and they race.",
            label_of(ex, harm->symbol), MIN(harm->place.line, harm->other_line),
            MAX(harm->place.line, harm->other_line));
    add_note(about, "Have every thread of the block reach it: move it out of the `if` or the loop, "
                    "and put any `return` after it.");
}

static void advise_on_host_pointer(Explainer *ex, Explanation *about) {
    if (explain_virtual_call(ex, about)) return;
    add_note(about, DEVICE_MEMORY_NOTE);
    if (ex->facts->rules->parameter_table)
        add_note(about,
                 "For %s, the task is another way: put the values themselves in a struct, "
                 "and pass that by value.",
                 given_table_name(ex));
}

// A thread may be stopped in a sound loop inside the one whose counter moves away from its end.
static void name_endless_loop(Explainer *ex, Explanation *about) {
    Values values = values_at(ex, about->place);
    const Token *last = NULL;
    EACH (token, *values.tokens)
        if (token->line == about->place.line) last = token;
    Controls controls = last ? controls_around(&values, last) : (Controls){0};
    EACH (loop, controls) {
        if (!recedes(&values, loop)) continue;
        add_note(about, "In the loop on line %d, `%s` does not bring `%s` nearer to its end.",
                 loop->keyword->line, phrase_text(ex->arena, loop->step),
                 phrase_text(ex->arena, loop->condition));
        return;
    }
}

void explain_observation(Explainer *ex, Explanation *about, const Violation *violation) {
    const Observation *seen = violation->seen;
    say(about, "%s", seen->message);
    if (seen->symbol) point_at(ex, about, subject_label(about, seen->symbol));
    if (seen->caller.file && !same_place(seen->caller, seen->place))
        add_note(about, "Line %d was reached through the call on %s.", seen->place.line,
                 line_words(about, seen->caller));
    if (ADVICE[about->kind]) add_note(about, "%s", ADVICE[about->kind]);
    if (about->kind == KIND_DIVERGENT_BARRIER) explain_barrier(ex, about, seen);
    if (about->kind == KIND_MISALIGNED) explain_misalignment(ex, about);
    if (about->kind == KIND_UNSUPPORTED) note_unsupported(ex, about, seen);
    if (about->kind == KIND_HOST_POINTER_ON_DEVICE) advise_on_host_pointer(ex, about);
    if (about->kind == KIND_CUDA_ERROR) explain_foreign_buffer(ex, about, seen);
    if (about->kind == KIND_TIMEOUT) name_endless_loop(ex, about);
    if (about->kind == KIND_OUT_OF_BOUNDS) explain_overrun_seen(ex, about, seen);
    if (about->kind == KIND_SHARED_RACE || about->kind == KIND_GLOBAL_RACE)
        explain_race_seen(ex, about, seen);
    if (about->kind == KIND_UNWRITTEN_SHARED) explain_unwritten_seen(ex, about, seen);
    if (about->kind == KIND_OUT_OF_BOUNDS || about->kind == KIND_UNWRITTEN_SHARED)
        trace_stray_access(ex, about, seen);
}
