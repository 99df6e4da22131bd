// When the table is not read from bank 3, the way that a constant is declared often says why.
#include "judge/constants.h"
#include "judge/table.h"

static bool is_unread(const Trial *trial) {
    EACH (each, trial->claims)
        if ((*each)->symptom == SYMPTOM_UNREAD) return true;
    return false;
}

static Claim *guess(Trial *trial, const char *kind, Place place, const char *name,
                    const char *message) {
    Claim *made = claim(trial, STAGE_SASS, kind, place, "`%s` %s", name, message);
    point_at(trial, made, name);
    made->certainty = GUESS;
    made->explains = SYMPTOM_UNREAD;
    return made;
}

// Whether a launched kernel has an instruction from the block that this name is declared for.
static bool is_in_launched_code(const Trial *trial, const Tokens *tokens, const Token *name) {
    int last_line = name->line, depth = 0;
    for (const Token *token = name; token < tokens->items + tokens->count; token++) {
        depth += token_is(token, "{") - token_is(token, "}");
        last_line = token->line;
        if (token_is(token, "}") && depth <= 0) break;
    }
    EACH (function, trial->launched)
        EACH (access, (*function)->accesses)
            if (same(access->place.file, tokens->file) && access->place.line >= name->line &&
                access->place.line <= last_line)
                return true;
    return false;
}

static bool judge_hidden(Trial *trial, const Variable *constant, Place declared) {
    const Tokens *tokens = tokens_of(trial, trial->evidence->sources.items[0].path);
    EACH (token, *tokens) {
        if (!token_is(token, constant->label) || !is_declaration(tokens, token) ||
            statement_has(tokens, token, "__constant__") ||
            !is_in_launched_code(trial, tokens, token))
            continue;
        Claim *made =
            guess(trial, "shadowed-symbol", (Place){tokens->file, token->line}, constant->label,
                  "is declared again here, and hides the __constant__ one");
        explain(trial, made,
                "From here on the name means this one, so the constant on line %d is never read. "
                "The compiler does not warn.",
                declared.line);
        explain_global_load(trial, made);
        return true;
    }
    return false;
}

// With no run to show the arguments, the launch's text has to do.
static bool judge_passed(Trial *trial, const Variable *constant) {
    const Tokens *tokens = tokens_of(trial, trial->evidence->sources.items[0].path);
    EACH (token, *tokens) {
        if (!token_is(token, constant->label) || !statement_has(tokens, token, ">>>") ||
            token_is(token - 1, "sizeof"))
            continue;
        Claim *made = guess(trial, "symbol-as-argument", (Place){tokens->file, token->line},
                            constant->label, "is passed to the kernel as a pointer");
        explain_stand_in(trial, made);
        explain_global_load(trial, made);
        return true;
    }
    return false;
}

static void explain_lost_track(Trial *trial, const Variable *constant) {
    bool is_read = false;
    EACH (load, cpu_run(trial)->loads)
        is_read = is_read || (load->generic && same(load->symbol, constant->name));
    EACH (each, trial->claims)
        if (is_read && (*each)->symptom == SYMPTOM_UNREAD &&
            same((*each)->finding.kind, "not-constant"))
            explain(trial, *each,
                    "`%s` is read, but through a pointer that could lead elsewhere too. The "
                    "compiler uses bank 3 only where it is sure.",
                    constant->label);
}

static void judge_constant(Trial *trial, const Variable *constant) {
    Declaration declaration = declaration_of(trial, "__constant__", constant->label);
    Place declared = declaration.place;
    const Tokens *tokens = declaration.tokens;
    const Token *name = declaration.name;
    if (!name || judge_table_behind_pointer(trial, constant)) return;
    if (reads_constant(&trial->launched, constant->name)) return;
    explain_lost_track(trial, constant);
    if (!trial->evidence->run.exists && judge_passed(trial, constant)) return;
    if (has_claim(trial, "symbol-as-argument", (Place){0}) ||
        judge_hidden(trial, constant, declared))
        return;
    bool is_const =
        statement_has(tokens, name, "const") || statement_has(tokens, name, "constexpr");
    if (is_const && !declares_pointer(name)) {
        Claim *made = guess(trial, "folded-constant", declared, constant->label,
                            "is const, so the compiler built its first values into the code");
        explain(trial, made,
                "It can do that wherever the index is fixed. The kernel then never reads the "
                "variable, and an upload changes nothing. Remove the const.");
        made->explains |= SYMPTOM_RESULTS;
    }
}

// A table that is written in the program cannot be swapped for another, and one constant factor
// beside it would be enough to make the results depend on bank 3.
void judge_fixed_reads(Trial *trial) {
    const Lesson *lesson = trial->evidence->lesson;
    const Stage *stages = trial->judgement->stages;
    if (!lesson || !lesson->rules.own_constant_table ||
        stages[STAGE_RESULTS].status != STATUS_PASS || is_unread(trial))
        return;
    Place place = {0};
    EACH (function, trial->launched) {
        EACH (access, (*function)->accesses) {
            if (access->space != SPACE_CONSTANT) continue;
            if (access->indexed) return;
            place = access->place;
        }
    }
    Claim *made = claim_unread(trial, place, "bank 3 is read only at fixed places");
    explain(trial, made,
            "The table itself has to be __constant__, and the kernel has to look its entry up "
            "there, with an index that it gets at run time.");
}

void judge_declarations(Trial *trial) {
    judge_uploaded_host_pointer(trial);
    judge_early_free(trial);
    bool unread = is_unread(trial);
    EACH (variable, trial->evidence->code.variables)
        if (unread && variable->is_constant) judge_constant(trial, variable);
}
