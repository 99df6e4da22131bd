// The loops and the guards on the way to a place in a function.
#include "source/values.h"

enum { MOST_CONTROLS = 32, MOST_TURNS = 50000 };

// The ) of the parameters that this bracket's block belongs to, or NULL.
static const Token *head_of(const Token *open) {
    const Token *head = open - 1;
    while (token_among(head, " const noexcept override ")) head--;
    return token_is(open, "{") && token_is(head, ")") ? head : NULL;
}

static const Token *body_around(const Tokens *tokens, const Token *token) {
    const Token *body = NULL;
    while ((token = opening_around(tokens, token)))
        if (head_of(token)) body = token;
    return body;
}

const Token *function_around(const Tokens *tokens, const Token *token) {
    const Token *body = body_around(tokens, token);
    const Token *open = body ? opening_around(tokens, head_of(body)) : NULL;
    return open && open > tokens->items ? open - 1 : NULL;
}

static Control control_at(const Token *keyword) {
    Control control = {keyword, {keyword + 2, matching(keyword + 1)}, .has_to_hold = true};
    if (!token_is(keyword, "for")) return control;
    const Token *test = statement_end(keyword + 2), *close = control.condition.end;
    control.condition = test < close ? phrase_from(test) : (Phrase){0};
    if (!token_is(control.condition.end, ";")) return control;
    control.step = (Phrase){control.condition.end + 1, close};
    for (const Token *name = keyword + 3; !control.counter && name < test; name++)
        if (token_is(name + 1, "=")) control.counter = name;
    return control;
}

static bool leaves(const Token *statement) {
    return token_among(statement + token_is(statement, "{"), " return continue break ");
}

Controls controls_around(Values *values, const Token *token) {
    Controls controls = {0};
    const Token *at = body_around(values->tokens, token);
    while (at && at < token && controls.count < MOST_CONTROLS) {
        const Token *end = statement_end(at);
        bool is_if = token_is(at, "if");
        bool has_test =
            (is_if || token_is(at, "for") || token_is(at, "while")) && token_is(at + 1, "(");
        const Token *body = has_test ? matching(at + 1) + 1 : NULL;
        if (end <= token) {
            if (is_if && body && leaves(body)) {
                Control *guard = PUSH(values->arena, controls);
                *guard = control_at(at);
                guard->has_to_hold = false;
            }
            at = end;
        } else if (token_is(at, "{")) {
            at++;
        } else if (body && body <= token) {
            Control *control = PUSH(values->arena, controls);
            *control = control_at(at);
            const Token *other = statement_end(body);
            control->has_to_hold = !(is_if && token_is(other, "else") && other < token);
            at = control->has_to_hold ? body : other + 1;
        } else {
            break;
        }
    }
    return controls;
}

// What each turn adds to the counter.
static Number stride_of(Values *values, const Control *loop) {
    const Token *first = loop->step.first, *sign = first + same_word(first, loop->counter);
    if (!token_is(sign, "+") && !token_is(sign, "-")) return (Number){0};
    Number stride = {loop->step.end == first + 3 && same_word(sign, sign + 1), 1};
    if (token_is(sign + 1, "=")) stride = evaluate(values, (Phrase){sign + 2, loop->step.end});
    if (stride.value < 0 || stride.value > INT32_MAX) return (Number){0};
    if (token_is(sign, "-")) stride.value = -stride.value;
    return stride;
}

bool recedes(Values *values, const Control *loop) {
    if (!loop->counter || !same_word(loop->condition.first, loop->counter)) return false;
    Number stride = stride_of(values, loop);
    const Token *sign = loop->condition.first + 1;
    return stride.is_known &&
           (stride.value > 0 ? token_is(sign, ">") : stride.value < 0 && token_is(sign, "<"));
}

typedef struct {
    Values *values;
    const Control *end;
    bool (*visit)(void *);
    void *context;
    unsigned turns;
} Walker;

static Walk walk_from(Walker *walker, const Control *control) {
    Values *values = walker->values;
    if (++walker->turns > MOST_TURNS) return WALK_TOO_LONG;
    if (control == walker->end) return walker->visit(walker->context) ? WALK_STOPPED : WALK_ENDED;
    Number counter = {0}, stride = {0};
    if (control->counter) {
        counter = evaluate(values, phrase_from(control->counter + 2));
        stride = stride_of(values, control);
        counter.is_known &= stride.is_known && counter.value == (int32_t)counter.value;
    }
    for (;; counter.value += stride.value) {
        if (control->counter) bind_value(values, control->counter, counter);
        Number test = evaluate(values, control->condition);
        if (test.is_known && (test.value != 0) != control->has_to_hold) return WALK_ENDED;
        if (control->counter && !test.is_known) bind_value(values, control->counter, (Number){0});
        Walk walk = walk_from(walker, control + 1);
        if (walk != WALK_ENDED || !counter.is_known || !test.is_known) return walk;
    }
}

Walk walk_controls(Values *values, const Controls *controls, bool visit(void *), void *context) {
    if (!controls->count) return visit(context) ? WALK_STOPPED : WALK_ENDED;
    Walker walker = {values, controls->items + controls->count, visit, context, 0};
    return walk_from(&walker, controls->items);
}
