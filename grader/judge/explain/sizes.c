// When a copy does not fit or a launch fails, the line that set its size is often another.
#include "judge/explain/arrays.h"
#include "judge/explain/constants.h"

#include <inttypes.h>

enum { MOST_THREADS = 1024 };

const Event *launch_with(const Explainer *ex, uint64_t tag, const char *kernel) {
    const Event *found = NULL;
    // A graph's kernels have the tag of the graph's launch, which comes after their own.
    EACH (event, ex->facts->cpu_run->events)
        if (event->tag <= tag && kernel && same(event->kernel, kernel) && event->place.file)
            found = event;
    return found;
}

const Event *allocation_of(const Record *run, uint64_t start, const Event *before) {
    const Event *found = NULL;
    EACH (event, run->events)
        if ((!before || event < before) && event->operation == OP_ALLOCATE && event->buffer.size &&
            event->buffer.start == start && event->place.file && event->name)
            found = event;
    return found;
}

const char *allocation_words(Explainer *ex, const Explanation *about, const Event *allocation) {
    // The toolkit's headers turn some of these calls into others.
    Place place = allocation->place;
    bool is_written = find_near_line(tokens_of(ex, place.file), place.line, allocation->name);
    return format(ex->arena, "the %s on %s", is_written ? allocation->name : "allocation",
                  line_words(about, place));
}

Phrase launch_setting(const Tokens *tokens, int line, Setting setting) {
    const Token *open = find_near_line(tokens, line, "<<<");
    if (!open) return (Phrase){0};
    Phrase phrase = phrase_from(open + 1);
    for (Setting i = 0; i < setting; i++)
        phrase = token_is(phrase.end, ",") ? phrase_from(phrase.end + 1)
                                           : (Phrase){phrase.end, phrase.end};
    return phrase;
}

const Token *variable_behind(Values *values, Phrase phrase) {
    for (const Token *token = phrase.first; token && token != phrase.end; token++) {
        const Token *declared = declaration_for(values, token);
        if (declared && declared->line != token->line &&
            function_around(values->tokens, declared) && !token_is(declared + 1, ";"))
            return declared;
    }
    return NULL;
}

void name_variable_behind(Explainer *ex, Explanation *about, Phrase phrase) {
    Values values = values_at(ex, about->place);
    const Token *declared = variable_behind(&values, phrase);
    if (declared) add_note(about, "`%s` is set on line %d.", text_of(ex, declared), declared->line);
}

Phrase argument_of(Explainer *ex, const Event *event, size_t index) {
    const Tokens *tokens = tokens_of(ex, event->place.file);
    const Token *first = call_argument(tokens, written_call(ex, event), index);
    return first ? phrase_from(first) : (Phrase){0};
}

void blame_allocation(Explainer *ex, Explanation *about, const Event *allocation,
                      const Address *array) {
    about->place = allocation->place;
    about->column = about->length = 0;
    point_at(ex, about, allocation->name);
    say(about, "this allocates %" PRIu64 " byte%s for `%s`, which has %" PRIu64, allocation->bytes,
        plural(allocation->bytes), array->name, array->size);
    Values values = values_at(ex, allocation->place);
    Phrase size = argument_of(ex, allocation, 1);
    const Script *script = ex->facts->evidence->script;
    const Argument *given = script ? argument_named(script->calls.items, array->name) : NULL;
    size_t element = given ? element_size(given) : WORD_SIZE;
    if (allocation->bytes * element == array->size && size.first &&
        !depends_on(&values, size, "sizeof"))
        add_note(about, "The size is counted in bytes, not in elements.");
    name_variable_behind(ex, about, size);
}

static void name_size_of_copy(Explainer *ex, Explanation *about, const Event *copy) {
    uint64_t first_byte;
    const Address *end = overrun_end(copy, &first_byte);
    if (!end || !copy->name) return;
    const Address *other = end == &copy->to ? &copy->from : &copy->to;
    const Event *allocation =
        end->in == IN_ARGUMENT ? NULL : allocation_of(ex->facts->run, end->start, copy);
    bool is_whole_array = other->in == IN_ARGUMENT && !other->offset && copy->bytes == other->size;
    if (allocation && is_whole_array && !first_byte) {
        about->summary = about->summary ? about->summary : about->message;
        about->notes.count = 0;
        blame_allocation(ex, about, allocation, other);
        add_note(about, "So in %s, the %s on %s does not fit.%s", call_words(ex, copy->call),
                 copy->name, line_words(about, copy->place),
                 allocation->call == copy->call ? ""
                                                : format(ex->arena, " The buffer was kept from %s.",
                                                         call_words(ex, allocation->call)));
        return;
    }
    if (allocation) {
        add_note(about, "The buffer is from %s.", allocation_words(ex, about, allocation));
    } else if ((end->in == IN_SHADOW || end->in == IN_SYMBOL) && copy->bytes > end->size) {
        Array array = variable_array(ex, end->name, copy->place, end->size);
        if (array.name)
            add_note(about, "`%s` is declared on %s.", array.name, line_words(about, array.place));
    }
    name_variable_behind(ex, about, argument_of(ex, copy, 2));
}

static void name_size_of_launch(Explainer *ex, Explanation *about, const Event *launch) {
    uint64_t threads = threads_in_block(launch);
    bool is_block = !threads || threads > MOST_THREADS;
    if (!is_block && launch->grid[0] && launch->grid[1] && launch->grid[2]) return;
    name_variable_behind(ex, about,
                         launch_setting(tokens_of(ex, about->place.file), about->place.line,
                                        is_block ? SETTING_BLOCK : SETTING_GRID));
}

void find_size_mistakes(Explainer *ex) {
    EACH (each, ex->so_far) {
        const Event *event = (*each)->violation ? (*each)->violation->event : NULL;
        if (!event || !same((*each)->place.file, event->place.file)) continue;
        if ((*each)->kind == KIND_COPY_OUT_OF_RANGE)
            name_size_of_copy(ex, *each, event);
        else if ((*each)->violation->type == VIOLATION_FAILED_CALL && event->kernel)
            name_size_of_launch(ex, *each, event);
    }
}
