// The types of variables and of simple expressions, from their declarations. Whatever the text
// leaves in doubt, such as a template's parameter or a typedef under an #if, is unknown.
#pragma once

#include "judge/explain/explainer.h"
#include "source/values.h"

typedef enum { HOLDS_SIGNED, HOLDS_UNSIGNED, HOLDS_REAL, HOLDS_POINTER } Holds;

// A number or a pointer within a type, or an array of them.
typedef struct {
    const char *name; // of the member, or NULL
    const char *type;
    Holds holds;
    uint64_t offset, size, count;
} Scalar;

typedef struct {
    const char *name;
    uint64_t size, alignment; // 0 when the layout is unknown
    LIST(Scalar) scalars;
    const Tokens *tokens; // and in them the { of a struct's body, or NULL
    const Token *body;
    const Token *element; // of a std::vector or a std::array
    bool is_container;    // of the standard library, and so only a handle to its elements
} DataType;

// What a name or an expression stands for: `rank` dimensions of `pointers` stars on a type.
typedef struct {
    const Token *name; // in its declaration; NULL when none was found
    DataType type;
    int rank, pointers;
    uint64_t count; // of the elements in all dimensions, or 0 when that is unknown
    bool is_parameter, is_reference, is_local, is_member;
    bool is_behind_pointer; // the expression followed one
} Object;

// The declaration that is in scope at this use of a name, or that this name is part of.
Object object_named(Explainer *ex, const Tokens *tokens, const Token *name);
// Of a name with its subscripts and members. `end` gets the token after them.
Object object_at(Explainer *ex, const Tokens *tokens, const Token *name, const Token **end);
// What an argument such as `&a.b`, `(void *)v.data()` or `p + 2` points at.
Object object_pointed_at(Explainer *ex, const Tokens *tokens, const Token *argument);
// The one that covers this byte of an array of the type, or NULL.
const Scalar *scalar_at(const DataType *type, uint64_t byte);
