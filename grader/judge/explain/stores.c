// Stores to constant memory.
#include "judge/explain/constants.h"
#include "judge/explain/types.h"

static const Variable *constant_on_line(Explainer *ex, Place place) {
    EACH (variable, ex->facts->code->variables)
        if (variable->is_constant &&
            find_near_line(tokens_of(ex, place.file), place.line, variable->label))
            return variable;
    return NULL;
}

// The constant that this expression is a part of, by its name or by a local pointer or reference
// that is never given another target.
static const Token *constant_under(Explainer *ex, const Tokens *tokens, const Token *name,
                                   bool takes_element) {
    if (!token_is_word(name) || token_is(name - 1, ".") || token_is(name - 1, "->")) return NULL;
    const Token *end;
    Object named = object_named(ex, tokens, name), part = object_at(ex, tokens, name, &end);
    if (!named.name || named.name == name) return NULL;
    // Members of an unknown type may be pointers, but a trap speaks for itself.
    if (!part.name) part.rank = 1, part.is_behind_pointer = !ex->facts->trapping;
    if (named.name == declaration_of(ex, "__constant__", text_of(ex, name)).name)
        return part.is_behind_pointer || (takes_element && !part.rank) ? NULL : name;
    if (!part.name) return NULL;
    bool is_alias = named.is_reference ? !part.is_behind_pointer && !takes_element
                                       : named.pointers == 1 && !named.rank && !named.type.body &&
                                             (takes_element || part.is_behind_pointer);
    if (!is_alias || !named.is_local || named.is_parameter || !token_is(named.name + 1, "="))
        return NULL;
    for (const Token *use = named.name + 1; !named.is_reference && use->length; use++)
        if (same_word(use, name) && token_is(use + 1, "=") && !token_is(use - 1, "*")) return NULL;
    const Token *target = named.name + 2 + token_is(named.name + 2, "&");
    object_at(ex, tokens, target, &end);
    if (same_word(target, name) || !(token_is(end, ";") || token_is(end, "+"))) return NULL;
    return constant_under(ex, tokens, target, !named.is_reference && target == named.name + 2);
}

// The name of the constant that the use of this name stores to, or NULL.
static const Token *stored_constant(Explainer *ex, const Tokens *tokens, const Token *name) {
    bool has_address = token_is(name - 1, "&");
    const Token *open = name - 1 - has_address;
    if (token_is(open, "(") && (starts_with(open[-1].start, "atomic") || token_is(open - 1, "new")))
        return is_device_code(tokens, name->line) ? constant_under(ex, tokens, name, !has_address)
                                                  : NULL;
    bool is_stepped = starts_with(name[-2].start, "++") || starts_with(name[-2].start, "--");
    if (!(is_stepped || is_assigned_to(tokens, name)) || !is_device_code(tokens, name->line))
        return NULL;
    return constant_under(ex, tokens, name, token_is(name - 1, "*"));
}

static bool is_one_of(const Names *names, const Token *word) {
    EACH (name, *names)
        if (same_word(*name, word)) return true;
    return false;
}

// The constants' names, and those that are set from one. To look up every name would be slow.
static Names likely_targets(Explainer *ex, const Tokens *tokens) {
    Names names = {0};
    EACH (token, *tokens) {
        EACH (variable, ex->facts->code->variables) {
            if (!variable->is_constant || !token_is(token, variable->label)) continue;
            const Token *sign = token - 1 - token_is(token - 1, "&");
            const Token *found[] = {token, token_is(sign, "=") ? sign - 1 : token};
            for (size_t i = 0; i < COUNT_OF(found); i++)
                if (!is_one_of(&names, found[i])) *PUSH(ex->arena, names) = found[i];
        }
    }
    return names;
}

typedef struct {
    const Tokens *tokens;
    const Token *target, *constant;
    Place place;
} Store;

typedef LIST(Store) Stores;

