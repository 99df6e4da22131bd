// What a call was given in place of a symbol.
#include "judge/explain/constants.h"
#include "judge/explain/types.h"

const Token *written_call(Explainer *ex, const Event *event) {
    const Tokens *tokens = tokens_of(ex, event->place.file);
    const Token *call = event->name ? find_near_line(tokens, event->place.line, event->name) : NULL;
    for (const Token *other = call; other && other[1].line == call->line; other++)
        if (same_word(other + 1, call)) return NULL;
    return call;
}

const Token *symbol_argument(const Tokens *tokens, const Token *call) {
    if (token_is(call, "cudaMemcpyToSymbol") || token_is(call, "cudaMemcpyToSymbolAsync"))
        return call_argument(tokens, call, 0);
    return token_among(call, " cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync cudaGetSymbolAddress "
                             "cudaGetSymbolSize ")
               ? call_argument(tokens, call, 1)
               : NULL;
}

// ---- A helper that takes the symbol by value

typedef struct {
    const Token *parameter, *function; // NULL when the symbol is no such parameter
    size_t index;
    bool is_pointer;
} Helper;

// A `const void *` is the one type whose value the call takes for the symbol's address.
static Helper helper_around(Explainer *ex, const Tokens *tokens, const Token *call) {
    const Token *argument = symbol_argument(tokens, call);
    if (!argument || !token_is_word(argument) ||
        !(token_is(argument + 1, ",") || token_is(argument + 1, ")")))
        return (Helper){0};
    Object object = object_named(ex, tokens, argument);
    if (!object.is_parameter || object.is_reference ||
        (same(object.type.name, "void") && !object.rank))
        return (Helper){0};
    Helper helper = {object.name, object.name, 0, object.pointers || object.rank};
    for (int depth = 0; depth >= 0 && helper.function->length; helper.function--) {
        const Token *token = helper.function;
        depth += token_is(token, ")") + token_is(token, ">") - token_is(token, "(") -
                 token_is(token, "<");
        helper.index += !depth && token_is(token, ",");
    }
    // A lambda has the name of its variable.
    if (token_is(helper.function, "]"))
        while (helper.function->length && !token_is(helper.function + 1, "=")) helper.function--;
    return token_is_word(helper.function) ? helper : (Helper){0};
}

// The constant that a call of the helper on this line gives it, or on any line.
static Declaration constant_given(Explainer *ex, Helper helper, Place place) {
    EACH (source, *ex->sources) {
        const Tokens *tokens = tokens_of(ex, source->path);
        EACH (token, *tokens) {
            if (!same_word(token, helper.function) || token == helper.function) continue;
            const Token *name = token, *first, *last;
            if (token_is(name + 1, "<"))
                while (name->length && !token_is(name + 1, "(")) name++;
            const Token *given = call_argument(tokens, name, helper.index), *end;
            statement_around(tokens, token, &first, &last);
            if (!given || (place.file && !(same(place.file, source->path) &&
                                           first->line <= place.line && place.line <= last->line)))
                continue;
            given += token_is(given, "&");
            Object object = object_at(ex, tokens, given, &end);
            if (object.name &&
                object.name == declaration_of(ex, "__constant__", text_of(ex, end - 1)).name)
                return (Declaration){tokens, end - 1, {source->path, given->line}};
        }
    }
    return (Declaration){0};
}

bool is_passed_as_symbol(Explainer *ex, Place place, const char *name) {
    EACH (source, *ex->sources) {
        const Tokens *tokens = tokens_of(ex, source->path);
        EACH (token, *tokens) {
            Helper helper = helper_around(ex, tokens, token);
            if (helper.parameter && token_is(constant_given(ex, helper, place).name, name))
                return true;
        }
    }
    return false;
}

bool explain_symbol_by_value(Explainer *ex, Explanation *about, const Tokens *tokens,
                             const Token *call, const Event *event) {
    Helper helper = helper_around(ex, tokens, call);
    Place caller = event && event->callers.count ? event->callers.items[0] : ANYWHERE;
    Declaration given = helper.parameter ? constant_given(ex, helper, caller) : (Declaration){0};
    if (!given.name) return false;
    underline(about, tokens, helper.parameter);
    const char *parameter = text_of(ex, helper.parameter);
    say(about, "%s() takes the symbol `%s` %s", text_of(ex, helper.function),
        about->symbol = text_of(ex, given.name), helper.is_pointer ? "as a pointer" : "by value");
    add_note(about,
             "The runtime knows a symbol by the address of its stand-in. `%s` is a variable of its "
             "own, which %s fills, so %s on line %d is given that variable's address.",
             parameter, line_words(about, given.place), text_of(ex, call), call->line);
    add_note(about, "Take it by reference, as in `template <typename T> ... (const T &%s)`.",
             parameter);
    return true;
}

