#include "source/tokens.h"

#include <ctype.h>
#include <string.h>

size_t token_length(const char *c, const char *operators) {
    size_t length = 1;
    if (is_word_character(*c)) {
        // A digit separator is not a quote.
        while (is_word_character(c[length]) || (c[length] == '\'' && isdigit((unsigned char)*c)))
            length++;
    } else if (*c == '"' || *c == '\'') {
        while (c[length] && c[length] != *c && c[length] != '\n')
            length += c[length] == '\\' && c[length + 1] && c[length + 1] != '\n' ? 2 : 1;
        length += c[length] == *c;
    } else {
        for (const char *at = operators; (at = strchr(at + 1, *c));)
            if (at[-1] == ' ' && at[1] == c[1] && strncmp(at, c, strcspn(at, " ")) == 0)
                return strcspn(at, " ");
    }
    return length;
}

// With `into` NULL it only counts.
static size_t scan(const char *c, Token *into) {
    size_t count = 0;
    for (int line = 1; *c;) {
        const char *end = c + 1;
        if (starts_with(c, "//")) {
            end = strchrnul(c, '\n');
        } else if (starts_with(c, "/*")) {
            end = after(c + 2, "*/") ? after(c + 2, "*/") : strchr(c, '\0');
        } else if (!isspace((unsigned char)*c)) {
            end = c + token_length(c, " <<< >>> :: -> && ");
            if (into) into[count] = (Token){c, line, (int)(end - c)};
            count++;
        }
        for (; c < end; c++) line += *c == '\n';
    }
    return count;
}

Tokens read_tokens(Arena *arena, const char *file, const char *text) {
    Tokens tokens = {file, text, NULL, scan(text, NULL)};
    size_t padded = tokens.count + 2 * (size_t)TOKEN_MARGIN;
    Token *all = arena_allocate(arena, padded * sizeof(Token));
    for (size_t i = 0; i < padded; i++) all[i].start = "";
    tokens.items = all + TOKEN_MARGIN;
    scan(text, tokens.items);
    return tokens;
}

bool token_is(const Token *token, const char *text) {
    return token && strlen(text) == (size_t)token->length && starts_with(token->start, text);
}

bool token_among(const Token *token, const char *words) {
    for (const char *at = words; token && token->length && at[1]; at = strchr(at + 1, ' '))
        if (!strncmp(at + 1, token->start, (size_t)token->length) && at[token->length + 1] == ' ')
            return true;
    return false;
}

bool same_word(const Token *a, const Token *b) {
    return a->length == b->length && memcmp(a->start, b->start, (size_t)a->length) == 0;
}

bool token_is_word(const Token *token) {
    return is_word_character(*token->start) && !isdigit((unsigned char)*token->start);
}

int token_column(const Tokens *tokens, const Token *token) {
    const char *start = token->start;
    while (start > tokens->text && start[-1] != '\n') start--;
    return (int)(token->start - start) + 1;
}

void statement_around(const Tokens *tokens, const Token *token, const Token **first,
                      const Token **last) {
    enum { LONGEST = 400 };
    for (*first = token;
         *first > tokens->items && token - *first < LONGEST && !token_among(*first - 1, " ; { } ");)
        --*first;
    for (*last = token; *last + 1 < tokens->items + tokens->count && *last - token < LONGEST &&
                        !token_among(*last, " ; { } ");)
        ++*last;
}

bool statement_has(const Tokens *tokens, const Token *token, const char *word) {
    const Token *first, *last;
    for (statement_around(tokens, token, &first, &last); first <= last; first++)
        if (token_is(first, word)) return true;
    return false;
}

const Token *find_near_line(const Tokens *tokens, int line, const char *word) {
    const Token *near = NULL, *first, *last;
    EACH (token, *tokens) {
        if (!token_is(token, word)) continue;
        if (token->line == line) return token;
        statement_around(tokens, token, &first, &last);
        if (!near && first->line <= line && line <= last->line) near = token;
    }
    return near;
}

