// Finds the tables and parameters that a kernel copies to local memory. An STL in the SASS does not
// say which variable it writes, so each variable of the frame is followed through the PTX, which
// has no spills, and the SASS only confirms that the stores are still there.
#include "sass/origins.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_VECTOR = 16, // a float4 whose address is taken is no table
    LARGE_ARRAY = 256,
    FEWEST_IN_A_CHANGED_TABLE = 8,
};

typedef struct {
    int64_t offset;
    const char *what; // a number or a register
} Entry;

// What is done to one object.
typedef struct {
    LocalCopy copy;
    LIST(Entry) entries;
    LIST(Place) places;
    Strings distinct;
    uint64_t bytes[COPY_NONE]; // copied, by kind
    bool is_read, is_indexed, index_varies, has_arithmetic;
} Usage;

// "st.local.v4.u32" gives 4.
static uint32_t element_size(const char *opcode) {
    const char *type = strrchr(opcode, '.');
    return type && type[1] ? (uint32_t)MAX(atoi(type + 2), 8) / 8 : 4;
}

static CopyKind kind_of(Value value) {
    if (value.origins & FROM_PARAMETER) return COPY_OF_PARAMETER;
    if (value.origins & FROM_VARIABLE && !value.varies) return COPY_OF_TABLE;
    if (value.origins & FROM_ARITHMETIC) return COPY_NONE;
    if (value.origins & (FROM_BUFFER | FROM_VARIABLE))
        return value.varies ? COPY_OF_DATA : COPY_OF_TABLE;
    return value.origins == FROM_LITERAL ? COPY_OF_LITERALS : COPY_NONE;
}

static void note_value(Arena *arena, Usage *usage, Value address, Value value, const char *what,
                       Place place, uint32_t size) {
    CopyKind kind = kind_of(value);
    if (value.literal && kind == COPY_OF_LITERALS) what = value.literal;
    bool is_loop = address.indexed && !address.varies;
    if (is_loop && kind == COPY_OF_LITERALS && same(what, "0")) return; // memset
    bool is_filled = usage->distinct.count > 1 && kind != COPY_NONE && !usage->bytes[kind];
    if (kind == COPY_NONE || address.varies || (is_loop && (!value.is_element || is_filled))) {
        usage->copy.is_changed = true;
        usage->has_arithmetic = usage->has_arithmetic || kind == COPY_NONE;
        return;
    }
    // Only the first entries are compared, since a table of thousands would take quadratic time.
    for (size_t i = 0; !is_loop && i < MIN(usage->entries.count, LARGE_ARRAY); i++) {
        const Entry *entry = &usage->entries.items[i];
        if (entry->offset != address.offset) continue;
        if (kind == COPY_OF_LITERALS && !same(entry->what, what)) usage->copy.is_changed = true;
        if (same(entry->what, what)) return;
    }
    if (!is_loop) *PUSH(arena, usage->entries) = (Entry){address.offset, what};
    for (int i = 0; i < (is_loop ? FEWEST_IN_A_CHANGED_TABLE : 1); i++)
        if (usage->distinct.count < FEWEST_IN_A_CHANGED_TABLE)
            (is_loop ? strings_add : strings_add_once)(arena, &usage->distinct, what);
    if (!usage->copy.source) usage->copy.source = value.source;
    if (!usage->copy.place.file) usage->copy.place = place;
    usage->bytes[kind] += is_loop ? usage->copy.size : size;
}

// printf's arguments are stored just before it is called, perhaps where a table lay earlier.
static bool is_for_printf(const Flow *flow, const Body *body, const PtxStatement *store,
                          uint64_t bit) {
    const PtxStatement *end = body->function->statements.items + body->function->statements.count;
    for (const PtxStatement *next = store + 1;
         next < end && next - store <= LARGE_ARRAY && !next->has_label; next++) {
        if (!ptx_callee(next)) continue;
        PtxOperands arguments = ptx_arguments(next);
        return same(ptx_callee(next)->name, "vprintf") && arguments.count == 2 &&
               same_place(place_of(body, next), place_of(body, store)) &&
               value_of(flow, body, &arguments.items[1]).objects & bit;
    }
    return false;
}

static void note_call(const Flow *flow, const Body *body, const PtxStatement *call, uint64_t bit,
                      Usage *usage) {
    if (same(ptx_callee(call)->name, "vprintf")) return;
    PtxOperands arguments = ptx_arguments(call);
    EACH (argument, arguments) {
        if (!(value_of(flow, body, argument).objects & bit)) continue;
        if (!usage->copy.is_passed) usage->copy.read = place_of(body, call);
        usage->is_read = usage->copy.is_passed = true;
    }
}

