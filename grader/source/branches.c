// The #if conditions that tell nvcc's two compilations of a file apart.
#include "source/values.h"

// Unless it is a plain test of one name, as in `#ifndef A` or `#if defined(A) && A > 0`, the
// branch has no `macro`.
static Branch branch_at(const Token *directive, bool is_else) {
    Branch branch = {directive, .if_defined = !is_else};
    for (const Token *token = directive; token->line == directive->line; token++) {
        if (token_among(token, " ifndef ! ")) branch.if_defined = !branch.if_defined;
        if (token_among(token, " if ifdef ifndef ! defined ( ) && > 0 ")) continue;
        if (branch.macro && !same_word(token, branch.macro))
            return (Branch){.directive = directive};
        branch.macro = token;
    }
    return branch;
}

Branch branch_around(const Token *token) {
    bool is_else = false, is_chain = false;
    for (int depth = 0; (--token)->length;) {
        if (!token_is(token - 1, "#")) continue;
        depth += token_is(token, "endif") - token_among(token, " if ifdef ifndef ");
        if (depth < 0) return is_chain ? (Branch){.directive = token} : branch_at(token, is_else);
        is_else |= !depth && token_is(token, "else");
        is_chain |= !depth && token_is(token, "elif");
    }
    return (Branch){0};
}

bool is_left_out(const Token *token, bool on_device) {
    for (Branch in = branch_around(token); in.directive; in = branch_around(in.directive))
        if (token_is(in.macro, "__CUDA_ARCH__") && in.if_defined != on_device) return true;
    return false;
}

Tokens tokens_for_side(Arena *arena, const Tokens *tokens, bool on_device) {
    Tokens side = read_tokens(arena, tokens->file, tokens->text);
    const Token *end = tokens->items + tokens->count;
    bool skips = false;
    side.count = 0;
    for (const Token *token = tokens->items; token < end;) {
        const Token *next = token + 1;
        bool is_settled = false;
        if (token_is(token, "#") && token_among(next, " if ifdef ifndef else endif ")) {
            next = line_end(token);
            is_settled = token_is(branch_around(token[1].start[0] == 'i' ? next : token).macro,
                                  "__CUDA_ARCH__");
            skips = is_left_out(next, on_device);
        }
        for (; token < next; token++)
            if (!skips && !is_settled) side.items[side.count++] = *token;
    }
    for (size_t i = 0; i < TOKEN_MARGIN; i++) side.items[side.count + i] = *end;
    return side;
}
