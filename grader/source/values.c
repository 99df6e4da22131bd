// Integer expressions.
#include "source/values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 24, MOST_WORK = 1 << 21 };

#define UNKNOWN ((Number){0})

static Number known(int64_t value) {
    return (Number){true, value};
}

static bool is_spent(Values *values) {
    values->work += values->work < MOST_WORK;
    return values->depth >= DEEPEST || values->work == MOST_WORK;
}

bool is_integer_type(const Token *word) {
    return token_among(word, " int unsigned long size_t int32_t uint32_t int64_t uint64_t ");
}

static Number expression(Values *values, Phrase *rest, int loosest);

Number evaluate(Values *values, Phrase phrase) {
    if (phrase.first == phrase.end || is_spent(values)) return UNKNOWN;
    values->depth++;
    Number number = expression(values, &phrase, 0);
    values->depth--;
    return phrase.first == phrase.end && number.is_known ? number : UNKNOWN;
}

Number number_named(Values *values, const Token *name) {
    const Token *declared = declaration_for(values, name);
    if (!declared) return UNKNOWN;
    Number number = bound_value(values, declared);
    return number.is_known ? number : evaluate(values, definition_of(values, declared));
}

static Number built_in(const Values *values, const Token *name) {
    static const char *const names[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (token_is(name, names[i]) && name[2].length == 1 && strchr("xyz", *name[2].start))
            return known(values->position[3 * i + (size_t)(*name[2].start - 'x')]);
    return UNKNOWN;
}

static Number call(Values *values, const Token *name) {
    Phrase first = phrase_from(name + 2);
    if ((!token_is(name, "min") && !token_is(name, "max")) || !token_is(first.end, ","))
        return UNKNOWN;
    Number a = evaluate(values, first), b = evaluate(values, phrase_from(first.end + 1));
    if (!a.is_known || !b.is_known) return UNKNOWN;
    return (a.value < b.value) == token_is(name, "min") ? a : b;
}

static Number operand(Values *values, Phrase *rest) {
    while (rest->first < rest->end && token_is(rest->first + 1, "::")) rest->first += 2;
    if (rest->first >= rest->end) return UNKNOWN;
    const Token *token = rest->first++;
    if (token_is(token, "-") || token_is(token, "!")) {
        Number number = rest->first < rest->end && same_word(token, rest->first)
                            ? UNKNOWN
                            : expression(values, rest, INT8_MAX);
        number.value = *token->start == '-' ? (int64_t) - (uint64_t)number.value : !number.value;
        return number;
    }
    if (token_is(token, "(")) {
        const Token *close = matching(token);
        rest->first = close + 1;
        bool is_cast = close == token + 2 && is_integer_type(token + 1);
        return is_cast ? expression(values, rest, INT8_MAX)
                       : evaluate(values, (Phrase){token + 1, close});
    }
    Number number = isdigit((unsigned char)*token->start) ? known(strtoll(token->start, NULL, 0))
                    : token_is(token + 1, ".")            ? built_in(values, token)
                    : token_is(token + 1, "(")            ? call(values, token)
                                                          : number_named(values, token);
    while (rest->first < rest->end && strchr(".([", *rest->first->start)) {
        if (rest->first > token + 1 || token_is(rest->first, "[") || !token_is_word(token))
            number = UNKNOWN;
        rest->first = token_is(rest->first, ".") ? rest->first + 2 : matching(rest->first) + 1;
    }
    return number;
}

static Number combine(const char *sign, Number left, Number right) {
    int64_t a = left.value, b = right.value;
    bool is_or = same(sign, "||");
    if (is_or || same(sign, "&&")) {
        if ((left.is_known && (a != 0) == is_or) || (right.is_known && (b != 0) == is_or))
            return known(is_or);
        return (Number){left.is_known && right.is_known, !is_or};
    }
    if (!left.is_known || !right.is_known) return UNKNOWN;
    if (same(sign, "<<") || same(sign, ">>")) {
        if (b < 0 || b > 62) return UNKNOWN;
        return known(*sign == '<' ? (int64_t)((uint64_t)a << b) : a >> b);
    }
    switch (*sign) {
    case '+': return known((int64_t)((uint64_t)a + (uint64_t)b));
    case '-': return known((int64_t)((uint64_t)a - (uint64_t)b));
    case '*': return known((int64_t)((uint64_t)a * (uint64_t)b));
    case '/': return b > 0 ? known(a / b) : UNKNOWN;
    case '%': return b > 0 ? known(a % b) : UNKNOWN;
    case '&': return known(a & b);
    case '^': return known(a ^ b);
    case '|': return known(a | b);
    case '<': return known(sign[1] ? a <= b : a < b);
    case '>': return known(sign[1] ? a >= b : a > b);
    default: return known((a == b) == (*sign == '='));
    }
}

static Number expression(Values *values, Phrase *rest, int loosest) {
    static const struct {
        const char *sign;
        int binding;
    } operators[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<<", 8}, {">>", 8},
                     {"<=", 7}, {">=", 7}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},
                     {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    enum { LONGEST = 200 };
    if (rest->end - rest->first > LONGEST) return UNKNOWN;
    Number left = operand(values, rest);
    while (rest->first < rest->end) {
        const char *text = rest->first->start;
        size_t i = 0;
        while (i < COUNT_OF(operators) && !starts_with(text, operators[i].sign)) i++;
        if (i == COUNT_OF(operators) || operators[i].binding <= loosest) break;
        while (rest->first < rest->end && rest->first->start < text + strlen(operators[i].sign))
            rest->first++;
        left = combine(operators[i].sign, left, expression(values, rest, operators[i].binding));
    }
    return left;
}
