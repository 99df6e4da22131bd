// A lesson's bound on reads, and the launch shape or the loop that makes a kernel pass it.
#include "judge/explain/arrays.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 32 };

static const char *const MEMORY_NAMES[] = {"constant", "global", "shared",
                                           "texture",  "device", "global, shared or texture"};

typedef struct {
    Explainer *ex;
    Explanation *about;
    const Violation *violation;
    const LoadCount *load; // the busiest
    const LaunchCounts *counts;
    const Event *launch;
    Functions code; // the kernel, and what it calls
    Values values;
    Array array;
    const Token *use; // of the array on the load's line, or NULL
    Controls controls;
} Excess;

const char *count_words(const Explainer *ex, double count) {
    if (count < 100) return format(ex->arena, "%.3g", count);
    const char *digits = format(ex->arena, "%.0f", count);
    Text text = {.arena = ex->arena};
    for (size_t left = strlen(digits); left; left--, digits++)
        text_add(&text, "%c%s", *digits, left > 1 && left % 3 == 1 ? "," : "");
    return text_string(&text);
}

// A thread that reads alone is held to a total, whatever the call's size.
static double units_of(const Violation *violation) {
    return violation->call->unit && !violation->bound->solo ? violation->call->unit_count : 1;
}

static const char *values_words(const Explainer *ex, const Violation *violation, double values) {
    const char *count = count_words(ex, values / units_of(violation));
    bool has_unit = violation->call->unit && !violation->bound->solo;
    return format(ex->arena, "%s value%s%s%s", count, same(count, "1") ? "" : "s",
                  has_unit ? " for each " : "", has_unit ? violation->call->unit : "");
}

// ---- The launch

static void move_to_setting(Excess *excess, Setting setting) {
    Explanation *about = excess->about;
    Place launch = excess->launch->place;
    Values host = values_at(excess->ex, launch);
    Phrase phrase = launch_setting(host.tokens, launch.line, setting);
    const Token *variable = phrase.end == phrase.first + 1 ? variable_behind(&host, phrase) : NULL;
    about->place = launch;
    underline(about, host.tokens, variable ? variable : phrase.first);
}

static bool reads_register(const Functions *code, const char *name) {
    EACH (function, *code) {
        if (!(*function)->instructions.count) return true;
        EACH (instruction, (*function)->instructions)
            if (strstr(instruction->text, name)) return true;
    }
    return false;
}

static bool blame_unread_axis(Excess *excess) {
    Arena *arena = excess->ex->arena;
    for (int i = 0; i < 6; i++) {
        bool in_block = i < 3;
        uint64_t size = (in_block ? excess->counts->block : excess->counts->grid)[i % 3];
        const char *name = format(arena, "SR_%s.%c", in_block ? "TID" : "CTAID", 'X' + i % 3);
        // Threads can also tell themselves apart by their lane, or share work out with a counter.
        if (size < 2 || reads_register(&excess->code, name) ||
            reads_register(&excess->code, "SR_LANEID") || reads_register(&excess->code, "ATOM"))
            continue;
        const char *index =
            format(arena, "%s.%c", in_block ? "threadIdx" : "blockIdx", 'x' + i % 3);
        move_to_setting(excess, in_block ? SETTING_BLOCK : SETTING_GRID);
        say(excess->about, "%" PRIu64 " %s repeat each %s", size, in_block ? "threads" : "blocks",
            excess->violation->call->unit ? excess->violation->call->unit : "other's work");
        add_note(excess->about,
                 "The launch on %s has %" PRIu64 " values of %s, and %s() never reads %s. Make the "
                 "%s 1 in that direction.",
                 line_words(excess->about, excess->launch->place), size, index,
                 label_of(excess->ex, excess->load->kernel), index, in_block ? "block" : "grid");
        return true;
    }
    return false;
}

