#include "judge/explain/types.h"

#include <stdlib.h>
#include <string.h>

// Types can be defined by each other, in text that the preprocessor leaves out even in a circle.
enum { MOST_LOOKUPS = 64, MOST_SCALARS = 512, LONGEST_ARRAY = 1 << 24 };

typedef struct {
    Explainer *ex;
    int lookups;
} Lookup;

static const struct {
    const char *name;
    Holds holds;
    uint64_t size;
} NUMBERS[] = {{"double", HOLDS_REAL, 8},       {"float", HOLDS_REAL, 4},
               {"half", HOLDS_REAL, 2},         {"__half", HOLDS_REAL, 2},
               {"char", HOLDS_SIGNED, 1},       {"uchar", HOLDS_UNSIGNED, 1},
               {"bool", HOLDS_UNSIGNED, 1},     {"short", HOLDS_SIGNED, 2},
               {"ushort", HOLDS_UNSIGNED, 2},   {"long", HOLDS_SIGNED, 8},
               {"int", HOLDS_SIGNED, 4},        {"uint", HOLDS_UNSIGNED, 4},
               {"unsigned", HOLDS_UNSIGNED, 4}, {"size_t", HOLDS_UNSIGNED, 8},
               {"int8_t", HOLDS_SIGNED, 1},     {"uint8_t", HOLDS_UNSIGNED, 1},
               {"int16_t", HOLDS_SIGNED, 2},    {"uint16_t", HOLDS_UNSIGNED, 2},
               {"int32_t", HOLDS_SIGNED, 4},    {"uint32_t", HOLDS_UNSIGNED, 4},
               {"int64_t", HOLDS_SIGNED, 8},    {"uint64_t", HOLDS_UNSIGNED, 8}};

static bool is_qualifier(const Token *token) {
    return token_among(token, " const constexpr volatile static extern inline struct class std :: "
                              "__constant__ __device__ __restrict__ __restrict ");
}

// ---- Types

static Object declared_at(Lookup *lookup, const Tokens *tokens, const Token *name);

// A number, or a name that is given one in just one place. Otherwise 0.
static uint64_t length_at(Lookup *lookup, const Token *token) {
    if (!token_is_word(token)) return MIN(strtoull(token->start, NULL, 0), LONGEST_ARRAY);
    uint64_t length = 0, definitions = 0;
    EACH (source, *lookup->ex->sources) {
        const Tokens *tokens = tokens_of(lookup->ex, source->path);
        EACH (name, *tokens) {
            if (!same_word(name, token)) continue;
            bool is_macro = token_is(name - 1, "define");
            if (!is_macro && !token_is(name + 1, "=")) continue;
            const Token *value = name + (is_macro ? 1 : 2);
            definitions++;
            if (value->length && !token_is_word(value) &&
                (is_macro ? value[1].line != name->line : token_among(value + 1, " ; , } ")))
                length = length_at(lookup, value);
        }
    }
    return definitions == 1 ? length : 0;
}

