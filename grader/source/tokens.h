// source/ splits C++ into tokens, and answers simple questions about them, such as where a name is
// declared. It is not a parser: it knows just enough to point at a place in the student's source.
#pragma once

#include "base/text.h"

typedef struct {
    const char *start; // in the source
    int line, length;
} Token;

// This many empty tokens lie before the first and after the last, so a neighbour is safe to look
// at.
enum { TOKEN_MARGIN = 2 };

typedef struct {
    const char *file, *text;
    Token *items;
    size_t count;
} Tokens;

// The length of the word, literal or punctuation that starts at `c`. It never passes a line's end.
// Punctuation is one character long unless it is among `operators`, as in " :: -> ".
size_t token_length(const char *c, const char *operators);

// Comments are left out.
Tokens read_tokens(Arena *arena, const char *file, const char *text);
bool token_is(const Token *token, const char *text);
// `words` is as in " a b ".
bool token_among(const Token *token, const char *words);
bool same_word(const Token *a, const Token *b);
bool token_is_word(const Token *token);
// 1 for an opening bracket, -1 for a closing one, and otherwise 0.
int depth_change(const Token *token);
// NULL when the line has none.
const Token *first_on_line(const Tokens *tokens, int line);
int token_column(const Tokens *tokens, const Token *token);

// The statement that a token is in: from `first` to `last`, both included.
void statement_around(const Tokens *tokens, const Token *token, const Token **first,
                      const Token **last);
bool statement_has(const Tokens *tokens, const Token *token, const char *word);
// On that line, or else in a statement that reaches it. NULL when there is none.
const Token *find_near_line(const Tokens *tokens, int line, const char *word);
// The first token of argument `index` of the call whose name this is, or NULL.
const Token *call_argument(const Tokens *tokens, const Token *name, size_t index);
// The name of a parameter, counted from 1, of the function that is defined on that line, or NULL.
const Token *parameter_name(const Tokens *tokens, const char *function, int line, int number);
// Whether this use of a name declares it.
bool is_declaration(const Tokens *tokens, const Token *name);
// Whether a declaration of `name` has `qualifier`, and is not a parameter of it.
const Token *find_declaration(const Tokens *tokens, const char *qualifier, const char *name);
// Whether the line is inside a __global__ or __device__ function.
bool is_device_code(const Tokens *tokens, int line);
// Whether this use of a name, with any subscripts and members, is the left side of an assignment.
bool is_assigned_to(const Tokens *tokens, const Token *name);
