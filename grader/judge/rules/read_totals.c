// A lesson's bounds on how much is read from each memory. Only the first that is missed is
// reported.
#include "judge/rules/rules.h"

// With 1,000 outputs, an answer that just meets its bound is over six standard deviations above it.
static const double LEEWAY = 0.85;

static void check_staged_table(const Facts *facts, Violations *found) {
    double staged = 0, direct = 0;
    const LoadCount *busiest = NULL;
    EACH (load, facts->cpu_run->loads) {
        if (load->space == SPACE_CONSTANT) direct += values_of(load);
        if (load->space != SPACE_SHARED || load->distinct_most > 1) continue;
        staged += values_of(load);
        if (!busiest || load->warp_reads > busiest->warp_reads) busiest = load;
    }
    if (busiest && staged > direct)
        violate(found, VIOLATION_STAGED_TABLE, KIND_NOT_CONSTANT, busiest->place);
}

static void check_bound(const Facts *facts, const Call *call, const ReadBound *bound,
                        Violations *found) {
    const LoadCount *busiest = NULL;
    double values = values_read(facts, call, bound, &busiest);
    if (bound->is_upper ? values <= bound->values : values >= bound->values) return;
    Place place = busiest                 ? busiest->place
                  : facts->launched.count ? facts->launched.items[0]->place
                                          : NOWHERE;
    Violation *made = violate(found, VIOLATION_READ_BOUND,
                              bound->is_upper ? KIND_TOO_MANY_READS : KIND_TOO_FEW_READS, place);
    made->call = call;
    made->bound = bound;
    made->load = busiest;
    made->got = values;
}

static void check_waste(const Facts *facts, const Call *call, const ReadBound *bound,
                        Violations *found) {
    const AccessTotal *worst = NULL;
    double waste = waste_in(facts, call, bound->memory, &worst);
    if (!worst || waste <= bound->values) return;
    Kind kind = bound->memory == MEMORY_CONSTANT ? KIND_DIVERGENT_CONSTANT
                : bound->memory == MEMORY_SHARED ? KIND_BANK_CONFLICT
                                                 : KIND_UNCOALESCED;
    Violation *made = violate(found, VIOLATION_WASTE, kind, worst->sum.place);
    made->call = call;
    made->bound = bound;
    made->access = worst;
    made->got = waste;
}

static double expected_share(const NeededReads *needed) {
    if (needed->each < 1) return needed->each;
    double spared = 1;
    for (unsigned i = 0; i < spoiled_one_in(needed); i++)
        spared *= 1 - 1.0 / spoiled_one_in(needed);
    return 1 - spared;
}

// Counts can be met by reads that are only for show. In the spoiled pass some reads get the wrong
// entry, and the share of the outputs that go wrong tells how many reads each output needs.
static void check_needed_reads(const Facts *facts, const Call *call, Violations *found) {
    Spoilage spoilage = spoilage_of(facts, call);
    double expected = expected_share(&call->needed_reads);
    // A program that breaks down has shown that it needs what was spoiled.
    if (!spoilage.values && !broke_down(facts, facts->cpu_run, PASS_SPOILED))
        violate(found, VIOLATION_NOT_COUNTED, KIND_UNFINISHED_CHECK, NOWHERE)->call = call;
    if ((double)spoilage.wrong >= LEEWAY * expected * (double)spoilage.values) return;
    const LoadCount *busiest = NULL;
    values_read(facts, call, &(ReadBound){.memory = call->needed_reads.memory}, &busiest);
    Violation *made = violate(found, VIOLATION_NEEDLESS_READS, KIND_TOO_FEW_READS,
                              busiest ? busiest->place : NOWHERE);
    made->call = call;
    made->load = busiest;
    made->got = (double)spoilage.wrong / (double)spoilage.values;
    made->of = expected;
}

void check_read_totals(const Facts *facts, Violations *found) {
    if (!has_counted_rule(facts)) return;
    const Script *script = facts->evidence->script;
    if (!is_fully_counted(facts)) {
        violate(found, VIOLATION_NOT_COUNTED, KIND_UNFINISHED_CHECK, NOWHERE);
        return;
    }
    if (facts->rules->no_staged_table) check_staged_table(facts, found);
    EACH (call, script->calls)
        EACH (bound, call->read_bounds)
            if (!found->count)
                (bound->is_waste ? check_waste : check_bound)(facts, call, bound, found);
    EACH (call, script->calls)
        if (!found->count && asks_for_needed_reads(call)) check_needed_reads(facts, call, found);
}