static bool blame_large_grid(Excess *excess) {
    static const char *const words[] = {"wide", "tall", "deep"};
    // Blocks that leave before the read cost nothing.
    if (!excess->use || !token_is(function_around(excess->values.tokens, excess->use),
                                  label_of(excess->ex, excess->load->kernel)))
        return false;
    EACH (control, excess->controls)
        if (depends_on(&excess->values, control->condition, "blockIdx")) return false;
    for (size_t axis = 0; axis < 3; axis++) {
        uint64_t all = excess->counts->grid[axis], storing = excess->counts->storing_grid[axis];
        if (!storing || all < 2 * storing) continue;
        move_to_setting(excess, SETTING_GRID);
        say(excess->about, "the grid is %.3g times too %s", (double)all / (double)storing,
            words[axis]);
        add_note(excess->about,
                 "It is %" PRIu64 " blocks %s, and only the first %" PRIu64
                 " store anything. The rest still make the reads on %s. Divide by all that a block "
                 "covers, and not by its threads.",
                 all, words[axis], storing, line_words(excess->about, excess->load->place));
        return true;
    }
    return false;
}

static bool blame_small_block(Excess *excess) {
    const uint64_t *block = excess->counts->block;
    uint64_t threads = block[0] * block[1] * block[2];
    if (threads >= LANES) return false;
    move_to_setting(excess, SETTING_BLOCK);
    say(excess->about, "a block of %" PRIu64 " thread%s does not fill a warp", threads,
        plural(threads));
    add_note(excess->about,
             "The read on %s costs the same however few lanes take part. Give a block a multiple "
             "of 32 threads.",
             line_words(excess->about, excess->load->place));
    return true;
}

// ---- The kernel

static bool name_idle_lanes(Excess *excess) {
    uint64_t lanes = 0, requests = 0;
    EACH (access, excess->counts->accesses)
        if (same_place(access->place, excess->load->place) && access->space == excess->load->space)
            lanes += access->lanes, requests += access->requests;
    if (!requests || lanes > requests * LANES / 2) return false;
    add_note(excess->about,
             "On average only %.3g of a warp's 32 lanes take part in this read, and it costs the "
             "same as with all of them. Have the whole warp make it together.",
             (double)lanes / (double)requests);
    const Control *guard = NULL;
    EACH (control, excess->controls)
        if (control->has_to_hold && token_is(control->keyword, "if") &&
            depends_on(&excess->values, control->condition, "threadIdx"))
            guard = control;
    if (guard)
        add_note(excess->about, "The `if` on line %d keeps lanes out.", guard->keyword->line);
    return true;
}

// Whether the machine code still branches back for it.
static bool is_rolled(const Excess *excess, const Control *loop) {
    Place place = {excess->load->place.file, loop->keyword->line};
    EACH (function, excess->code) {
        Strings labels = {0};
        EACH (instruction, (*function)->instructions) {
            if (instruction->label) strings_add(excess->ex->arena, &labels, instruction->label);
            if (same_place(instruction->place, place) && strstr(instruction->text, "BRA") &&
                strings_have(&labels, between(excess->ex->arena, instruction->text, "`(", ")")))
                return true;
        }
    }
    return false;
}

static bool moves_index(Excess *excess, const Control *loop) {
    return depends_on(&excess->values, subscripts_of(excess->use),
                      text_of(excess->ex, loop->counter));
}

