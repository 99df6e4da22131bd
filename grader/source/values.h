// Works out the integers in a kernel's source, for one thread: its indices, its guards and the
// turns of its loops. Whatever it cannot follow is unknown. It is no compiler, so a caller holds
// what it gives to a number from the run before saying any of it.
#pragma once

#include "source/tokens.h"

// From `first` up to, but not including, `end`.
typedef struct {
    const Token *first, *end;
} Phrase;

typedef struct {
    bool is_known;
    int64_t value;
} Number;

typedef struct {
    Arena *arena;
    const Tokens *tokens;
    int64_t position[12];     // x, y and z of threadIdx, blockIdx, blockDim and gridDim
    struct Meaning *meanings; // of each token
    int depth;
    unsigned work; // so far; past a limit, everything is unknown
} Values;

// ---- scopes.c

Values start_values(Arena *arena, const Tokens *tokens);
// The bracket that matches this one, or else the empty token after the last.
const Token *matching(const Token *open);
// Up to the first `,` or `;` outside brackets, or the bracket that closes around it.
Phrase phrase_from(const Token *first);
// The token after the statement that starts here.
const Token *statement_end(const Token *first);
// The first token of a later line.
const Token *line_end(const Token *token);
// The nearest bracket that is open at this token, or NULL.
const Token *opening_around(const Tokens *tokens, const Token *token);
// The token at which the name that is declared here goes out of scope.
const Token *scope_end(const Tokens *tokens, const Token *declared);
// The name in the declaration that this use of it means, or NULL.
const Token *declaration_for(Values *values, const Token *use);
// Its initialiser. It is empty if there is none, or if the variable is changed later.
Phrase definition_of(Values *values, const Token *declared);
// Gives a parameter or a loop's counter its value.
void bind_value(Values *values, const Token *declared, Number number);
Number bound_value(const Values *values, const Token *declared);
// Whether the phrase has the word, itself or in the definitions of its names.
bool depends_on(Values *values, Phrase phrase, const char *word);
// As it is written, on one line.
const char *phrase_text(Arena *arena, Phrase phrase);

// ---- branches.c

typedef struct {
    const Token *directive; // the `if` of the #if, or NULL outside them all
    const Token *macro;     // when that alone decides
    bool if_defined;        // whether the branch is the one for a defined macro
} Branch;

// The innermost.
Branch branch_around(const Token *token);
// Whether a test of __CUDA_ARCH__ keeps the token from the device's compiler, or from the host's.
bool is_left_out(const Token *token, bool on_device);
// Without those tokens, and without the tests themselves.
Tokens tokens_for_side(Arena *arena, const Tokens *tokens, bool on_device);

// ---- values.c

Number evaluate(Values *values, Phrase phrase);
Number number_named(Values *values, const Token *name);
// Of 32 bits or more.
bool is_integer_type(const Token *word);

// ---- controls.c

// A loop or an `if` that decides whether a thread gets to some place.
typedef struct {
    const Token *keyword;
    Phrase condition;
    bool has_to_hold;     // false for an `else`, and for an earlier `if (...) return`
    const Token *counter; // that a `for` declares, or NULL
    Phrase step;
} Control;

typedef LIST(Control) Controls;

// The name of the function whose body has this token, or NULL.
const Token *function_around(const Tokens *tokens, const Token *token);
// Outermost first.
Controls controls_around(Values *values, const Token *token);
// Whether it is a loop that counts away from its limit, as `for (int k = 9; k >= 0; k++)` does.
bool recedes(Values *values, const Control *loop);
// Calls `visit` each time that the thread gets through them all, with the counters bound, until
// that gives true. The counters then keep their values.
typedef enum { WALK_ENDED, WALK_STOPPED, WALK_TOO_LONG } Walk;
Walk walk_controls(Values *values, const Controls *controls, bool visit(void *), void *context);
