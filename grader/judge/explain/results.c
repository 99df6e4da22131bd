// The first wrong value. The finding is at its cause if the evidence shows one, and otherwise at
// the entry point, where it blames no line.
#include "judge/explain/results.h"

// The outputs are right for other tables than the call's own.
static bool explain_other_table(Explainer *ex, Explanation *about) {
    const Mismatch *mismatch = &ex->facts->mismatch;
    const Upload *latest = latest_upload(ex->facts, mismatch->call);
    const Event *upload = latest ? latest->event : NULL;
    if (mismatch->pattern == PATTERN_STALE) {
        if (upload) move_to(about, upload->place);
        add_note(about,
                 "The values are stale: they come from an earlier call's table. Every call brings "
                 "new values, which have to be uploaded before the launch.");
        return true;
    }
    if (mismatch->pattern == PATTERN_ZERO_TABLE)
        add_note(about, "The values are what a table of zeros would give.");
    bool has_upload = false, is_in_time = false;
    EACH (event, ex->facts->run->events) {
        has_upload |= event->call <= mismatch->call && uploaded_symbol(event, &(uint64_t){0});
        is_in_time |= has_upload && event->call == mismatch->call && is_launch(event);
    }
    if (!ex->facts->rules->constant_table || is_in_time || !last_launch(ex)) return false;
    if (upload) move_to(about, upload->place);
    add_note(about, "Nothing was uploaded to constant memory before the launch, and every call "
                    "brings new values.");
    return true;
}

static const char *pattern_words(Pattern pattern) {
    static const char *const words[PATTERN_OWN_TABLE + 1] = {
        [PATTERN_UNWRITTEN] = " (never written)",
        [PATTERN_ZEROS] = " (all zeros)",
        [PATTERN_TAIL] = " (only the tail)",
        [PATTERN_STALE] = " (stale values)",
        [PATTERN_ZERO_TABLE] = " (as if the table were zeros)",
        [PATTERN_NAN] = " (NaN)"};
    return words[pattern] ? words[pattern] : "";
}

void explain_wrong_result(Explainer *ex, Explanation *about, const Violation *violation) {
    (void)violation;
    const Mismatch *mismatch = &ex->facts->mismatch;
    const Call *call = &ex->facts->evidence->script->calls.items[mismatch->call - 1];
    const char *got = value_text(ex->arena, mismatch->type, mismatch->got);
    const char *expected = value_text(ex->arena, mismatch->type, mismatch->expected);
    if (same(got, expected)) {
        int digits = mismatch->type == TYPE_FLOAT ? 9 : 17; // enough to tell any two apart
        got = format(ex->arena, "%.*g", digits, mismatch->got);
        expected = format(ex->arena, "%.*g", digits, mismatch->expected);
    }
    const char *first =
        format(ex->arena, "%s is %s, expected %s",
               element_name(ex->arena, argument_named(call, mismatch->name), mismatch->index), got,
               expected);
    // A kernel that computes with unset memory can store the very bytes that an output starts as.
    bool is_stored = mismatch->pattern == PATTERN_UNWRITTEN &&
                     ex->facts->evidence->traced_run.steps[STEP_WRITE].file;
    about->summary =
        format(ex->arena, "%s%s", first, is_stored ? "" : pattern_words(mismatch->pattern));
    bool has_cause = explain_missing_download(ex, about) || explain_repair(ex, about) ||
                     explain_origin(ex, about) || explain_writers(ex, about) ||
                     explain_shared_source(ex, about) ||
                     (mismatch->pattern != PATTERN_STALE && explain_missing_input(ex, about));
    if (!has_cause) say(about, "%s", first);
    add_note(about, "In %s, %zu of %zu value%s wrong%s%s.%s", call_words(ex, mismatch->call),
             mismatch->wrong, mismatch->count,
             mismatch->count == 1   ? " is"
             : mismatch->wrong == 1 ? "s is"
                                    : "s are",
             has_cause ? ": " : "", has_cause ? first : "",
             mismatch->call > 1 ? " The calls before it were right." : "");
    if (has_cause || explain_other_table(ex, about)) return;
    tell_of_writer(ex, about);
    add_note(about, "The check found no one line to blame.");
    show_failing_case(ex, about);
}

void trace_stray_access(Explainer *ex, Explanation *about, const Observation *seen) {
    if (about->is_cause || !ex->facts->lesson) return;
    Explanation cause = *about;
    cause.notes = (Strings){0};
    cause.column = cause.length = 0;
    if (!explain_repair(ex, &cause) && !explain_origin(ex, &cause)) return;
    if (!cause.summary) cause.summary = about->message;
    add_note(&cause, "As it is, %s%s.",
             same_place(seen->place, cause.place) || cause.notes.count > 1
                 ? ""
                 : format(ex->arena, "on %s, ", line_words(&cause, seen->place)),
             about->message);
    cause.is_redundant = has_finding(ex, about->kind, cause.place);
    cause.is_cause = true;
    *about = cause;
}