// ---- The rest

// The line outside all functions whose initialiser made the call.
static Place static_object(Explainer *ex, const Event *event) {
    EACH (caller, event->callers) {
        const Tokens *tokens = tokens_of(ex, caller->file);
        EACH (token, *tokens) {
            if (token->line != caller->line || !token_is_word(token)) continue;
            Object object = object_named(ex, tokens, token);
            const Token *after = token_is(token + 1, "(") ? matching(token + 1) + 1 : token + 1;
            if (token_is(token, "__attribute__")
                    ? token_is_word(token - 1) && token[-2].length && token_is(after, ";")
                    : object.name == token && !object.is_local &&
                          (after == token + 1 || token_is(after, ";")))
                return *caller;
        }
    }
    return NOWHERE;
}

static void explain_too_early(Explainer *ex, Explanation *about, const Event *event) {
    say(about, "%s runs before main, when `%s` is not yet registered", event->name,
        subject_label(about, event->too_early));
    Place object = static_object(ex, event);
    add_note(about,
             "nvcc's own start-up code makes each symbol known to the runtime, and %s runs before "
             "that.",
             object.file ? format(ex->arena, "the initialiser on %s", line_words(about, object))
                         : "this call");
    add_note(about, "Make the call from main, or from a function that main calls.");
}

static bool is_hidden(Explainer *ex, const Tokens *tokens, const Token *name) {
    return name && declaration_of(ex, "__constant__", text_of(ex, name)).name &&
           object_named(ex, tokens, name).is_local;
}

static void explain_argument(Explainer *ex, Explanation *about, const Event *event,
                             const Tokens *tokens, const Token *argument) {
    const Address *given = symbol_of(event);
    underline(about, tokens, argument);
    if (event->too_early) {
        explain_too_early(ex, about, event);
    } else if (event->behind.in == IN_SHADOW && !event->behind.offset) {
        say(about, "%s is given a pointer to `%s`, not the symbol itself", event->name,
            subject_label(about, event->behind.name));
        add_note(about,
                 "The call takes the variable by reference, so write its bare name: no &, and no "
                 "pointer in between.");
    } else if (event->behind.in == IN_SHADOW || given->in == IN_SHADOW) {
        say(about, "%s is given an address inside `%s`", event->name,
            subject_label(about, given->in == IN_SHADOW ? given->name : event->behind.name));
        add_note(about,
                 "The runtime knows a symbol only by its start. Write the bare name, and give "
                 "the distance in bytes as the fourth argument.");
    } else if (event->string && (!argument || *argument->start == '"' ||
                                 declaration_of(ex, "__constant__", event->string).name)) {
        say(about, "%s is given the string \"%s\", not a symbol", event->name, event->string);
        add_note(about,
                 "The runtime does not look symbols up by name. It wants the variable itself.");
    } else if ((given == &event->to ? &event->from : &event->to)->in == IN_SHADOW) {
        say(about, "%s has its first two arguments the wrong way round", event->name);
        add_note(about, "As in memcpy, the destination comes first.");
    } else if (is_hidden(ex, tokens, argument)) {
        Object hider = object_named(ex, tokens, argument);
        const char *sort = hider.is_parameter ? "parameter"
                           : hider.is_member  ? "member"
                                              : "local variable";
        about->symbol = text_of(ex, argument);
        if (hider.name == declaration_of(ex, "__constant__", about->symbol).name) {
            say(about, "`%s` is a %s, and not a symbol", about->symbol, sort);
            add_note(about, "Move it from line %d to outside any class or function.",
                     hider.name->line);
        } else {
            say(about, "`%s` does not mean the __constant__ variable here", about->symbol);
            add_note(about, "The %s of the same name on line %d hides it. Rename one of them.",
                     sort, hider.name->line);
        }
    } else {
        say(about, "%s is given something that is not a symbol", event->name);
        add_note(about,
                 "It wants the bare name of a __constant__ or __device__ variable. Memory from "
                 "cudaMalloc is copied with cudaMemcpy.");
    }
}

void explain_invalid_symbol(Explainer *ex, Explanation *about, const Event *event) {
    const Tokens *tokens = tokens_of(ex, event->place.file);
    const Token *call = find_near_line(tokens, event->place.line, event->name);
    if (!explain_symbol_by_value(ex, about, tokens, call, event))
        explain_argument(ex, about, event, tokens, symbol_argument(tokens, call));
    add_note(about, "The call %s nothing and returned %s.", is_copy(event) ? "copied" : "found",
             event->error);
}
