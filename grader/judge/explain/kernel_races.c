// Races between the threads of one launch, and shared memory that none of them wrote.
#include "judge/explain/arrays.h"

#include "base/files.h"
#include "evidence/request.h"

#include <inttypes.h>
#include <string.h>

// The runtime knows bytes. The student knows elements.
static void say_element(Explainer *ex, Explanation *about, const Observation *seen,
                        const Array *array) {
    const Sighting *sighting = &seen->sighting;
    if (array->element)
        say(about, "%.*s%s%s", (int)sighting->words_start, seen->message,
            element_words(ex, array, sighting->offset), seen->message + sighting->words_end);
}

static bool share_a_loop(Values *values, const Token *barrier, int first, int last) {
    Controls controls = controls_around(values, barrier);
    EACH (control, controls)
        if (!token_is(control->keyword, "if") && control->keyword->line <= first &&
            statement_end(control->keyword)[-1].line >= last)
            return true;
    return false;
}

static void name_barrier(Explainer *ex, Explanation *about, const Observation *seen) {
    int own = seen->place.line, other = seen->other_line;
    int first = MIN(own, other), last = MAX(own, other);
    Values values = values_at(ex, seen->place);
    const Token *here = first_on_line(values.tokens, own),
                *there = first_on_line(values.tokens, other);
    const Token *function = here ? function_around(values.tokens, here) : NULL, *nearest = NULL;
    if (!there || function != function_around(values.tokens, there)) function = NULL;
    EACH (token, *values.tokens) {
        if (!function || !token_is(token, "__syncthreads") ||
            function_around(values.tokens, token) != function)
            continue;
        bool is_between = token->line > first && token->line < last;
        if (is_between && share_a_loop(&values, token, first, last)) {
            add_note(
                about,
                "The barrier on line %d keeps them apart in one turn of the loop, but not from "
                "the next turn. Put another after line %d.",
                token->line, last);
            return;
        }
        if (!nearest || nearest->line <= first) nearest = token;
    }
    bool writes = seen->sighting.writes, other_writes = seen->sighting.other_writes;
    // Lines in two functions do not run in the order of their numbers.
    if (!function) first = writes ? own : other, last = writes ? other : own;
    bool first_writes = first == own ? writes : other_writes;
    bool last_writes = first == own ? other_writes : writes;
    add_note(about, "Put a __syncthreads() between the %s on line %d and the %s on line %d.",
             first_writes ? "write" : "read", first, last_writes ? "write" : "read", last);
    if (nearest && (nearest->line < first || nearest->line > last))
        add_note(about, "The one on line %d comes %s both.", nearest->line,
                 nearest->line < first ? "before" : "after");
}

// Whether a whole warp stores to one element of this array at once, on either line of the race.
static bool lanes_store_alike(const Explainer *ex, const Observation *seen) {
    EACH (total, ex->facts->accesses) {
        const AccessCount *store = &total->sum;
        if (store->direction != DIRECTION_STORE || !same(store->symbol, seen->symbol) ||
            (store->place.line != seen->place.line && store->place.line != seen->other_line))
            continue;
        unsigned alike = 0;
        for (unsigned lane = 0; lane < WARP_LANES; lane++)
            alike += lane_is_active(&store->dearest, lane) &&
                     store->dearest.offsets[lane] == store->dearest.offsets[0];
        if (alike == WARP_LANES) return true;
    }
    return false;
}

// As in `if (count < limit) atomicAdd(&count, 1)`, where a barrier may be no cure.
static bool reads_ahead_of_atomic(const Observation *seen) {
    const Sighting *sighting = &seen->sighting;
    if (!sighting->has_atomic || sighting->writes == sighting->other_writes) return false;
    if (!seen->other_line || seen->other_file) return false;
    return sighting->writes ? seen->other_line <= seen->place.line
                            : seen->place.line <= seen->other_line;
}

