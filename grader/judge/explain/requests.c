// Requests that cost too much, each with a real warp's lanes against their sectors or banks.
#include "evidence/request.h"
#include "judge/explain/explainer.h"

#include <inttypes.h>

static void show_warp(const Explainer *ex, Explanation *about, const AccessTotal *total) {
    const WarpRequest *warp = &total->sum.dearest;
    bool in_sectors = has_sectors(total->sum.space);
    add_note(about, "This warp, in %s, takes %" PRIu64 " %s%s:",
             call_words(ex, call_of(ex->facts->cpu_run, total->launch->tag)), warp->cost,
             in_sectors ? "sector" : "turn", plural(warp->cost));
    Strings rows = request_rows(ex->arena, warp, total->sum.space);
    EACH (row, rows) add_note(about, "%s", *row);
}

// The nearest two lanes that lie in different sectors, or that want different words of one bank.
static void name_two_lanes(Explanation *about, const AccessCount *access) {
    const WarpRequest *warp = &access->dearest;
    for (unsigned apart = 1; apart < WARP_LANES; apart++) {
        for (unsigned a = 0, b = apart; b < WARP_LANES; a++, b++) {
            uint64_t first = warp->offsets[a], second = warp->offsets[b];
            uint64_t distance = MAX(first, second) - MIN(first, second);
            bool clash =
                has_sectors(access->space)
                    ? distance > access->width && first / SECTOR_SIZE != second / SECTOR_SIZE
                    : bank_of(warp, a) == bank_of(warp, b) && distance >= BANK_WIDTH;
            if (!lane_is_active(warp, a) || !lane_is_active(warp, b) || !clash) continue;
            add_note(about, "Lanes %u and %u are %" PRIu64 " bytes apart%s.", a, b, distance,
                     has_sectors(access->space) ? "" : ", which puts them in the same bank");
            return;
        }
    }
}

static void state_limit(Explanation *about, const Violation *violation, const char *how_it_works) {
    const AccessCount *sum = &violation->access->sum;
    double words = words_of(sum);
    add_note(about, "%s This lesson allows %g for each request%s, on average.", how_it_works,
             violation->of * words, words > 1 ? " of this width" : "");
}

void explain_many_sectors(Explainer *ex, Explanation *about, const Violation *violation) {
    const AccessCount *sum = &violation->access->sum;
    say(about, "each warp's %s takes %.3g sectors of global memory", direction_name(sum->direction),
        violation->got * words_of(sum));
    state_limit(about, violation, "Global memory moves whole sectors of 32 bytes, used or not.");
    show_warp(ex, about, violation->access);
    name_two_lanes(about, sum);
    add_note(about, "Let neighbouring values of threadIdx.x use neighbouring elements, from a "
                    "multiple of 32 bytes. That may take another layout of the data, or a tile in "
                    "shared memory to change its order in.");
}

void explain_idle_lanes(Explainer *ex, Explanation *about, const Violation *violation) {
    const AccessCount *sum = &violation->access->sum;
    say(about, "each warp's %s uses only %.3g of its 32 lanes", direction_name(sum->direction),
        (double)sum->lanes / (double)MAX(sum->requests, 1));
    add_note(about,
             "Global memory moves whole sectors of 32 bytes, used or not. The kernels take %.3g of "
             "them for every 32 values that they move, and this lesson allows %g.",
             violation->got, violation->of);
    show_warp(ex, about, violation->access);
    add_note(about, "Give all 32 lanes of a warp an element each, next to one another.");
}

void explain_many_turns(Explainer *ex, Explanation *about, const Violation *violation) {
    const AccessCount *sum = &violation->access->sum;
    const char *label = subject_label(about, sum->symbol);
    point_at(ex, about, label);
    say(about, "each warp's %s `%s` takes %.3g turns",
        sum->direction == DIRECTION_LOAD ? "load from" : "store to", label,
        violation->got * words_of(sum));
    state_limit(about, violation,
                "Shared memory has 32 banks, and each serves one 4-byte word in a turn.");
    show_warp(ex, about, violation->access);
    name_two_lanes(about, sum);
    add_note(about,
             "Lay the array out so that the words which a warp wants lie in different banks. "
             "For lanes that go down a column, a row needs an odd number of words.");
}

void explain_waste(Explainer *ex, Explanation *about, const Violation *violation) {
    const AccessCount *sum = &violation->access->sum;
    const Call *call = violation->call;
    Memory memory = violation->bound->memory;
    const char *cost = memory == MEMORY_GLOBAL ? "sectors" : "turns";
    double units = call->unit ? call->unit_count : 1;
    say(about, "each warp's %s takes %.3g %s of %s memory", direction_name(sum->direction),
        (double)sum->cost / (double)sum->requests, cost,
        memory == MEMORY_GLOBAL   ? "global"
        : memory == MEMORY_SHARED ? "shared"
                                  : "constant");
    add_note(about,
             "%s In %s the kernels waste %s %s%s%s, and this line wastes most. The limit is %s.",
             memory == MEMORY_GLOBAL ? "Global memory moves whole sectors of 32 bytes, used or not."
             : memory == MEMORY_SHARED
                 ? "Shared memory has 32 banks, and each serves one 4-byte word in a turn."
                 : "Constant memory, which has the arguments too, serves one address in a turn.",
             call_words(ex, call->number), count_words(ex, violation->got / units), cost,
             call->unit ? " for each " : "", call->unit ? call->unit : "",
             count_words(ex, violation->bound->values / units));
    if (memory != MEMORY_CONSTANT) {
        show_warp(ex, about, violation->access);
        name_two_lanes(about, sum);
    }
    add_note(about, "%s", violation->bound->why);
}
