// The types and sizes of __constant__ variables, as far as the text shows them.
#include "judge/explain/constants.h"
#include "source/values.h"

#include <math.h>
#include <stdlib.h>

// Names can be defined by each other, and a file that does not compile can do so in a circle.
enum { MOST_LOOKUPS = 2000, DEEPEST = 16 };

typedef struct {
    Explainer *ex;
    int lookups, depth;
} Estimate;

bool declares_pointer(const Token *name) {
    do name--;
    while (token_among(name, " const __restrict__ __restrict __constant__ "));
    return token_is(name, "*");
}

// The names that are declared from here on, up to the end of the statement or of the struct.
static Names declared_names(Explainer *ex, const Token *token, bool one_statement) {
    Names names = {0};
    bool in_value = false;
    for (int depth = 0; token->length && depth >= 0; depth += depth_change(token++)) {
        if (depth) continue;
        if (one_statement && token_is(token, ";")) break;
        if (token_among(token, " = , ; ")) in_value = token_is(token, "=");
        if (!in_value && token_is_word(token) && token_among(token + 1, " [ = , ; "))
            *PUSH(ex->arena, names) = token;
    }
    return names;
}

// The first token of the body of `struct NAME {` or of `typedef struct { ... } NAME;`.
static const Token *struct_body(Explainer *ex, const Token *name, const Tokens **found_in) {
    EACH (source, *ex->sources) {
        *found_in = tokens_of(ex, source->path);
        EACH (token, **found_in) {
            if (!same_word(token, name)) continue;
            if (token_is(token + 1, "{") && !token_is(token - 1, "namespace")) return token + 2;
            if (!token_is(token - 1, "}") || !token_is(token + 1, ";")) continue;
            const Token *open = opening_around(*found_in, token - 1);
            if (open) return open + 1;
        }
    }
    return NULL;
}

static Names members_of(Explainer *ex, const Tokens *tokens, const Token *name,
                        const Tokens **found_in) {
    const Token *type, *last;
    for (statement_around(tokens, name, &type, &last); type < name; type++) {
        const Token *body = token_is_word(type) ? struct_body(ex, type, found_in) : NULL;
        if (body) return declared_names(ex, body, false);
    }
    return (Names){0};
}

Names pointer_members(Explainer *ex, Declaration variable) {
    const Tokens *found_in;
    Names pointers = {0}, members = members_of(ex, variable.tokens, variable.name, &found_in);
    EACH (member, members)
        if (declares_pointer(*member)) *PUSH(ex->arena, pointers) = *member;
    return pointers;
}

static double value_from(Estimate *estimate, const Token *token);

static double value_of_name(Estimate *estimate, const Token *name) {
    if (estimate->lookups++ > MOST_LOOKUPS) return 1;
    EACH (source, *estimate->ex->sources) {
        const Tokens *tokens = tokens_of(estimate->ex, source->path);
        EACH (token, *tokens) {
            if (!same_word(token, name)) continue;
            if (token_is(token - 1, "define")) return value_from(estimate, token + 1);
            if (token_is(token + 1, "=")) return value_from(estimate, token + 2);
        }
    }
    return 1;
}

// From left to right and to the end of the line, which is near enough to tell large from small.
static double value_from(Estimate *estimate, const Token *token) {
    if (estimate->depth >= DEEPEST) return 1;
    estimate->depth++;
    double value = 0;
    char sign = '+';
    for (int line = token->line, depth = 0; token->length && token->line == line && depth >= 0;
         depth += depth_change(token++)) {
        if (depth) continue;
        if (token_among(token, " , ; ")) break;
        if (token_among(token, " + - * / < ")) sign = *token->start;
        if (!is_word_character(*token->start) && !token_is(token, "(")) continue;
        double next = token_is(token, "(")   ? value_from(estimate, token + 1)
                      : token_is_word(token) ? value_of_name(estimate, token)
                                             : strtod(token->start, NULL);
        value = sign == '+'   ? value + next
                : sign == '-' ? value - next
                : sign == '*' ? value * next
                : sign == '/' ? value / fmax(next, 1)
                              : value * exp2(next);
    }
    estimate->depth--;
    return value;
}

static double plain_bytes(const Tokens *tokens, const Token *name) {
    static const struct {
        const char *type;
        double bytes;
    } TYPES[] = {{"char", 1},    {"uint8_t", 1}, {"int8_t", 1},   {"short", 2}, {"uint16_t", 2},
                 {"double", 8},  {"long", 8},    {"uint64_t", 8}, {"int2", 8},  {"float2", 8},
                 {"float3", 12}, {"float4", 16}, {"int4", 16}};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (statement_has(tokens, name, TYPES[i].type)) return TYPES[i].bytes;
    return 4;
}

static double bytes_of_name(Estimate *estimate, const Tokens *tokens, const Token *name) {
    double bytes = declares_pointer(name) ? sizeof(void *) : 0;
    if (!declares_pointer(name) && estimate->depth < DEEPEST &&
        estimate->lookups++ < MOST_LOOKUPS) {
        const Tokens *found_in;
        Names members = members_of(estimate->ex, tokens, name, &found_in);
        estimate->depth++;
        EACH (member, members) bytes += bytes_of_name(estimate, found_in, *member);
        estimate->depth--;
    }
    if (bytes <= 0) bytes = plain_bytes(tokens, name);
    int depth = 0;
    for (const Token *token = name + 1; token->length && (depth || token_is(token, "["));
         depth += depth_change(token++))
        if (!depth) bytes *= value_from(estimate, token + 1);
    return bytes;
}

Declaration largest_constant(Explainer *ex) {
    Declaration largest = {.tokens = tokens_of(ex, NULL)};
    Estimate estimate = {.ex = ex};
    double most = -1;
    EACH (source, *ex->sources) {
        const Tokens *tokens = tokens_of(ex, source->path);
        EACH (token, *tokens) {
            if (!token_is(token, "__constant__")) continue;
            Names names = declared_names(ex, token, true);
            EACH (name, names) {
                double bytes = bytes_of_name(&estimate, tokens, *name);
                if (bytes > most)
                    most = bytes,
                    largest = (Declaration){tokens, *name, {source->path, (*name)->line}};
            }
        }
    }
    return largest;
}