static void explain_shared_race(Explainer *ex, Explanation *about, const Observation *seen) {
    Array array = array_seen(ex, seen);
    say_element(ex, about, seen, &array);
    if (seen->barrier_line)
        about->summary =
            format(ex->arena, "only some threads reach the barrier on line %d", seen->barrier_line);
    if (seen->other_line != seen->place.line && lanes_store_alike(ex, seen))
        add_note(about, "All 32 lanes of a warp write the same element. A __shared__ variable is "
                        "one for the whole block. If each thread needs its own, remove "
                        "__shared__. If not, let one thread write it, and then call "
                        "__syncthreads().");
    else if (reads_ahead_of_atomic(seen) && !seen->barrier_line)
        add_note(about, "The write is an atomic, but the read is not, so it may get any of the "
                        "values on the way. Use the value that the atomic returns, or put a "
                        "__syncthreads() between the two, where every thread reaches it. If any "
                        "recent value will do, read it through a volatile pointer.");
    else if (!seen->other_line || seen->other_file || !seen->sighting.width)
        add_note(about, "Put a __syncthreads() between the two.");
    else if (seen->other_line != seen->place.line)
        name_barrier(ex, about, seen);
    else
        add_note(about, "Both are on this line. For threads that update one value, use an atomic. "
                        "Otherwise read first, call __syncthreads(), and then write.");
}

static void explain_global_race(Explainer *ex, Explanation *about, const Observation *seen) {
    Array array = array_seen(ex, seen);
    say_element(ex, about, seen, &array);
    point_at(ex, about, array.name);
    Values values = values_at(ex, seen->place);
    const Token *use = next_indexing(values.tokens, seen->place.line, array.name, NULL);
    Phrase index = use ? subscripts_of(use) : (Phrase){0};
    Phrase inside = use ? phrase_from(use + 2) : index;
    if (seen->sighting.clears) {
        add_note(about, "Blocks run in any order, and no barrier joins them. Clear it before the "
                        "launch, and not in the kernel.");
    } else if (!depends_on(&values, index, "blockIdx") || depends_on(&values, inside, "[") ||
               depends_on(&values, inside, "%") || depends_on(&values, inside, "/")) {
        add_note(about, "Blocks run in any order, and no barrier joins them. Update a value that "
                        "they share with an atomic.");
    } else {
        const Token *variable = variable_behind(&values, index);
        add_note(about, "The index, `%s`, gives threads of two blocks the same element.%s",
                 phrase_text(ex->arena, inside),
                 variable ? format(ex->arena, " `%s` is set on line %d.", text_of(ex, variable),
                                   variable->line)
                          : "");
    }
}

void explain_race_seen(Explainer *ex, Explanation *about, const Observation *seen) {
    if (about->kind == KIND_SHARED_RACE)
        explain_shared_race(ex, about, seen);
    else
        explain_global_race(ex, about, seen);
}

// The one store that fills the array, or NULL.
static const Token *only_store(Values *values, const Array *array) {
    const Token *store = NULL;
    EACH (token, *values->tokens) {
        if (!token_is(token, array->name) || !is_assigned_to(values->tokens, token)) continue;
        const Token *declared = declaration_for(values, token);
        if (!declared || declared->line != array->place.line) continue;
        if (store) return NULL;
        store = token;
    }
    return store;
}

void explain_unwritten_seen(Explainer *ex, Explanation *about, const Observation *seen) {
    Array array = array_seen(ex, seen);
    say_element(ex, about, seen, &array);
    if (seen->awaits_copy) {
        add_note(about,
                 "Each thread has to commit its copies and wait for them, and then the block "
                 "needs a barrier. cooperative_groups::wait does all that.");
        return;
    }
    add_note(about, "Shared memory starts with whatever was left there.");
    Values values = values_at(ex, seen->place);
    const Token *store = array.name ? only_store(&values, &array) : NULL;
    if (!store || store->line >= seen->place.line) return;
    Controls controls = controls_around(&values, store);
    const Control *chosen = NULL;
    EACH (control, controls)
        if (!chosen || chosen->has_to_hold) chosen = control;
    if (chosen && !chosen->has_to_hold && depends_on(&values, chosen->condition, "threadIdx"))
        add_note(about,
                 "It is filled on line %d, and the threads that line %d turns away leave out their "
                 "part of that.",
                 store->line, chosen->keyword->line);
    else if (chosen && chosen->keyword->line != store->line)
        add_note(about, "The store on line %d, under the `%s` on line %d, has not reached it.",
                 store->line, text_of(ex, chosen->keyword), chosen->keyword->line);
    else
        add_note(about, "The store on line %d has not reached it.", store->line);
}