static uint64_t aligned(uint64_t offset, uint64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

static bool add_member(Lookup *lookup, DataType *type, Object member) {
    Arena *arena = lookup->ex->arena;
    DataType of = member.type;
    if (member.pointers) {
        of = (DataType){.size = 8, .alignment = 8};
        *PUSH(arena, of.scalars) = (Scalar){NULL, "pointer", HOLDS_POINTER, 0, 8, 1};
    }
    bool is_plain = of.scalars.count == 1 && of.scalars.items[0].size == of.size;
    uint64_t copies = is_plain ? 1 : member.count,
             start = aligned(type->size, MAX(of.alignment, 1));
    if (!of.size || !member.count || member.is_reference ||
        type->scalars.count + copies * of.scalars.count > MOST_SCALARS)
        return false;
    const char *name = text_of(lookup->ex, member.name);
    for (uint64_t i = 0; i < copies; i++) {
        EACH (inner, of.scalars) {
            Scalar scalar = *inner;
            scalar.name = inner->name ? format(arena, "%s.%s", name, inner->name) : name;
            scalar.offset += start + i * of.size;
            if (is_plain) scalar.count = member.count;
            *PUSH(arena, type->scalars) = scalar;
        }
    }
    type->size = start + member.count * of.size;
    type->alignment = MAX(type->alignment, of.alignment);
    return true;
}

// The next name that a struct's body declares as data, or else the body's end.
static const Token *next_member(const Token *token) {
    for (bool in_value = false; token->length && !token_is(token, "}"); token++) {
        if (token_among(token, " = , ; ")) in_value = token_is(token, "=");
        if (!in_value && token_is_word(token) && token_among(token + 1, " [ = , ; { ") &&
            !token_is(token - 1, ")") && !token_among(token, " const override noexcept operator "))
            return token;
        if (depth_change(token) > 0 && !(token = matching(token))->length) break;
    }
    return token;
}

static DataType struct_at(Lookup *lookup, const Tokens *tokens, const Token *body) {
    DataType type = {.tokens = tokens, .body = body}, unknown = type;
    EACH (token, *tokens)
        if (token_is(token, "pack") && token_is(token - 1, "pragma")) return unknown;
    const Token *end = matching(body);
    for (const Token *token = body; token < end; token++)
        if (token_among(token, " # virtual union alignas __align__ __attribute__ ") ||
            (token_is(token, ":") && !token_among(token - 1, " public private protected ) ")))
            return unknown;
    for (const Token *name = next_member(body + 1); name < end; name = next_member(name + 1))
        if (!statement_has(tokens, name, "static") &&
            !add_member(lookup, &type, declared_at(lookup, tokens, name)))
            return unknown;
    if (type.size) type.size = aligned(type.size, type.alignment);
    return type;
}

static DataType type_at(Lookup *lookup, const Tokens *tokens, const Token *word);

static DataType defined_type(Lookup *lookup, const Token *word) {
    DataType type = {0};
    int definitions = 0;
    EACH (source, *lookup->ex->sources) {
        const Tokens *tokens = tokens_of(lookup->ex, source->path);
        EACH (name, *tokens) {
            if (!same_word(name, word)) continue;
            bool is_alias = token_is(name + 1, ";") && statement_has(tokens, name, "typedef");
            if (token_among(name - 1, " struct class ") && token_is(name + 1, "{")) {
                type = struct_at(lookup, tokens, name + 1);
            } else if (token_is(name - 1, "}") && token_is(name + 1, ";") && !type.body) {
                const Token *body = opening_around(tokens, name - 1);
                if (body && (token_is(body - 1, "struct") || token_is(body - 2, "struct")))
                    type = struct_at(lookup, tokens, body);
            } else if (is_alias && !same_word(name - 1, name)) {
                Object alias = declared_at(lookup, tokens, name);
                if (!alias.pointers) type = alias.type;
            } else if (token_is(name - 1, "using") && token_is(name + 1, "=")) {
                if (!statement_has(tokens, name, "*")) type = type_at(lookup, tokens, name + 2);
            } else if (!token_among(name - 1, " define typename ") &&
                       !(token_is(name - 1, "class") && token_among(name + 1, " , > = "))) {
                continue;
            }
            definitions++;
        }
    }
    return definitions == 1 ? type : (DataType){0};
}

// As in `unsigned long long`, or `float4`.
static DataType number_at(Lookup *lookup, const Token *word) {
    static const char *const lanes[] = {"x", "y", "z", "w"};
    Text name = {.arena = lookup->ex->arena};
    text_add(&name, "%s", text_of(lookup->ex, word));
    Holds sign = token_is(word, "unsigned") ? HOLDS_UNSIGNED : HOLDS_SIGNED;
    for (const Token *next = word + 1; token_among(next, " char short int long double "); next++) {
        if (token_is(next, "double")) return (DataType){0};
        if (token_among(word, " signed unsigned ")) word = next;
        text_add(&name, " %s", text_of(lookup->ex, next));
    }
    char last = word->start[word->length - 1];
    uint64_t count = last >= '2' && last <= '4' ? (uint64_t)(last - '0') : 1;
    Token stem = {word->start, 0, word->length - (count > 1)};
    DataType type = {.name = text_string(&name)};
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        if (!token_is(&stem, NUMBERS[i].name)) continue;
        uint64_t size = NUMBERS[i].size;
        type.size = size * count;
        type.alignment = count == 3 ? size : MIN(type.size, 16);
        for (uint64_t lane = 0; lane < count; lane++)
            *PUSH(lookup->ex->arena, type.scalars) =
                (Scalar){count > 1 ? lanes[lane] : NULL,
                         count > 1 ? NUMBERS[i].name : type.name,
                         NUMBERS[i].holds == HOLDS_SIGNED ? sign : NUMBERS[i].holds,
                         lane * size,
                         size,
                         1};
    }
    return type;
}

static DataType type_at(Lookup *lookup, const Tokens *tokens, const Token *word) {
    while (is_qualifier(word) || (word->length && token_is(word + 1, "::"))) word++;
    if (!token_is_word(word) || lookup->lookups++ > MOST_LOOKUPS) return (DataType){0};
    DataType type = number_at(lookup, word);
    if (type.size) return lookup->lookups--, type;
    type = defined_type(lookup, word);
    if (type.is_container || type.element) return type;
    type.name = text_of(lookup->ex, word);
    if (type.size || type.body) return type;
    type.is_container = token_among(word, " vector string valarray deque list span unique_ptr "
                                          "shared_ptr host_vector device_vector ");
    if (token_among(word, " vector array host_vector ") && token_is(word + 1, "<") &&
        !statement_has(tokens, word, "*"))
        type.element = word + 2, type.tokens = tokens;
    if (type.is_container && !ends_with(type.name, "_vector"))
        type.name = format(lookup->ex->arena, "std::%s", type.name);
    return type;
}

