// Finding things in the student's source.
#include "judge/explain/explainer.h"

#include "base/files.h"
#include "source/values.h"

const Tokens *tokens_of(Explainer *ex, const char *file) {
    const Sources *sources = ex->sources;
    while (ex->tokens.count < sources->count) (void)PUSH(ex->arena, ex->tokens);
    for (size_t i = 0; i < sources->count; i++) {
        Tokens *tokens = &ex->tokens.items[i];
        if (!same(sources->items[i].path, file)) continue;
        if (!tokens->file) *tokens = read_tokens(ex->arena, file, sources->items[i].text);
        return tokens;
    }
    if (!ex->no_tokens.items) ex->no_tokens = read_tokens(ex->arena, NULL, "");
    return &ex->no_tokens;
}

const Tokens *main_tokens(Explainer *ex) {
    return tokens_of(ex, ex->sources->items[0].path);
}

const char *text_of(const Explainer *ex, const Token *token) {
    return token ? arena_copy(ex->arena, token->start, (size_t)token->length) : NULL;
}

Place entry_place(Explainer *ex) {
    const char *name = ex->facts->lesson ? ex->facts->lesson->entry_point : "main";
    const Tokens *tokens = main_tokens(ex);
    Place place = {tokens->file, 1};
    EACH (token, *tokens)
        if (token_is(token, name) && is_declaration(tokens, token)) place.line = token->line;
    return place;
}

Place first_mention(Explainer *ex, const char *word) {
    EACH (source, *ex->sources) {
        const Tokens *tokens = tokens_of(ex, source->path);
        EACH (token, *tokens)
            if (token_is(token, word)) return (Place){source->path, token->line};
    }
    return NOWHERE;
}

Declaration declaration_of(Explainer *ex, const char *qualifier, const char *name) {
    EACH (source, *ex->sources) {
        const Tokens *tokens = tokens_of(ex, source->path);
        const Token *token = find_declaration(tokens, qualifier, name);
        if (token) return (Declaration){tokens, token, {source->path, token->line}};
    }
    return (Declaration){.tokens = tokens_of(ex, NULL)};
}

bool is_called(Explainer *ex, const Tokens *tokens, const Token *token, bool on_device) {
    const Token *function = function_around(tokens, token);
    EACH (source, *ex->sources) {
        const Tokens *other = tokens_of(ex, source->path);
        EACH (call, *other)
            if (function && call != function && same_word(call, function) &&
                token_is(call + 1, "(") && !is_declaration(other, call) &&
                is_device_code(other, call->line) == on_device)
                return true;
    }
    return false;
}

void underline(Explanation *about, const Tokens *tokens, const Token *token) {
    if (!token) return;
    about->place = (Place){tokens->file, token->line};
    about->column = token_column(tokens, token);
    about->length = token->length;
}

void point_at(Explainer *ex, Explanation *about, const char *word) {
    const Tokens *tokens = tokens_of(ex, about->place.file);
    if (word) underline(about, tokens, find_near_line(tokens, about->place.line, word));
}

const char *line_words(const Explanation *about, Place place) {
    if (!place.file) return "an unknown line";
    return same(place.file, about->place.file)
               ? format(about->arena, "line %d", place.line)
               : format(about->arena, "line %d of %s", place.line, name_of(place.file));
}
