// What the parts of stage 4 share.
#pragma once

#include "judge/trial.h"

static inline bool needs_bank_three(const Rules *rules) {
    return rules->constant_table || rules->own_constant_table;
}

// In backquotes, and by the student's name for it when there is no doubt about that.
const char *table_name(const Trial *trial);
// The same, by the entry point's name for it.
const char *given_table_name(const Trial *trial);
// Whether one of the check's ordinary inputs was uploaded to it, which is then not the table.
bool was_given_an_input(const Trial *trial, const char *symbol);
// The global load that most looks as if it fetches the table, or NULL.
const Access *table_load(Trial *trial);
// A generic load on that line, or else a global one, or NULL.
const Access *load_at(const Trial *trial, Place place);
// Shows it, unless it is NULL, beside a constant read.
void explain_load(Trial *trial, Claim *about, const Access *load);
Claim *claim_unread(Trial *trial, Place place, const char *message);

bool became_constant_load(const Trial *trial, const LoadCount *load);
// Whether it goes through the constant cache, which serves one address at a time.
bool is_broadcast_load(const Trial *trial, const LoadCount *load);
// Claims a load that reaches constant memory by another road than bank 3, if there is one.
bool judge_roundabout_reads(Trial *trial);
bool was_cut_short(const Trial *trial, Pass pass);
// Gives false when a pass that the lesson needs did not get to its end.
bool judge_use(Trial *trial);

// Claims that kernels copy the table to global memory and read it there, if they do.
bool judge_global_copy(Trial *trial);

const char *memory_name(Memory memory);
// The load that reads most from that memory in the call, or NULL.
const LoadCount *busiest_load(const Trial *trial, const Call *call, Memory memory);
// Gives false when the spoiled pass did not get far enough to tell.
bool judge_needed_reads(Trial *trial);
// Whether the outputs stayed right when every read of the data was spoiled.
bool ignores_its_data(const Trial *trial, const Call *call);
bool broke_down_when_spoiled(const Record *run);
