// What the machine code of the launched kernels has to have, and not to have.
#include "judge/rules/rules.h"

void check_bank_reads(const Facts *facts, Violations *found) {
    if (!needs_bank_three(facts->rules) || facts->bank_reads.count) return;
    if (facts->evidence->loads_code && !facts->code->functions.count &&
        (!facts->results_right || facts->cpu_run->gave_up))
        violate(found, VIOLATION_NOTHING_LOADED, KIND_UNFINISHED_CHECK, NOWHERE);
    else
        violate(found, VIOLATION_NO_BANK_READ, KIND_NOT_CONSTANT, NOWHERE);
}

// A table that is written in the program cannot be swapped for another, and one constant factor
// beside it would be enough to make the results depend on bank 3.
void check_fixed_reads(const Facts *facts, Violations *found) {
    if (!facts->rules->own_constant_table || !facts->results_right) return;
    Place place = NOWHERE;
    EACH (read, facts->bank_reads) {
        if ((*read)->indexed) return;
        place = (*read)->place;
    }
    violate(found, VIOLATION_FIXED_READS, KIND_NOT_CONSTANT, place);
}

static void check_copies_of(const Facts *facts, const Function *function, Violations *found) {
    bool is_ruled_out = facts->rules->no_local_copy;
    EACH (copy, function->copies) {
        // Working storage is no mistake, unless a lesson has ruled out large local arrays.
        bool is_working_storage =
            copy->kind == COPY_NONE ||
            (copy->is_changed && (copy->kind == COPY_OF_LITERALS || copy->kind == COPY_OF_TABLE)) ||
            (copy->is_changed && copy->is_passed && copy->size <= LARGEST_SCRATCH);
        if (!is_ruled_out && (is_working_storage || !copy->place.file)) continue;
        Violation *made = violate(found, VIOLATION_LOCAL_COPY, KIND_LOCAL_COPY, copy->place);
        made->function = function;
        made->copy = copy;
        // A thread's own data is neither the table nor the parameter that a lesson is about.
        if (!is_ruled_out || copy->kind == COPY_OF_DATA) made->weight = WEIGHT_WARNS;
    }
}

void check_local_copies(const Facts *facts, Violations *found) {
    if (facts->lesson)
        EACH (function, facts->launched) check_copies_of(facts, *function, found);
    else
        EACH (function, facts->code->functions) check_copies_of(facts, function, found);
}