// ---- Declarations

// The first word of the type that ends at this token, or NULL when it is no type.
static const Token *type_ending_at(const Token *last) {
    if (token_among(last, " > >>> ")) {
        for (int depth = 0; last->length && !token_among(last, " ; { } "); last--)
            if (!(depth += (*last->start == '>') * last->length - token_is(last, "<"))) break;
        if (!token_is(last--, "<")) return NULL;
    }
    if (!token_is_word(last) || token_among(last, " return else sizeof case do define delete new "))
        return NULL;
    while (token_among(last - 1, " signed unsigned long short ")) last--;
    return last;
}

// For `auto`, when the value spells its type out: `0.5`, `new double[n]` or `std::vector<int>(n)`.
static void deduce(Lookup *lookup, const Tokens *tokens, Object *object, const Token *value) {
    const char *end = value->start + strspn(value->start, "0123456789.");
    if (token_is(value, "new")) {
        object->type = type_at(lookup, tokens, value + 1);
        object->pointers = 1;
        const Token *after = value + 1;
        while (token_is_word(after)) after++;
        if (!token_among(after, " [ ( { ; ")) object->type = (DataType){0};
    } else if (token_is(value, "std") && token_is(value + 2, "vector")) {
        object->type = type_at(lookup, tokens, value);
    } else if (token_is(value + 1, ".") && !token_is_word(value) && end[*end == 'f'] == ';') {
        Tokens word = read_tokens(lookup->ex->arena, NULL, *end == 'f' ? "float" : "double");
        object->type = number_at(lookup, word.items);
    }
}

static const Token *before_declarator(const Token *name) {
    do name--;
    while (is_qualifier(name) || token_among(name, " * & && "));
    return name;
}

static Object declared_at(Lookup *lookup, const Tokens *tokens, const Token *name) {
    Object object = {.name = name, .count = 1};
    if (!token_among(name + 1, " [ = , ; : ) ( { ")) return (Object){0};
    const Token *before = name - 1, *scope = opening_around(tokens, name);
    for (const Token *end = before_declarator(name); before > end; before--) {
        if (token_is(before, "::")) return (Object){0};
        object.pointers += token_is(before, "*");
        object.is_reference |= token_among(before, " & && ");
    }
    object.is_parameter = token_is(scope, "(") && !token_among(scope - 1, " for if while ");
    object.is_local = scope && !token_is(scope - 1, "namespace") &&
                      !token_is(scope - 2, "namespace") && *scope[-1].start != '"';
    object.is_member =
        token_is(scope, "{") && !statement_has(tokens, scope, "(") &&
        (statement_has(tokens, scope, "struct") || statement_has(tokens, scope, "class"));
    if (token_is(before, ",") && !token_is(scope, "(")) {
        // It shares the type of the first name in `float a[2] = {1, 2}, *b;`.
        for (; before->length && !object.type.name && !token_among(before, " ; { ( [ "); before--) {
            if (token_is(before, "}") && !token_is(before + 1, ",")) break;
            if (depth_change(before) < 0 && !(before = opening_around(tokens, before))) break;
            if (token_is_word(before) && !token_is(before_declarator(before), ","))
                object.type = declared_at(lookup, tokens, before).type;
        }
        if (!object.type.name) return (Object){0};
    } else {
        const Token *type = type_ending_at(before);
        if (!type) return (Object){0};
        object.type = type_at(lookup, tokens, type);
        if (token_is(type, "auto") && token_is(name + 1, "=") && name[2].length)
            deduce(lookup, tokens, &object, name + 2);
        // In an expression, `a * b` is a product.
        if (type < name - 1 && !is_qualifier(type - 1) && !token_is_word(type - 1) &&
            type[-1].length && !token_among(type - 1, " ; { } ( , : ) ") &&
            type[-1].line == type->line)
            return (Object){0};
    }
    for (const Token *open = name + 1; token_is(open, "["); open = matching(open) + 1) {
        uint64_t length = token_is(open + 2, "]") ? length_at(lookup, open + 1) : 0;
        object.count = MIN(object.count * length, LONGEST_ARRAY);
        object.rank++;
    }
    if (object.is_parameter && object.rank == 1) object.rank = 0, object.pointers++;
    if (object.is_parameter && object.rank) object.count = 0;
    return object;
}

