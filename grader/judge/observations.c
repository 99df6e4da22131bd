// Stage 2: what the CPU runtime saw, which a GPU hides or reports only as a number.
#include "judge/trial.h"

#include <string.h>

static const struct {
    const char *kind;
    unsigned symptom, explains;
    const char *advice;
} KINDS[] = {
    {"out-of-bounds", SYMPTOM_OVERRUN, SYMPTOM_FAULT | SYMPTOM_ENDING | SYMPTOM_RESULTS,
     "A GPU often lets this pass, and uses whatever lies there. Check the index and its guard."},
    {"host-pointer-on-device", SYMPTOM_FAULT, SYMPTOM_ENDING | SYMPTOM_RESULTS,
     "A kernel needs device memory: cudaMalloc a buffer, and cudaMemcpy the data across."},
    {"shared-race", 0, SYMPTOM_RESULTS, "Put a __syncthreads() between the write and the read."},
    {"global-race", 0, SYMPTOM_RESULTS,
     "Blocks run in any order, and no barrier joins them. Clear such a value before the launch, "
     "and update it with an atomic."},
    {"texture-fetch", 0, SYMPTOM_RESULTS, "A GPU gives zeros here, and no error."},
    {"texture-descriptor", 0, SYMPTOM_FAULT | SYMPTOM_ENDING | SYMPTOM_RESULTS,
     "The fields that you don't set have to be zero. Put an empty pair of braces after its name, "
     "and "
     "after the cudaResourceDesc's too."},
    {"texture-lifetime", 0, 0,
     "A launch returns at once, and cudaDestroyTextureObject does not wait for it. That often "
     "works, but CUDA does not promise it. Destroy the object after a call that waits, such as the "
     "cudaMemcpy of the results."},
    {"misaligned", 0, SYMPTOM_FAULT | SYMPTOM_ENDING | SYMPTOM_RESULTS,
     "A value of N bytes has to lie at a multiple of N. Look at pointer casts."},
    {"timeout", 0, SYMPTOM_FAULT | SYMPTOM_ENDING | SYMPTOM_RESULTS,
     "Look for a loop that never ends, or a barrier that some threads never reach."},
    {"cuda-error", SYMPTOM_FAULT, SYMPTOM_ENDING | SYMPTOM_RESULTS, NULL},
};

static Place first_use(Trial *trial, const char *function) {
    EACH (source, trial->evidence->sources)
        EACH (token, *tokens_of(trial, source->path))
            if (token->length > 4 && strncmp(token->start, function, (size_t)token->length) == 0 &&
                (!function[token->length] || function[token->length] == '_'))
                return (Place){source->path, token->line};
    return (Place){0};
}

static void claim_unsupported(Trial *trial, Place place, const char *message) {
    Claim *made = claim(trial, STAGE_RUN, "unsupported", place, "%s", message);
    if (trial->evidence->run.exists && !trial->evidence->run.on_cpu) {
        made->finding.severity = SEVERITY_NOTE;
        explain(
            trial, made,
            "The GPU ran it. Only the CPU's extra checks, such as array bounds, were left out.");
        return;
    }
    made->finding.severity = SEVERITY_WARNING;
    explain(
        trial, made,
        "This is a limit of the CPU runtime, not a mistake. Use a GPU, or write it another way.");
}

// A race is seen from both of its sides.
static bool mirrors_earlier(const Trial *trial, const Observation *seen) {
    for (const Observation *other = cpu_run(trial)->observations.items; other < seen; other++)
        if (same(other->kind, seen->kind) && same(other->place.file, seen->place.file) &&
            seen->other_line && other->place.line == seen->other_line &&
            other->other_line == seen->place.line)
            return true;
    return false;
}

// A right answer may compute with rubbish and then throw the result away. So this fails an answer
// only if results are wrong, if only on the CPU, where the rubbish is never kind.
static void claim_unwritten(Trial *trial, const Observation *seen) {
    const Evidence *evidence = trial->evidence;
    Claim *made = claim(trial, STAGE_RUN, "unwritten-shared", seen->place, "%s", seen->message);
    if (seen->symbol) point_at(trial, made, label_of(trial, seen->symbol));
    explain(
        trial, made, "%s",
        seen->awaits_copy
            ? "Each thread has to commit its copies and wait for them, and then the block needs "
              "a barrier. cooperative_groups::wait does all that."
            : "Shared memory starts with whatever was left there. Do the block's threads fill "
              "all of the array between them, and does none of them return before its part?");
    made->explains = SYMPTOM_RESULTS;
    if (!evidence->lesson)
        made->certainty = SUSPECT;
    else if (evidence->run.on_cpu || !evidence->second_comparison.mismatches[PASS_ORDINARY].call)
        made->certainty = GUESS;
}

static void judge_observation(Trial *trial, const Observation *seen) {
    const Record *run = &trial->evidence->run;
    if (has_claim(trial, seen->kind, seen->place) || mirrors_earlier(trial, seen)) return;
    if (same(seen->kind, "unsupported")) {
        claim_unsupported(trial, seen->place, seen->message);
        return;
    }
    if (same(seen->kind, "unwritten-shared")) claim_unwritten(trial, seen);
    // The GPU decides what is too slow.
    if (seen->out_of_time && !run->on_cpu && run->finished) return;
    if (same(seen->kind, "cpu-timing") && run->on_cpu)
        claim(trial, STAGE_RUN, "cpu-timing", seen->place, "%s", seen->message)->finding.severity =
            SEVERITY_NOTE;

    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (!same(seen->kind, KINDS[i].kind)) continue;
        Claim *made = claim(trial, STAGE_RUN, KINDS[i].kind, seen->place, "%s", seen->message);
        if (seen->symbol) point_at(trial, made, label_of(trial, seen->symbol));
        if (KINDS[i].advice) explain(trial, made, "%s", KINDS[i].advice);
        // Much working code does this, so a program of the user's own is only warned.
        if (!trial->evidence->lesson && same(seen->kind, "texture-lifetime"))
            made->finding.severity = SEVERITY_WARNING;
        made->symptom = KINDS[i].symptom;
        made->explains = KINDS[i].explains;
        made->sharpens = KINDS[i].symptom == SYMPTOM_FAULT;
    }
}

void judge_observations(Trial *trial) {
    EACH (name, trial->evidence->missing_functions)
        claim_unsupported(trial, first_use(trial, *name),
                          format(trial->arena, "the CPU runtime does not have %s", *name));
    EACH (seen, cpu_run(trial)->observations) judge_observation(trial, seen);
}
