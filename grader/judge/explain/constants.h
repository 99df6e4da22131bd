// What the source says about __constant__ variables, and the causes that are told from it.
#pragma once

#include "judge/explain/explainer.h"

enum { BANK_BYTES = 65536, INVALID_PROGRAM_COUNTER = 718 };

#define VTABLE_NOTE                                                                                \
    "Copy a plain struct with a field that says which kind it is, and switch on that. Or "         \
    "construct the object in a kernel."

typedef LIST(const Token *) Names;

// Whether this declaration makes the name a pointer, or an array of them.
bool declares_pointer(const Token *name);
// The pointers among the members of the struct that the variable is made of.
Names pointer_members(Explainer *ex, Declaration variable);
// By a rough estimate from the text, for when there is no cubin to give the sizes.
Declaration largest_constant(Explainer *ex);

// Each gives true when it has found the cause, so that the caller's vaguer words are not needed.
bool explain_rejected_constant(Explainer *ex, Explanation *about, const Diagnostic *error);
bool explain_allocation_into(Explainer *ex, Explanation *about, const char *name);
bool explain_values_in_pointer(Explainer *ex, Explanation *about, const Event *upload);
bool explain_misplaced_kind(Explainer *ex, Explanation *about, const Event *copy);
bool explain_virtual_call(Explainer *ex, Explanation *about);
bool find_table_behind_pointer(Explainer *ex, const Variable *constant);

bool explain_mismatch(Explainer *ex, Explanation *about, const Event *upload);
// `call` is the name of a call that takes a symbol.
bool explain_symbol_by_value(Explainer *ex, Explanation *about, const Tokens *tokens,
                             const Token *call, const Event *event);

// The name of a recorded call in the source, or NULL when its line has none or several.
const Token *written_call(Explainer *ex, const Event *event);
// The argument that is the symbol, or NULL when this is not the name of a call that takes one.
const Token *symbol_argument(const Tokens *tokens, const Token *call);
// Whether this line gives the constant by value to a function that needs the symbol itself.
bool is_passed_as_symbol(Explainer *ex, Place place, const char *name);
// The kernel that the call launches, with all that it can call.
Functions reached_by(const Explainer *ex, const Event *event);
// The slip that makes an upload smaller than `whole`, as a sentence, or NULL when none shows.
const char *why_short(Explainer *ex, const Event *upload, uint64_t whole);

bool launch_reads(const Explainer *ex, const Record *run, const Event *launch, const char *symbol);
void find_upload_elsewhere(Explainer *ex, const Record *run, const Variable *constant);
// Each gives true if the failure is of its sort.
bool explain_device_error(Explainer *ex, Explanation *about, const Event *event);
bool explain_driver_error(Explainer *ex, Explanation *about, const Event *event);

void explain_invalid_symbol(Explainer *ex, Explanation *about, const Event *event);
FindCauses find_uploaded_host_pointer, find_early_free, find_private_copies, find_mismatches,
    find_copied_host_code, find_unset_constants, find_unwarned_stores;