static void note_statement(Arena *arena, const Flow *flow, const Body *body,
                           const PtxStatement *statement, uint64_t bit, Usage *usage) {
    if (ptx_callee(statement)) note_call(flow, body, statement, bit, usage);
    bool stores = starts_with(statement->mnemonic, "st.");
    if ((!stores && !starts_with(statement->mnemonic, "ld.")) || statement->operand_count < 2 ||
        strstr(statement->mnemonic, ".param"))
        return;
    Place place = place_of(body, statement);
    const PtxOperand *operands = statement->operands;
    Value address = address_of(flow, body, &operands[!stores]);
    if (!(address.objects & bit)) return;
    if (!stores) {
        if (!usage->copy.is_passed && !usage->is_indexed) usage->copy.read = place;
        usage->is_read = true;
        usage->is_indexed = usage->is_indexed || address.indexed;
        usage->index_varies = usage->index_varies || address.varies;
        usage->copy.index_is_constant = usage->copy.index_is_constant || address.from_constant;
    } else if (!is_for_printf(flow, body, statement, bit)) {
        if (!usage->places.count ||
            !same_place(usage->places.items[usage->places.count - 1], place))
            *PUSH(arena, usage->places) = place;
        uint32_t size = element_size(statement->mnemonic);
        EACH (part, ptx_parts(&operands[1])) {
            note_value(arena, usage, address, value_of(flow, body, part), part->name, place, size);
            address.offset += size;
        }
    }
}

static Usage usage_of(Arena *arena, const Flow *flow, const Object *object) {
    Usage usage = {.copy.size = object->size};
    uint64_t bit = (uint64_t)1 << (object - flow->objects.items);
    if (object->parameter) {
        Value passed = *variable_value(object->body, object->parameter);
        passed.is_element = true;
        note_value(arena, &usage, (Value){.indexed = true}, passed, "", object->body->place, 0);
    }
    EACH (body, flow->bodies)
        EACH (statement, (*body)->function->statements)
            note_statement(arena, flow, *body, statement, bit, &usage);
    if (!usage.copy.place.file && usage.places.count) usage.copy.place = usage.places.items[0];
    if (!usage.copy.place.file) usage.copy.place = object->body->place;
    *PUSH(arena, usage.places) = object->body->place;
    usage.copy.is_argument =
        !object->body->function->is_kernel && same_place(usage.copy.place, object->body->place);
    return usage;
}

// Sets the copy's kind, and gives false for a scratch array.
static bool classify(Usage *usage, const Body *root, const Object *object) {
    LocalCopy *copy = &usage->copy;
    uint64_t copied = 0;
    for (CopyKind kind = 0; kind < COPY_NONE; kind++) {
        copied += usage->bytes[kind];
        if (usage->bytes[kind] > usage->bytes[copy->kind]) copy->kind = kind;
    }
    bool is_whole_parameter = false;
    EACH (parameter, root->parameters) {
        if (copy->kind != COPY_OF_PARAMETER || !same(parameter->name, copy->source)) continue;
        copy->parameter = (int)(parameter - root->parameters.items) + 1;
        is_whole_parameter = root->function->is_kernel &&
                             2 * usage->bytes[copy->kind] > parameter->size &&
                             2 * usage->bytes[copy->kind] > copy->size;
    }
    if (copy->kind != COPY_OF_TABLE) copy->source = NULL;
    bool is_table =
        copy->is_changed
            ? copy->size > LARGEST_SCRATCH && 2 * copied > copy->size &&
                  usage->distinct.count >= FEWEST_IN_A_CHANGED_TABLE && copy->kind != COPY_OF_DATA
            : usage->distinct.count > 1 && (usage->is_indexed || copy->size > LARGEST_VECTOR);
    if (copy->kind == COPY_OF_DATA && !usage->is_indexed) is_table = false;
    if (!root->function->is_kernel && copy->parameter && copy->size <= LARGEST_SCRATCH)
        is_table = false;
    if (is_whole_parameter || is_table) return true;

    bool is_same_in_all_threads =
        usage->has_arithmetic && !object->contents.varies && usage->index_varies;
    copy->kind = is_same_in_all_threads ? COPY_COMPUTED : COPY_NONE;
    copy->parameter = 0;
    return copy->size >= LARGE_ARRAY || (is_same_in_all_threads && copy->size > LARGEST_SCRATCH);
}

// ptxas can still move an array to registers. Gives one of its stores if it did not.
static const Access *surviving_store(const Functions *reached, const Usage *usage) {
    const Access *any = NULL;
    uint64_t stored = 0;
    EACH (place, usage->places) {
        EACH (function, *reached) {
            EACH (access, (*function)->accesses) {
                if (access->space != SPACE_LOCAL || !access->stores) continue;
                if (same_place(access->place, *place)) return access;
                if (place == usage->places.items) stored += access->width;
                if (!any) any = access;
            }
        }
    }
    return stored >= usage->copy.size ? any : NULL;
}

void add_copies(Arena *arena, const Flow *flow, const Functions *reached, Function *function) {
    EACH (object, flow->objects) {
        Arena brief = {0};
        Usage usage = usage_of(&brief, flow, object);
        const Access *store = usage.is_read && classify(&usage, flow->bodies.items[0], object)
                                  ? surviving_store(reached, &usage)
                                  : NULL;
        if (store) usage.copy.instruction = store->instruction;
        if (store) *PUSH(arena, function->copies) = usage.copy;
        arena_free(&brief);
    }
}