// A loop that reads the same elements in every turn, and that the compiler could not merge.
static bool blame_repeating_loop(Excess *excess) {
    const Control *outer = NULL, *guard = NULL;
    EACH (control, excess->controls) {
        // One that strides over the grid has too many turns to keep a sum for each.
        if (depends_on(&excess->values, control->step, "gridDim")) continue;
        if (control->counter && !moves_index(excess, control)) {
            outer = control, guard = NULL;
        } else if (outer && control->counter && is_rolled(excess, control)) {
            underline(excess->about, excess->values.tokens, outer->keyword);
            say(excess->about, "each turn of this loop reads the same values of `%s` again",
                excess->array.name);
            add_note(
                excess->about,
                "The index on line %d does not depend on `%s`. Put this loop inside the one on "
                "line %d, so that one read serves all its turns.",
                excess->use->line, text_of(excess->ex, outer->counter), control->keyword->line);
            return true;
        } else if (outer && !control->counter &&
                   depends_on(&excess->values, control->condition,
                              text_of(excess->ex, outer->counter))) {
            guard = control;
        }
    }
    if (!guard) return false;
    underline(excess->about, excess->values.tokens, guard->keyword);
    say(excess->about, "this `%s` keeps the turns of a loop from sharing a read of `%s`",
        text_of(excess->ex, guard->keyword), excess->array.name);
    add_note(excess->about,
             "The index on line %d is the same in every turn of the loop on line %d. Read before "
             "the test, or guard only the stores.",
             excess->use->line, outer->keyword->line);
    return true;
}

typedef struct {
    Excess *excess;
    Controls inner;
    LIST(int64_t) elements;
    double different; // summed over the turns of the outer loops
} Reuse;

static bool add_element(void *context) {
    Reuse *reuse = context;
    Excess *excess = reuse->excess;
    Number element = element_of(&excess->values, &excess->array, excess->use);
    *PUSH(excess->ex->arena, reuse->elements) = element.value;
    return !element.is_known;
}

