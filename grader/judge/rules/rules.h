// Rules decide. Each takes the facts and lists its violations, and those alone make the verdict. A
// rule sees neither the source text nor what another rule has found, so the rules can run in any
// order. Where one rule's violations mean nothing after another's, settle.c says so.
#pragma once

#include "judge/violation.h"

typedef void Rule(const Facts *facts, Violations *found);

// Gives none for a topic that has no rule.
Violations apply_rule(const Facts *facts, Topic topic);

// With the kind's usual stage, weight and symptoms. The address holds until the next one is added.
Violation *violate(Violations *found, ViolationType type, Kind kind, Place place);
bool has_violation(const Violations *found, Kind kind, Place place);

Rule check_compilation, check_warnings, check_arguments, check_observations, check_calls,
    check_ending, check_races, check_results, check_order, check_schedule, check_bank_reads,
    check_use, check_local_copies, check_fixed_reads, check_constant_cache, check_requests,
    check_read_totals, check_advice;

// Parts of those.
// In a program with no lesson, a launch that was stopped while its blocks were still finishing.
const Observation *slow_launch(const Facts *facts);
bool lacks_registers(const Facts *facts, const Event *event);
void find_races(const Order *order, Violations *found);
void find_source_races(const Order *order, Violations *found);
Rule check_waits;
// A copy to ordinary host memory counts only if it may return before it is over.
bool writes_where_host_reads(const Order *order, const Event *event);
bool check_overlap(const Order *order, const Call *call, const double *shares, Violations *found);
bool check_replay(const Order *order, const Call *call, const double *shares, Violations *found);
