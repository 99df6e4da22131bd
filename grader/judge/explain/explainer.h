// What the files in this folder share.
#pragma once

#include "judge/explain/explain.h"
#include "source/tokens.h"

typedef struct {
    Arena *arena;
    const Facts *facts;
    const Sources *sources;
    Explanations so_far;
    LIST(Tokens) tokens; // of each source, read when first needed
    Tokens no_tokens;
    Strings aliases; // kernel parameters that were handed a constant
} Explainer;

// Puts one violation in words.
typedef void Explain(Explainer *ex, Explanation *about, const Violation *violation);
#define VIOLATION(constant, function) Explain function;
#include "judge/violations.def"
#undef VIOLATION

// Adds the remedy and gives true, if a tool's message is about a full disk.
bool advise_on_full_disk(Explanation *about, const char *message);

// Adds what may have caused the failures.
typedef void FindCauses(Explainer *ex);
FindCauses find_unwarned_causes, find_values_in_pointers, find_stale_replay, find_upload_mistakes,
    find_size_mistakes, find_declaration_mistakes;

// ---- explainer.c

// The weight is the kind's, if that leaves the verdict alone, and otherwise a guess.
Explanation *add_cause(Explainer *ex, Kind kind, Place place);
void say(Explanation *about, const char *pattern, ...) PRINTF_LIKE(2);
// For what was seen, as against its cause. The stage's line says it too.
void say_as_summary(Explanation *about, const char *pattern, ...) PRINTF_LIKE(2);
void add_note(Explanation *about, const char *pattern, ...) PRINTF_LIKE(2);
// Unless the place is unknown.
void move_to(Explanation *about, Place place);
bool has_finding(const Explainer *ex, Kind kind, Place place);
const char *label_of(const Explainer *ex, const char *mangled);
// The same, for the variable that the explanation is about.
const char *subject_label(Explanation *about, const char *mangled);
// "call 2 (n = 1000)"
const char *call_words(const Explainer *ex, int number);
// "5,140" or "67.5"
const char *count_words(const Explainer *ex, double count);

// ---- source.c

typedef struct {
    const Tokens *tokens;
    const Token *name; // NULL when none was found
    Place place;
} Declaration;

const Tokens *tokens_of(Explainer *ex, const char *file);
// Of the file that has the entry point.
const Tokens *main_tokens(Explainer *ex);
const char *text_of(const Explainer *ex, const Token *token);
Place entry_place(Explainer *ex);
Place first_mention(Explainer *ex, const char *word);
// Where a variable or a function is declared with this qualifier.
Declaration declaration_of(Explainer *ex, const char *qualifier, const char *name);
// Whether device code, or else host code, has a call of the function that this token is in.
bool is_called(Explainer *ex, const Tokens *tokens, const Token *token, bool on_device);
// Underlines the word, if it is on the explanation's line or in the statement around it.
void point_at(Explainer *ex, Explanation *about, const char *word);
// Unless the token is NULL.
void underline(Explanation *about, const Tokens *tokens, const Token *token);

// "line 7", with the file's name if that is not the explanation's own.
const char *line_words(const Explanation *about, Place place);

// ---- alignment.c

void explain_misalignment(Explainer *ex, Explanation *about);

// ---- devices.c

// If the kernel stopped at a buffer of another device, this moves to where that was allocated.
void explain_foreign_buffer(Explainer *ex, Explanation *about, const Observation *seen);

// ---- table.c

// In backquotes, and by the student's name for it when there is no doubt about that.
const char *table_name(const Explainer *ex);
// The same, by the entry point's name for it.
const char *given_table_name(const Explainer *ex);
// Whether one of the check's ordinary inputs was uploaded to it, which is then not the table.
bool was_given_an_input(const Explainer *ex, const char *symbol);
// Where the lesson's rules want what this load reads from constant memory.
typedef enum { HOME_OPEN, HOME_CONSTANT, HOME_ELSEWHERE } Home;
Home home_of(const Explainer *ex, const LoadCount *load);
// The global load that most looks as if it fetches the table, or NULL.
const Access *table_load(Explainer *ex);
// A generic load on that line, or else a global one, or NULL.
const Access *load_at(const Explainer *ex, Place place);
// Shows it, unless it is NULL, beside a constant read.
void show_load(const Explainer *ex, Explanation *about, const Access *load);

// ---- example.c

// Adds notes on the smallest call that fails: its inputs, its expected and actual values, a map of
// the wrong ones, and the command that runs it.
void show_failing_case(Explainer *ex, Explanation *about);

// ---- private_copies.c

void advise_one_definition(const Explainer *ex, Explanation *about);

// ---- summaries.c

void summarise(const Explainer *ex, const Topics *topics, Judgement *judgement);

// ---- Notes that several explanations have

#define STAND_IN_NOTE                                                                              \
    "In host code this name means a stand-in in host memory, not the device's copy."
#define READ_ONLY_NOTE                                                                             \
    "Constant memory is read-only for kernels. Keep what they change in global memory."
#define DEVICE_MEMORY_NOTE                                                                         \
    "A kernel needs device memory: cudaMalloc a buffer, and cudaMemcpy the data across."
#define ALIGNMENT_NOTE "A value of N bytes has to lie at a multiple of N."