const Token *call_argument(const Tokens *tokens, const Token *name, size_t index) {
    const Token *end = tokens->items + tokens->count;
    if (!name || name + 2 >= end || !token_is(name + 1, "(")) return NULL;
    int depth = 0;
    for (const Token *token = name + 2; token < end && depth >= 0; token++) {
        if (!index) return token;
        depth += (strchr("([{", *token->start) != NULL) - (strchr(")]}", *token->start) != NULL);
        index -= depth == 0 && token_is(token, ",");
    }
    return NULL;
}

const Token *parameter_name(const Tokens *tokens, const char *function, int line, int number) {
    const Token *name = NULL;
    EACH (token, *tokens)
        if (token_is(token, function) && token_is(token + 1, "(") && (!name || token->line <= line))
            name = token;
    const Token *word = call_argument(tokens, name, (size_t)number - 1);
    for (int depth = 0; word && word + 1 < tokens->items + tokens->count; word++) {
        depth += token_is(word, "<") - token_is(word, ">") - 2 * token_is(word, ">>");
        if (depth <= 0 && strchr(",)=", *word[1].start)) break;
    }
    return word && token_is_word(word) ? word : NULL;
}

bool is_declaration(const Tokens *tokens, const Token *name) {
    const Token *type = name - 1;
    while (type > tokens->items && (token_is(type, "*") || token_is(type, "&"))) type--;
    if (!token_is_word(type) || token_among(type, " return else sizeof case do define delete "))
        return false;
    if (type == name - 1) return true;
    // `a * name` is a product unless `a` looks like a type.
    return token_among(type,
                       " float double int unsigned char short long auto const __restrict__ ") ||
           token_is(type - 1, "const") ||
           (type->length > 2 && starts_with(type->start + type->length - 2, "_t"));
}

const Token *find_declaration(const Tokens *tokens, const char *qualifier, const char *name) {
    EACH (token, *tokens) {
        if (!token_is(token, name)) continue;
        const Token *first, *last;
        statement_around(tokens, token, &first, &last);
        bool qualified = false;
        int depth = 0;
        for (; first < token; first++) {
            qualified = qualified || token_is(first, qualifier);
            depth += token_is(first, "(") - token_is(first, ")");
        }
        if (qualified && depth == 0) return token;
    }
    return NULL;
}

bool is_device_code(const Tokens *tokens, int line) {
    bool on_device = false, qualified = false;
    int depth = 0;
    EACH (token, *tokens) {
        if (token->line > line) break;
        qualified = qualified || token_is(token, "__global__") || token_is(token, "__device__");
        if (token_is(token, "{") && !on_device) depth = 0, on_device = qualified;
        depth += token_is(token, "{") - token_is(token, "}");
        if (token_is(token, "}") && depth == 0 && token->line < line) on_device = false;
        if (strchr(";{}", *token->start)) qualified = false;
    }
    return on_device;
}

bool is_assigned_to(const Tokens *tokens, const Token *name) {
    const Token *next = name + 1, *end = tokens->items + tokens->count;
    for (int depth = 0; next < end; next++) {
        bool is_member = token_is(next, ".") || token_is(next - 1, ".");
        if (!depth && !is_member && !token_is(next, "[")) break;
        depth += token_is(next, "[") - token_is(next, "]");
    }
    static const char *const operators[] = {"+=", "-=", "*=", "/=", "|=", "&=", "^=", "++", "--"};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (starts_with(next->start, operators[i])) return true;
    return *next->start == '=' && next->start[1] != '=' && !is_declaration(tokens, name);
}

const Token *first_on_line(const Tokens *tokens, int line) {
    EACH (token, *tokens)
        if (token->line == line) return token;
    return NULL;
}

int depth_change(const Token *token) {
    if (token->length != 1) return 0;
    return (strchr("([{", *token->start) != NULL) - (strchr(")]}", *token->start) != NULL);
}
