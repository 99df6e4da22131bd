#include "evidence/code.h"

const Function *find_function(const DeviceCode *code, const char *name) {
    EACH (function, code->functions)
        if (same(function->name, name)) return function;
    return NULL;
}

const Variable *find_variable(const DeviceCode *code, const char *name) {
    EACH (variable, code->variables)
        if (same(variable->name, name)) return variable;
    return NULL;
}

const Variable *constant_at(const DeviceCode *code, size_t module, uint32_t offset) {
    EACH (variable, code->variables)
        if (variable->is_constant && variable->module == module && offset >= variable->offset &&
            offset - variable->offset < variable->size)
            return variable;
    return NULL;
}

const Layout *find_layout(const DeviceCode *code, size_t module, const char *name) {
    EACH (layout, code->layouts)
        if (layout->module == module && same(layout->name, name)) return layout;
    return NULL;
}

// Each of four schedulers has 16,384 registers, and gives a thread eight at a time.
unsigned most_threads_of(const Layout *layout) {
    unsigned for_a_warp = (MAX(layout->registers, 1) + 7) / 8 * 8 * 32;
    return 16384 / for_a_warp * 4 * 32;
}

int parameter_at(const Layout *layout, uint32_t offset) {
    if (!layout || offset - layout->parameters_start >= layout->parameters_size) return 0;
    int number = 0;
    EACH (start, layout->parameter_offsets) number += *start <= offset - layout->parameters_start;
    return number;
}

// With any padding after it.
uint32_t parameter_size(const Layout *layout, int number) {
    if (!layout || number < 1 || (size_t)number > layout->parameter_offsets.count) return 0;
    const uint32_t *starts = layout->parameter_offsets.items;
    bool is_last = (size_t)number == layout->parameter_offsets.count;
    return (is_last ? layout->parameters_size : starts[number]) - starts[number - 1];
}

const char *variable_of(const Access *access) {
    return access->symbol ? access->symbol : access->traced;
}

Strings constants_in(Arena *arena, const DeviceCode *code, size_t module, const Access *access) {
    Strings names = {0};
    strings_add(arena, &names, variable_of(access));
    const Variable *first = access->space == SPACE_CONSTANT && !access->indexed
                                ? constant_at(code, module, access->offset)
                                : NULL;
    if (!first || !same(first->name, access->symbol)) return names;
    for (uint32_t at = first->offset + first->size - access->offset; at < access->width; at++) {
        const Variable *next = constant_at(code, module, access->offset + at);
        if (next) strings_add_once(arena, &names, next->name);
    }
    return names;
}

const Access *worst_read(const DeviceCode *code, const char *kernel, Space space,
                         const char *symbol, Place place) {
    const Access *worst = NULL;
    EACH (function, code->functions) {
        if (function->is_kernel && !same(function->name, kernel)) continue;
        EACH (access, function->accesses) {
            if (access->space != space || (place.file && !same_place(access->place, place)) ||
                (variable_of(access) && !same(variable_of(access), symbol)))
                continue;
            if (!worst || access->uniformity > worst->uniformity ||
                access->divergence > worst->divergence)
                worst = access;
        }
    }
    return worst;
}

const char *uniformity_name(Uniformity uniformity) {
    static const char *const names[] = {"uniform", "unknown", "varying"};
    return names[uniformity];
}

void add_reachable(Arena *arena, const DeviceCode *code, const Function *function, Functions *all) {
    EACH (known, *all)
        if (*known == function) return;
    *PUSH(arena, *all) = function;
    EACH (other, code->functions)
        if (other->module == function->module && !other->is_kernel &&
            (function->calls_through_pointer || strings_have(&function->callees, other->name)))
            add_reachable(arena, code, other, all);
}

bool reads_space(const Functions *functions, Space space) {
    EACH (function, *functions)
        EACH (access, (*function)->accesses)
            if (access->space == space && !access->stores) return true;
    return false;
}

bool reads_constant(const Functions *functions, const char *symbol) {
    EACH (function, *functions)
        if (strings_have(&(*function)->constants, symbol)) return true;
    return false;
}

bool is_notable_load(const Layout *layout, const Access *access) {
    if (access->stores) return false;
    return access->space != SPACE_PARAMETER || access->indexed ||
           parameter_size(layout, access->parameter) > sizeof(void *);
}
