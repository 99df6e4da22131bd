// Names the fields that a row reads of a constant struct or a by-value parameter. The layout comes
// from the source, and counts only if it gives the size that the compiler did.
#include "inspect/inspection.h"

#include "judge/explain/types.h"

#include <string.h>

typedef struct {
    DataType type; // of one element; it has no size when the layout is not sure
    uint64_t start, size;
} Holder;

// With several declarations of one name, they all have to be of one type.
static Object constant_named(Explainer *ex, const char *name) {
    Object found = {0};
    EACH (source, *ex->sources) {
        if (!strstr(source->text, "__constant__")) continue;
        const Tokens *tokens = tokens_of(ex, source->path);
        EACH (token, *tokens) {
            if (!token_is(token, name) || !statement_has(tokens, token, "__constant__")) continue;
            Object object = object_named(ex, tokens, token);
            if (object.name != token || (found.name && !same(object.type.name, found.type.name)))
                return (Object){0};
            found = object;
        }
    }
    return found;
}

static Holder holder_of(Explainer *ex, const Row *row, const Load *load) {
    const Function *function = load->function;
    Holder holder = {0};
    Object object = {0};
    if (row->space == SPACE_CONSTANT) {
        size_t namesakes = 0;
        EACH (variable, load->code->variables) {
            if (!variable->is_constant || variable->module != function->module ||
                !same(variable->label, row->symbol))
                continue;
            holder = (Holder){.start = variable->offset, .size = variable->size};
            namesakes++;
        }
        if (namesakes == 1) object = constant_named(ex, row->symbol);
    } else {
        const Layout *layout = find_layout(load->code, function->module, function->name);
        size_t index = (size_t)load->access.parameter - 1;
        if (!layout || index >= MIN(layout->parameter_offsets.count, function->parameters.count))
            return holder;
        holder.start = layout->parameters_start + layout->parameter_offsets.items[index];
        holder.size = function->parameters.items[index].size;
        const Tokens *tokens = tokens_of(ex, function->place.file);
        const Token *name =
            parameter_name(tokens, function->label, function->place.line, load->access.parameter);
        if (name) object = object_named(ex, tokens, name);
    }
    const DataType *type = &object.type;
    // A template may be specialised with other members.
    if (!object.pointers && type->size * object.count == holder.size &&
        !(type->body && statement_has(type->tokens, type->body, "template")))
        holder.type = *type;
    return holder;
}

static bool has_member(const DataType *type, const Token *name) {
    EACH (scalar, type->scalars)
        if (same_word(name, &(Token){scalar->name, 0, (int)strcspn(scalar->name, ".")}))
            return true;
    return false;
}

// With an index, any part of the offset may be in the register, so only the line can tell.
static Strings fields_on_line(Explainer *ex, const Row *row, const DataType *type) {
    Strings fields = {0};
    const Tokens *tokens = tokens_of(ex, row->place.file);
    EACH (token, *tokens) {
        if (token->line != row->place.line || !token_is(token, row->symbol)) continue;
        const Token *dot = token + 1;
        while (token_is(dot, "[") && matching(dot)->length) dot = matching(dot) + 1;
        if (!token_is(dot, ".") || !has_member(type, dot + 1)) return (Strings){0};
        strings_add_once(ex->arena, &fields, text_of(ex, dot + 1));
    }
    return fields;
}

static Strings fields_of(Explainer *ex, const Row *row) {
    const Load *first = row->loads.items;
    Holder holder = holder_of(ex, row, first);
    const DataType *type = &holder.type;
    Strings fields = {0};
    if (!type->size || !type->scalars.items[0].name) return fields;
    bool *is_read = arena_allocate(ex->arena, type->scalars.count);
    EACH (load, row->loads) {
        if (load->code != first->code) break; // another architecture has other offsets
        if (load->access.indexed) return fields_on_line(ex, row, type);
        for (uint64_t i = 0; i < load->access.width; i++) {
            uint64_t byte = load->access.offset + i - holder.start;
            const Scalar *scalar = byte < holder.size ? scalar_at(type, byte) : NULL;
            if (scalar) is_read[scalar - type->scalars.items] = true;
        }
    }
    EACH (scalar, type->scalars)
        if (is_read[scalar - type->scalars.items])
            strings_add_once(ex->arena, &fields, scalar->name);
    return fields;
}

void name_fields(Inspection *inspection, Arena *brief, Listing *listing) {
    // A binary may have been built from other text than is there now.
    if (!inspection->evidence) return;
    Explainer ex = {.arena = brief, .sources = &inspection->evidence->sources};
    // What the report quotes is in tokens already. The rest is read if it is needed.
    EACH (source, *ex.sources) {
        Tokens *tokens = PUSH(brief, ex.tokens);
        EACH (known, inspection->sources)
            if (same(known->path, source->path)) *tokens = *known->tokens;
    }
    EACH (row, listing->rows)
        if ((row->space == SPACE_CONSTANT || row->space == SPACE_PARAMETER) && row->symbol &&
            !row->is_guess)
            row->fields = fields_of(&ex, row);
}

const char *row_name(Arena *arena, const Row *row) {
    enum { MOST_FIELDS = 3 };
    Text name = {.arena = arena};
    text_add(&name, "%s%s", row->symbol ? row->symbol : "", row->is_guess ? "?" : "");
    size_t count = row->fields.count;
    for (size_t i = 0; i < MIN(count, MOST_FIELDS); i++)
        text_add(&name, "%s%s", i ? ", " : count > 1 ? ".{" : ".", row->fields.items[i]);
    if (count > 1) text_add(&name, "%s}", count > MOST_FIELDS ? ", ..." : "");
    return text_string(&name);
}
