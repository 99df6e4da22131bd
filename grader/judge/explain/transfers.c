// Copies that do not bring all of an input to the device, or the right values back to an output.
// The recorded calls alone show these.
#include "judge/explain/constants.h"
#include "judge/explain/results.h"
#include "source/values.h"

#include <inttypes.h>

void place_at_call(Explainer *ex, Explanation *about, const Event *call) {
    about->place = call->place;
    point_at(ex, about, call->name);
}

void explain_short_call(Explainer *ex, Explanation *about, const Event *call, uint64_t whole,
                        const char *array) {
    place_at_call(ex, about, call);
    say(about, "this %s only %" PRIu64 " of the %" PRIu64 " bytes of %s",
        is_copy(call) ? "copies" : "fills", call->bytes, whole, array);
    const char *why = why_short(ex, call, whole);
    if (why) add_note(about, "%s", why);
    name_variable_behind(ex, about, argument_of(ex, call, 2));
}

static bool is_end_of(const Address *end, const char *argument) {
    return end->in == IN_ARGUMENT && same(end->name, argument);
}

// Host code that adds to the array's elements, which start as NaN and so stay as they were.
static const Token *host_sum_into(Explainer *ex, const char *name) {
    const Tokens *tokens = main_tokens(ex);
    EACH (token, *tokens)
        if (token_is(token, name) && token_is(token + 1, "[") && matching(token + 1)->length &&
            starts_with(matching(token + 1)[1].start, "+=") && !is_device_code(tokens, token->line))
            return token;
    return NULL;
}

bool explain_missing_download(Explainer *ex, Explanation *about) {
    const Mismatch *mismatch = &ex->facts->mismatch;
    const Call *call = &ex->facts->evidence->script->calls.items[mismatch->call - 1];
    uint64_t byte = offset_at(argument_named(call, mismatch->name), mismatch->index);
    const Event *nearest = NULL;
    size_t count = 0;
    EACH (event, ex->facts->run->events) {
        if (event->pass != PASS_ORDINARY || event->call != mismatch->call || !is_copy(event) ||
            !is_end_of(&event->to, mismatch->name))
            continue;
        if (byte - event->to.offset < event->bytes &&
            byte + size_of_type(mismatch->type) <= event->to.offset + event->bytes)
            return false;
        if (!count++ || (event->to.offset <= byte && event->to.offset > nearest->to.offset))
            nearest = event;
    }
    bool is_cut = nearest && byte - nearest->to.offset < nearest->bytes;
    if (!(mismatch->is_untouched || is_cut) || (nearest && !nearest->place.file)) return false;
    const char *array = format(ex->arena, "`%s`", mismatch->name);
    if (!nearest && mismatch->wrong < mismatch->count) return false;
    const Token *sum = is_floating(mismatch->type) ? host_sum_into(ex, mismatch->name) : NULL;
    if (!nearest && sum) {
        underline(about, main_tokens(ex), sum);
        say(about, "this adds to %s, which has no first value", array);
        add_note(about, "An output does not start as zeros. Set each element before its sum.");
    } else if (!nearest) {
        say(about, "nothing was written to %s before the function returned", array);
    } else if (count == 1 && !nearest->to.offset) {
        explain_short_call(ex, about, nearest, nearest->to.size, array);
    } else {
        place_at_call(ex, about, nearest);
        say(about, "no copy reaches byte %" PRIu64 " of %s", byte, array);
        add_note(about, "The nearest is this one, of %" PRIu64 " bytes at byte %" PRIu64 ".",
                 nearest->bytes, nearest->to.offset);
        name_variable_behind(ex, about, argument_of(ex, nearest, 2));
    }
    return true;
}

static bool is_copy_in(const Event *event, int call) {
    return event->pass == PASS_ORDINARY && event->call == call && is_copy(event) &&
           event->place.file;
}

bool explain_shared_source(Explainer *ex, Explanation *about) {
    const Mismatch *mismatch = &ex->facts->mismatch;
    const Event *before = NULL;
    EACH (copy, ex->facts->run->events) {
        if (is_launch(copy)) before = NULL;
        if (!is_copy_in(copy, mismatch->call) || copy->to.in != IN_ARGUMENT) continue;
        if (before && is_end_of(&copy->to, mismatch->name) &&
            !same(before->to.name, mismatch->name) && copy->from.in == IN_DEVICE &&
            before->from.start == copy->from.start && before->from.offset == copy->from.offset) {
            place_at_call(ex, about, copy);
            say(about, "this copies into `%s` the very bytes that %s copies into `%s`",
                mismatch->name, line_words(about, before->place), before->to.name);
            return true;
        }
        before = copy;
    }
    return false;
}

// How far from its start the call's copies read an input with no gap.
static uint64_t bytes_copied(const Record *run, int call, const char *input) {
    uint64_t reached = 0;
    for (bool grew = true; grew;) {
        grew = false;
        EACH (copy, run->events)
            if (is_copy_in(copy, call) && is_end_of(&copy->from, input) &&
                reached - copy->from.offset < copy->bytes)
                reached = copy->from.offset + copy->bytes, grew = true;
    }
    return reached;
}

static bool explain_uncopied(Explainer *ex, Explanation *about, const Argument *input) {
    const Record *run = ex->facts->run;
    int call = ex->facts->mismatch.call;
    const Event *last = NULL;
    size_t count = 0;
    EACH (copy, run->events) {
        if (copy->call > call || !is_copy_in(copy, copy->call) ||
            !is_end_of(&copy->from, input->name))
            continue;
        last = copy;
        count += copy->call == call;
    }
    uint64_t size = argument_bytes(input), reached = bytes_copied(run, call, input->name);
    // A graph's copy is recorded once, and runs at every launch.
    if (!last || last->captured || reached >= size) return false;
    if (count == 1 && !last->from.offset) {
        explain_short_call(ex, about, last, size, format(ex->arena, "`%s`", input->name));
        add_note(about, "No copy brings the rest of it to the device.");
        return true;
    }
    place_at_call(ex, about, last);
    if (count)
        say(about, "no copy brings `%s` to the device",
            element_name(ex->arena, input,
                         reached / element_size(input) * values_in_element(input)));
    else
        say(about, "this copied `%s` in call %d, but not in call %d", input->name, last->call,
            call);
    if (count)
        add_note(about,
                 "This is the last copy from `%s`: %" PRIu64 " bytes, from byte %" PRIu64 ".",
                 input->name, last->bytes, last->from.offset);
    return true;
}

bool explain_missing_input(Explainer *ex, Explanation *about) {
    int call = ex->facts->mismatch.call;
    // The rest could have come by way of the host's own memory.
    EACH (copy, ex->facts->run->events)
        if (is_copy_in(copy, call) && (copy->from.in == IN_HOST || copy->from.in == IN_PINNED))
            return false;
    EACH (input, ex->facts->evidence->script->calls.items[call - 1].arguments)
        if (!ex->facts->run->flooded && given_values(input) && explain_uncopied(ex, about, input))
            return true;
    return false;
}
