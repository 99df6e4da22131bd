// Which declaration a name means, and what it is set to there.
#include "source/values.h"

#include <string.h>

enum { DEEPEST = 40 };

struct Meaning {
    bool has_declaration, has_definition; // once they have been looked for
    const Token *declaration;
    Phrase definition;
    Number bound;
};

Values start_values(Arena *arena, const Tokens *tokens) {
    return (Values){arena, tokens,
                    .meanings =
                        arena_allocate(arena, (tokens->count + 1) * sizeof(struct Meaning))};
}

static struct Meaning *meaning_of(const Values *values, const Token *token) {
    return &values->meanings[token - values->tokens->items];
}

const Token *matching(const Token *open) {
    for (int depth = 0; open->length && (depth += depth_change(open)) > 0;) open++;
    return open;
}

static const Token *next(const Token *token) {
    return token->length ? token + 1 : token;
}

Phrase phrase_from(const Token *first) {
    const Token *end = first;
    while (end->length && !strchr(",;)]}", *end->start) && !token_is(end, ">>>"))
        end = next(matching(end));
    return (Phrase){first, end};
}

const Token *line_end(const Token *token) {
    for (int line = token->line; token->length && token->line == line;) token++;
    return token;
}

static const Token *end_within(const Token *first, int depth) {
    if (token_is(first, "#")) return line_end(first);
    if (token_is(first, "{")) return next(matching(first));
    bool is_if = token_is(first, "if");
    if (depth < DEEPEST && (is_if || token_is(first, "for") || token_is(first, "while"))) {
        const Token *end = next(matching(first + 1));
        while (token_is(end, "#")) end = line_end(end);
        end = end_within(end, depth + 1);
        return is_if && token_is(end, "else") ? end_within(end + 1, depth + 1) : end;
    }
    while (first->length && !token_is(first, ";")) first = next(matching(first));
    return next(first);
}

const Token *statement_end(const Token *first) {
    return end_within(first, 0);
}

const Token *opening_around(const Tokens *tokens, const Token *token) {
    for (int depth = 0; token > tokens->items;)
        if ((depth += depth_change(--token)) > 0) return token;
    return NULL;
}

static bool opens_enum(const Token *open) {
    return token_is(open, "{") && (token_is(open - 1, "enum") || token_is(open - 2, "enum"));
}

const Token *scope_end(const Tokens *tokens, const Token *declared) {
    const Token *open = token_is(declared - 1, "define") ? NULL : opening_around(tokens, declared);
    if (open && opens_enum(open)) open = opening_around(tokens, open);
    if (!open) return tokens->items + tokens->count;
    if (token_is(open - 1, "for")) return statement_end(open - 1);
    const Token *close = matching(open), *after = next(close);
    if (!token_is(open, "(")) return close;
    // A parameter lasts to the end of the body, which may follow a `const` or initialisers.
    while (after->length && !token_among(after, " { ; ) } ")) after = next(matching(after));
    return matching(after);
}

static bool is_set_here(const Token *name) {
    return name[1].start[0] == '=' && name[1].start[1] != '=';
}

static bool declares(const Tokens *tokens, const Token *name) {
    if (token_is(name - 1, "define")) return true;
    // `float a, b;`
    if (token_is(name - 1, ",") && token_is(name + 1, ";")) return true;
    if (token_is(name - 1, ",") || opens_enum(name - 1)) return is_set_here(name);
    return name[-1].line == name->line && strchr("=;,[(){", *name[1].start) &&
           is_declaration(tokens, name);
}

const Token *declaration_for(Values *values, const Token *use) {
    struct Meaning *meaning = meaning_of(values, use);
    const Tokens *tokens = values->tokens;
    if (meaning->has_declaration) return meaning->declaration;
    meaning->has_declaration = true;
    if (!token_is_word(use) || token_is(use - 1, ".") || token_is(use - 1, "->")) return NULL;
    for (const Token *name = use; name >= tokens->items; name--)
        if (same_word(name, use) && declares(tokens, name) && scope_end(tokens, name) > use)
            return meaning->declaration = name;
    return NULL;
}

static bool is_changed_at(const Tokens *tokens, const Token *use) {
    static const char *const before[] = {"++", "--"}, *const later[] = {"<<=", ">>=", "%="};
    for (size_t i = 0; i < COUNT_OF(before); i++)
        if (starts_with(use[-2].start, before[i])) return true;
    for (size_t i = 0; i < COUNT_OF(later); i++)
        if (starts_with(use[1].start, later[i])) return true;
    return is_assigned_to(tokens, use);
}

Phrase definition_of(Values *values, const Token *declared) {
    struct Meaning *meaning = meaning_of(values, declared);
    if (meaning->has_definition) return meaning->definition;
    meaning->has_definition = true;
    if (token_is(declared - 1, "define"))
        return meaning->definition = (Phrase){declared + 1, line_end(declared)};
    if (!is_set_here(declared)) return meaning->definition;
    const Token *end = scope_end(values->tokens, declared);
    for (const Token *use = declared + 1; use < end; use++)
        if (same_word(use, declared) && is_changed_at(values->tokens, use) &&
            declaration_for(values, use) == declared)
            return meaning->definition;
    return meaning->definition = phrase_from(declared + 2);
}

void bind_value(Values *values, const Token *declared, Number number) {
    meaning_of(values, declared)->bound = number;
}

Number bound_value(const Values *values, const Token *declared) {
    return meaning_of(values, declared)->bound;
}

bool depends_on(Values *values, Phrase phrase, const char *word) {
    // The list grows as it is read, and has each definition once.
    LIST(Phrase) phrases = {0};
    *PUSH(values->arena, phrases) = phrase;
    for (size_t i = 0; i < phrases.count; i++) {
        for (const Token *token = phrases.items[i].first; token && token != phrases.items[i].end;
             token++) {
            if (token_is(token, word)) return true;
            const Token *declared = declaration_for(values, token);
            if (!declared || !is_set_here(declared)) continue;
            bool is_new = true;
            EACH (old, phrases) is_new = is_new && old->first != declared + 2;
            if (is_new) *PUSH(values->arena, phrases) = phrase_from(declared + 2);
        }
    }
    return false;
}

const char *phrase_text(Arena *arena, Phrase phrase) {
    Text text = {.arena = arena};
    for (const Token *token = phrase.first; token != phrase.end; token++)
        text_add(&text, "%s%.*s",
                 text.size && token[-1].start + token[-1].length != token->start ? " " : "",
                 token->length, token->start);
    return text_string(&text);
}
