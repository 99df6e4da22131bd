// Telling the student where the table is read from instead.
#include "judge/explain/explainer.h"

#include <string.h>

static bool was_given(const Explainer *ex, const char *symbol, Role role) {
    EACH (upload, ex->facts->uploads) {
        const Event *event = upload->event;
        if (event->from.in != IN_ARGUMENT || !same(upload->symbol, symbol)) continue;
        EACH (argument, ex->facts->evidence->script->calls.items[0].arguments)
            if (argument->role == role && same(argument->name, event->from.name)) return true;
    }
    return false;
}

bool was_given_an_input(const Explainer *ex, const char *symbol) {
    return was_given(ex, symbol, ROLE_INPUT);
}

Home home_of(const Explainer *ex, const LoadCount *load) {
    const Rules *rules = ex->facts->rules;
    if (!ex->facts->lesson) return HOME_OPEN;
    if (load->space == SPACE_PARAMETER) return rules->parameter_table ? HOME_CONSTANT : HOME_OPEN;
    bool has_table = needs_bank_three(rules) && was_given(ex, load->symbol, ROLE_TABLE);
    if (was_given_an_input(ex, load->symbol)) return has_table ? HOME_OPEN : HOME_ELSEWHERE;
    // A table that the host rearranges is known by being the only constant that is read.
    bool is_alone = needs_bank_three(rules);
    EACH (other, ex->facts->cpu_run->loads)
        is_alone =
            is_alone && (other->space != SPACE_CONSTANT || same(other->symbol, load->symbol));
    return has_table || is_alone ? HOME_CONSTANT : HOME_OPEN;
}

const char *table_name(const Explainer *ex) {
    const char *name = NULL;
    size_t constants = 0;
    EACH (variable, ex->facts->code->variables)
        if (variable->is_constant && !was_given_an_input(ex, variable->name) && !constants++)
            name = variable->label;
    return constants == 1 ? format(ex->arena, "`%s`", name) : given_table_name(ex);
}

const char *given_table_name(const Explainer *ex) {
    const char *name = NULL;
    EACH (argument, ex->facts->evidence->script->calls.items[0].arguments) {
        if (argument->role != ROLE_TABLE) continue;
        name = name ? format(ex->arena, "%s or `%s`", name, argument->name)
                    : format(ex->arena, "`%s`", argument->name);
    }
    return name ? name : "its table";
}

static bool is_read_from_bank(const Explainer *ex, const Variable *variable, Place place) {
    EACH (read, ex->facts->bank_reads)
        if (same_place((*read)->place, place) && same(variable_of(*read), variable->name))
            return true;
    return false;
}

// How much a global load looks like the one that fetches the table.
static int likeness(Explainer *ex, const Access *load) {
    const Tokens *tokens = tokens_of(ex, load->place.file);
    bool uniform = false, named = false;
    EACH (count, ex->facts->cpu_run->loads)
        uniform = uniform || (same_place(count->place, load->place) &&
                              (count->generic || count->space == SPACE_GLOBAL) &&
                              count->distinct_most == 1 && count->warp_reads > 16);
    EACH (variable, ex->facts->code->variables)
        named = named || (find_near_line(tokens, load->place.line, variable->label) &&
                          !is_read_from_bank(ex, variable, load->place));
    EACH (argument, ex->facts->evidence->script->calls.items[0].arguments)
        named = named || (argument->role == ROLE_TABLE &&
                          find_near_line(tokens, load->place.line, argument->name));
    EACH (alias, ex->aliases) named = named || find_near_line(tokens, load->place.line, *alias);
    return 1 + 4 * uniform + 2 * named + (strstr(load->instruction, "+0x") != NULL);
}

const Access *table_load(Explainer *ex) {
    enum { MOST_TRIED = 200 };
    const Access *best = NULL;
    int best_likeness = 0, tried = 0;
    EACH (function, ex->facts->launched) {
        EACH (access, (*function)->accesses) {
            if ((access->space != SPACE_GLOBAL && access->space != SPACE_GENERIC) ||
                access->stores || !access->place.file || tried++ > MOST_TRIED)
                continue;
            int score = likeness(ex, access);
            if (score > best_likeness) best = access, best_likeness = score;
        }
    }
    // One that nothing speaks for is probably just the data.
    return best_likeness > 2 ? best : NULL;
}

const Access *load_at(const Explainer *ex, Place place) {
    const Access *global = NULL;
    EACH (function, ex->facts->launched) {
        EACH (access, (*function)->accesses) {
            if (access->stores || !same_place(access->place, place)) continue;
            if (access->space == SPACE_GENERIC) return access;
            if (access->space == SPACE_GLOBAL && !global) global = access;
        }
    }
    return global;
}

void show_load(const Explainer *ex, Explanation *about, const Access *load) {
    if (!load) return;
    int architecture = ex->facts->evidence->architecture;
    const char *own = format(ex->arena, "Line %d compiled to a %s load:", load->place.line,
                             load->space == SPACE_GLOBAL ? "global" : "generic");
    add_note(about, "  %-36s %s", own, load->instruction);
    add_note(about, "  %-36s %s", "A constant read looks like this:",
             architecture < 90    ? "FMUL R0, R0, c[0x3][0x4]"
             : architecture < 100 ? "ULDC UR4, c[0x3][0x4]"
                                  : "LDCU UR4, c[0x3][0x4]");
    if (strstr(load->instruction, ".CONSTANT"))
        add_note(about, "Despite its name, LDG.E.CONSTANT reads global memory.");
}
