// Uploads that succeeded, but with the wrong size or offset.
#include "judge/explain/arrays.h"
#include "judge/explain/constants.h"

#include <inttypes.h>

static const char *const COPY_KINDS[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                         "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice",
                                         "cudaMemcpyDefault"};

bool explain_misplaced_kind(Explainer *ex, Explanation *about, const Event *copy) {
    if (!copy->by_symbol || !copy->name || !copy->offset || copy->offset >= COUNT_OF(COPY_KINDS))
        return false;
    const Tokens *tokens = tokens_of(ex, copy->place.file);
    const char *kind = COPY_KINDS[copy->offset];
    if (!token_is(call_argument(tokens, written_call(ex, copy), 3), kind)) return false;
    point_at(ex, about, kind);
    add_note(
        about,
        "The fourth argument is an offset in bytes, not the kind of copy, and %s has the value "
        "%" PRIu64 ".",
        kind, copy->offset);
    return true;
}

// How many bytes of tables the call was given, less what it uploaded. Doubles may go as floats.
static int64_t bytes_short(const Explainer *ex, const Call *call) {
    int64_t missing = 0;
    EACH (argument, call->arguments)
        if (argument->role == ROLE_TABLE)
            missing += (int64_t)argument_bytes(argument) / (argument->type == TYPE_DOUBLE ? 2 : 1);
    EACH (upload, ex->facts->uploads)
        if (upload->event->call == call->number)
            missing -= (int64_t)MIN(upload->event->bytes, INT32_MAX);
    return missing;
}

static void explain_size(Explainer *ex, Explanation *about, const Call *call, const Event *upload) {
    int64_t missing = bytes_short(ex, call);
    bool is_ours = upload->from.in == IN_ARGUMENT;
    if (missing < 0 && call->has_slice && upload->bytes == upload->to.size)
        add_note(about, "That replaces all of it, but %s changes only a part.",
                 call_words(ex, call->number));
    // One that fills its symbol is not short: the table may be packed, or go in pieces, or the
    // upload may be in a graph, where it is recorded once and runs many times.
    if (upload->bytes == upload->to.size) return;
    if (missing <= 0 || upload->bytes >= (is_ours ? upload->from.size : upload->to.size)) return;
    uint64_t whole = is_ours ? upload->from.size : upload->bytes + (uint64_t)missing;
    const char *why = why_short(ex, upload, whole);
    add_note(about, "In %s there are %" PRIu64 " bytes to copy.%s%s", call_words(ex, call->number),
             whole, why ? " " : "", why ? why : "");
}

static void explain_offset(Explainer *ex, Explanation *about, const Call *call, const Event *upload,
                           uint64_t first_byte) {
    if (explain_misplaced_kind(ex, about, upload)) return;
    size_t element = WORD_SIZE;
    EACH (argument, call->arguments)
        if (argument->role == ROLE_TABLE) element = element_size(argument);
    if (call->has_slice && first_byte != call->slice_start * element &&
        upload->bytes < upload->to.size)
        add_note(about,
                 "The new values of %s belong at element %zu. The fourth argument says where, in "
                 "bytes%s.",
                 call_words(ex, call->number), call->slice_start,
                 first_byte == call->slice_start ? " and not in elements" : "");
    else if (first_byte % element)
        add_note(about, "That is in the middle of an element. The offset is counted in bytes.");
}

static void find_wrong_size_or_offset(Explainer *ex, const Call *call, const Event *upload,
                                      uint64_t first_byte) {
    if (has_finding(ex, KIND_PARTIAL_COPY, upload->place)) return;
    Explanation *about = add_cause(ex, KIND_PARTIAL_COPY, upload->place);
    say(about, "this upload puts %" PRIu64 " byte%s at byte %" PRIu64 " of `%s`", upload->bytes,
        plural(upload->bytes), first_byte, label_of(ex, upload->to.name));
    point_at(ex, about, upload->name);
    explain_size(ex, about, call, upload);
    size_t sized = about->notes.count;
    explain_offset(ex, about, call, upload, first_byte);
    // With nothing to say against it, it is dropped.
    if (!about->notes.count)
        ex->so_far.count--;
    else
        name_variable_behind(ex, about,
                             argument_of(ex, upload, about->notes.count == sized ? 2 : 3));
}

void find_upload_mistakes(Explainer *ex) {
    find_private_copies(ex);
    find_mismatches(ex);
    // Either one spoils the count of bytes that the other uploads are held to.
    bool is_explained = has_finding(ex, KIND_STALE_REPLAY, ANYWHERE) ||
                        has_finding(ex, KIND_TYPE_MISMATCH, ANYWHERE);
    int call = is_explained ? 0 : ex->facts->mismatch.call;
    EACH (upload, ex->facts->uploads)
        if (call && upload->event->call == call)
            find_wrong_size_or_offset(ex, &ex->facts->evidence->script->calls.items[call - 1],
                                      upload->event, upload->first_byte);
    find_unset_constants(ex);
}