static int in_order(const void *first, const void *second) {
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static bool add_turn(void *context) {
    enum { MOST_ELEMENTS = 100000 };
    Reuse *reuse = context;
    size_t first = reuse->elements.count;
    if (walk_controls(&reuse->excess->values, &reuse->inner, add_element, reuse) != WALK_ENDED)
        return true;
    int64_t *elements = reuse->elements.items;
    if (reuse->elements.count > first)
        qsort(elements + first, reuse->elements.count - first, sizeof *elements, in_order);
    for (size_t i = first; i < reuse->elements.count; i++)
        reuse->different += i == first || elements[i] != elements[i - 1];
    return reuse->elements.count > MOST_ELEMENTS;
}

// What a thread would read if the loops from `first` inwards were unrolled, or 0 if that is
// unknown.
static double reads_when_unrolled(Excess *excess, size_t first) {
    Controls outer = excess->controls;
    Reuse reuse = {excess, .inner = {outer.items + first, outer.count - first, 0}};
    outer.count = first;
    return walk_controls(&excess->values, &outer, add_turn, &reuse) == WALK_ENDED ? reuse.different
                                                                                  : 0;
}

// The compiler merges two reads of one element only where no branch back lies between them.
static bool blame_rolled_loop(Excess *excess) {
    const Violation *violation = excess->violation;
    if (!excess->array.element) return false;
    double threads = 1;
    for (size_t axis = 0; axis < 3; axis++)
        threads *= (double)excess->counts->block[axis] * (double)excess->counts->grid[axis];
    const Control *inner = NULL;
    for (size_t i = excess->controls.count; i-- > 0;) {
        const Control *loop = &excess->controls.items[i];
        if (!loop->counter || !is_rolled(excess, loop)) continue;
        double values = reads_when_unrolled(excess, i) * threads *
                        (double)MAX(excess->array.element / WORD_SIZE, 1);
        if (values == 0 || (inner && values > violation->bound->values)) return false;
        if (values > violation->bound->values) {
            inner = loop;
            continue;
        }
        underline(excess->about, excess->values.tokens, loop->keyword);
        say(excess->about,
            "this loop over `%s` is not unrolled, so its turns read the same elements "
            "of `%s` again",
            text_of(excess->ex, loop->counter), excess->array.name);
        add_note(
            excess->about,
            "Put `#pragma unroll` before it%s. The compiler can then merge those reads on line "
            "%d, which leaves %s.",
            inner ? format(excess->ex->arena,
                           ", and make it the inner one of this loop and "
                           "the one on line %d",
                           inner->keyword->line)
                  : "",
            excess->use->line, values_words(excess->ex, violation, values));
        return true;
    }
    return false;
}

static bool find_cause(Explainer *ex, Explanation *about, const Violation *violation) {
    const LoadCount *load = violation->load;
    Excess excess = {ex,
                     about,
                     violation,
                     load,
                     .launch = launch_with(ex, load->tag, load->kernel),
                     .values = values_at(ex, load->place)};
    EACH (counts, ex->facts->cpu_run->launches)
        if (counts->tag == load->tag && same(counts->kernel, load->kernel)) excess.counts = counts;
    const Function *kernel = find_function(ex->facts->code, load->kernel);
    if (!excess.counts || !excess.launch || !kernel) return false;
    add_reachable(ex->arena, ex->facts->code, kernel, &excess.code);
    for (size_t axis = 0; axis < 3; axis++) {
        excess.values.position[6 + axis] = (int64_t)excess.counts->block[axis];
        excess.values.position[9 + axis] = (int64_t)excess.counts->grid[axis];
    }
    if (*load->symbol) excess.array = variable_array(ex, load->symbol, load->place, 0);
    excess.use = next_indexing(excess.values.tokens, load->place.line, excess.array.name, NULL);
    if (excess.use) excess.controls = controls_around(&excess.values, excess.use);
    if (blame_unread_axis(&excess) || blame_small_block(&excess) || blame_large_grid(&excess))
        return true;
    return !name_idle_lanes(&excess) && excess.use &&
           (blame_repeating_loop(&excess) || blame_rolled_loop(&excess));
}

// When reads are lacking, those that are there are not at fault.
static void move_to_kernel(Explainer *ex, Explanation *about, const LoadCount *load) {
    const Function *kernel = load ? find_function(ex->facts->code, load->kernel) : NULL;
    if (kernel) move_to(about, kernel->place);
}

void explain_read_bound(Explainer *ex, Explanation *about, const Violation *violation) {
    const ReadBound *bound = violation->bound;
    say_as_summary(about, "%s reads of %s memory%s",
                   bound->is_upper   ? "too many"
                   : violation->load ? "too few"
                                     : "no",
                   MEMORY_NAMES[bound->memory], bound->solo ? " by one thread alone" : "");
    add_note(about, "In %s the kernels read %s from %s memory%s; the %s is %s.",
             call_words(ex, violation->call->number), values_words(ex, violation, violation->got),
             MEMORY_NAMES[bound->memory], bound->solo ? " while the rest of the warp was idle" : "",
             bound->is_upper ? "limit" : "least that will do",
             count_words(ex, bound->values / units_of(violation)));
    if (!bound->is_upper) move_to_kernel(ex, about, violation->load);
    // No launch shape or loop brings the reads down to none.
    bool may_have_cause = bound->is_upper && !bound->solo && bound->values > 0 && violation->load;
    if (!may_have_cause || !find_cause(ex, about, violation)) add_note(about, "%s", bound->why);
}

void explain_needless_reads(Explainer *ex, Explanation *about, const Violation *violation) {
    const NeededReads *needed = &violation->call->needed_reads;
    move_to_kernel(ex, about, violation->load);
    say(about, "the results depend on too few %s %s memory",
        needed->only_lookups ? "lookups in" : "reads of", MEMORY_NAMES[needed->memory]);
    const char *read = needed->only_lookups ? "lookup" : "read";
    unsigned one_in = spoiled_one_in(needed);
    if (one_in > 1)
        add_note(about, "Each output has to depend on at least %u such %ss.", one_in, read);
    if (needed->only_lookups)
        add_note(about, "A lookup is a read whose index comes from data that the kernel read.");
    add_note(about,
             "The check ran %s again, and sent %s to the wrong entry. %.0f%% of the outputs went "
             "wrong, where a right answer has about %.0f%%%s.",
             call_words(ex, violation->call->number),
             one_in > 1 ? format(ex->arena, "one %s in %u", read, one_in)
                        : format(ex->arena, "every such %s", read),
             100 * violation->got, 100 * violation->of, needed->each == 1 ? "" : " or more");
    add_note(about, "%s", needed->why);
}
