// What the compiler said, from all the programs that nvcc runs.
#pragma once

#include "base/place.h"

typedef struct {
    bool is_error;
    Place place;
    const char *at_end_of; // a file of the user's, for an error that has no place but its end
    bool in_appendix, in_assembly;
    int number; // nvcc's own, as in "warning #20092-D", or 0
    const char *message;
    const char *focus; // the word that it points at, or NULL
} Diagnostic;

typedef LIST(Diagnostic) Diagnostics;

Diagnostics read_diagnostics(Arena *arena, const char *output, FileNames names);