// For when nvcc names no line of the student's: the store is inside one of NVIDIA's functions, such
// as atomicAdd, or nvcc did not warn. What is under an #if may not have been compiled.
static Stores stores_in_source(Explainer *ex, bool even_under_if) {
    Stores stores = {0};
    EACH (source, *ex->sources) {
        const Tokens *tokens = tokens_of(ex, source->path);
        Names targets = likely_targets(ex, tokens);
        int conditions = 0;
        EACH (token, *tokens) {
            bool is_guard = token_is(token, "ifndef") && token_is(token + 2, "#");
            if (token_is(token - 1, "#") && !is_guard)
                conditions =
                    MAX(0, conditions + starts_with(token->start, "if") - token_is(token, "endif"));
            if (!is_one_of(&targets, token) || (conditions && !even_under_if)) continue;
            const Token *constant = stored_constant(ex, tokens, token);
            if (constant)
                *PUSH(ex->arena, stores) =
                    (Store){tokens, token, constant, {source->path, token->line}};
        }
    }
    return stores;
}

static bool is_constructed(Explainer *ex, Place place) {
    return find_near_line(tokens_of(ex, place.file), place.line, "new");
}

// For a placement new, nvcc names the line of the class or of its constructor.
static void move_to_construction(Explainer *ex, Explanation *about) {
    Stores stores = stores_in_source(ex, true);
    EACH (store, stores) {
        if (!is_constructed(ex, store->place)) continue;
        about->place = store->place;
        if (!(about->is_redundant = has_finding(ex, KIND_WRITE_TO_CONSTANT, store->place))) return;
    }
}

static void describe_store(Explainer *ex, Explanation *about) {
    const Variable *constant = constant_on_line(ex, about->place);
    say(about, "device code writes to %s",
        constant ? format(ex->arena, "`%s`, which is in constant memory", constant->label)
                 : "constant memory");
    if (constant) point_at(ex, about, constant->label);
    bool is_dropped = ex->facts->evidence->architecture >= FIRST_TO_DROP_STORES;
    add_note(about, "There is no instruction for that. %s",
             is_dropped ? "For this GPU, nvcc leaves the write out and does not even warn."
                        : "nvcc puts a trap (BPT.TRAP) in its place, which stops the kernel when a "
                          "thread gets there.");
    add_note(about, is_constructed(ex, about->place)
                        ? "A kernel cannot construct an object in constant memory. Upload plain "
                          "values from the host, and have the kernel read those."
                        : READ_ONLY_NOTE);
    if (ex->facts->trapping)
        about->summary = format(ex->arena, "%s() has %s where the write was",
                                ex->facts->trapping->label, is_dropped ? "nothing" : "a trap");
}

void explain_store_to_constant(Explainer *ex, Explanation *about, const Violation *violation) {
    if (!violation->place.file) {
        if (ex->facts->trapping) move_to(about, ex->facts->trapping->place);
        Stores stores = stores_in_source(ex, true);
        if (stores.count) move_to(about, stores.items->place);
    } else if (!constant_on_line(ex, about->place)) {
        move_to_construction(ex, about);
    }
    describe_store(ex, about);
}

static bool has_any_trap(const Explainer *ex) {
    EACH (function, ex->facts->code->functions)
        if (function->traps) return true;
    return false;
}

// An early CUDA 12 leaves the trap without a warning. And nvcc deletes some stores altogether.
void find_unwarned_stores(Explainer *ex) {
    bool traps = ex->facts->trapping && !first_mention(ex, "__trap").file &&
                 !has_finding(ex, KIND_WRITE_TO_CONSTANT, ANYWHERE);
    Stores stores = stores_in_source(ex, traps);
    EACH (store, stores) {
        if (has_finding(ex, KIND_WRITE_TO_CONSTANT, store->place)) continue;
        Explanation *about = add_cause(ex, KIND_WRITE_TO_CONSTANT, store->place);
        about->weight = WEIGHT_SUSPECT;
        if (traps) {
            describe_store(ex, about);
            return;
        }
        about->explains = SYMPTOM_RESULTS | SYMPTOM_UNREAD;
        say(about, "device code writes to `%s`, which is in constant memory",
            about->symbol = text_of(ex, store->constant));
        underline(about, store->tokens, store->target);
        add_note(about, "There is no instruction for that, so the value never changes.%s",
                 has_any_trap(ex) ? "" : " Here nvcc left the write out, and did not warn.");
        add_note(about, READ_ONLY_NOTE);
    }
}