static Object member_named(Explainer *ex, const DataType *type, const Token *wanted) {
    if (!type->body) return (Object){0};
    const Token *name = next_member(type->body + 1);
    while (token_is_word(name) && !same_word(name, wanted)) name = next_member(name + 1);
    return token_is_word(name) ? declared_at(&(Lookup){ex, 0}, type->tokens, name) : (Object){0};
}

// A method sees all of its class's members, wherever they are declared.
static Object own_member(Explainer *ex, const Tokens *tokens, const Token *name) {
    const Token *function = function_around(tokens, name), *owner = NULL;
    if (function && token_is(function - 1, "::")) owner = function - 2;
    for (const Token *open = name; !owner && (open = opening_around(tokens, open));)
        if (token_is(open, "{") && token_among(open - 2, " struct class ")) owner = open - 1;
    DataType type = owner ? defined_type(&(Lookup){ex, 0}, owner) : (DataType){0};
    return member_named(ex, &type, name);
}

Object object_named(Explainer *ex, const Tokens *tokens, const Token *name) {
    bool is_qualified = token_is(name - 1, "::");
    Object found = {0};
    for (const Token *token = name; token->length && !found.name; token--) {
        if (!same_word(token, name)) continue;
        found = declared_at(&(Lookup){ex, 0}, tokens, token);
        if (found.name && (is_qualified ? found.is_local : scope_end(tokens, token) <= name))
            found = (Object){0};
    }
    Object member = found.is_local || is_qualified ? (Object){0} : own_member(ex, tokens, name);
    if (member.name || found.name) return member.name ? member : found;
    // A constant may be declared in a header.
    Declaration constant = declaration_of(ex, "__constant__", text_of(ex, name));
    return constant.name ? declared_at(&(Lookup){ex, 0}, constant.tokens, constant.name)
                         : (Object){0};
}

// ---- Expressions

static Object element_of(Explainer *ex, Object object) {
    object.count = object.rank == 1;
    if (object.rank) {
        object.rank--;
    } else if (object.pointers) {
        object.pointers--;
        object.is_behind_pointer = true;
    } else if (object.type.element) {
        object.is_behind_pointer |= object.type.is_container;
        object.type = type_at(&(Lookup){ex, 0}, object.type.tokens, object.type.element);
    } else {
        return (Object){0};
    }
    return object;
}

static Object member_of(Explainer *ex, Object object, const Token *wanted) {
    if (object.rank || object.pointers) return (Object){0};
    Object member = member_named(ex, &object.type, wanted);
    member.is_behind_pointer = object.is_behind_pointer || member.is_reference;
    return member;
}

Object object_at(Explainer *ex, const Tokens *tokens, const Token *name, const Token **end) {
    while (token_is_word(name) && token_is(name + 1, "::")) name += 2;
    Object object = token_is_word(name) ? object_named(ex, tokens, name) : (Object){0};
    for (*end = name + 1; object.name && token_among(*end, " [ . -> ");) {
        const Token *step = *end;
        if (!token_is(step, ".")) object = element_of(ex, object);
        if (token_is(step, "[")) {
            *end = matching(step) + 1;
        } else if (token_is(step + 1, "data") && token_is(step + 2, "(") && object.type.element) {
            object = element_of(ex, object);
            object.pointers++;
            *end = matching(step + 2) + 1;
        } else {
            object = member_of(ex, object, step + 1);
            *end = step + 2;
        }
    }
    return object;
}

Object object_pointed_at(Explainer *ex, const Tokens *tokens, const Token *argument) {
    for (;;) {
        if (token_is(argument, "(") && token_is(matching(argument) - 1, "*"))
            argument = matching(argument);
        else if (token_among(argument, " static_cast reinterpret_cast const_cast "))
            while (argument->length && !token_is(argument, "(")) argument++;
        else if (!token_is(argument, "("))
            break;
        if (argument->length) argument++;
    }
    bool takes_address = token_is(argument, "&");
    const Token *end;
    Object object = object_at(ex, tokens, argument + takes_address, &end);
    if (!object.name || !token_among(end, " , ) + ; ")) return (Object){0};
    // An element or a member is a place to start from, and says nothing of how many follow.
    if (token_is(end, "+") || token_is(end - 1, "]") || object.is_behind_pointer) object.count = 0;
    if (takes_address && object.type.element && !object.type.is_container && !object.rank)
        return element_of(ex, object);
    return takes_address || object.rank ? object : element_of(ex, object);
}

const Scalar *scalar_at(const DataType *type, uint64_t byte) {
    EACH (scalar, type->scalars)
        if (type->size && byte % type->size - scalar->offset < scalar->size * scalar->count)
            return scalar;
    return NULL;
}
