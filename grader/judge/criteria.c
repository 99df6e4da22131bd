#include "judge/criteria.h"

#include "judge/rules/rules.h"

#define RUN_CRITERION "run"

enum { LARGE_CASE = 32 }; // values. Much that is wrong is right on fewer

static Criterion *criterion_named(Arena *arena, Assessment *assessment, const char *name) {
    EACH (criterion, assessment->criteria)
        if (same(criterion->name, name)) return criterion;
    Criterion *added = PUSH(arena, assessment->criteria);
    *added = (Criterion){.name = name};
    return added;
}

// NULL when the lesson does not have the rule.
static const char *criterion_of_rule(const Script *script, RuleName rule) {
    const char *name = script->lesson->rule_criteria[rule];
    EACH (call, script->calls)
        if (!name && rule == RULE_READS && (call->read_bounds.count || asks_for_needed_reads(call)))
            name = usual_criterion(rule);
    return name;
}

Assessment criteria_of(Arena *arena, const Script *script) {
    Assessment all = {0};
    EACH (each, script->lesson->cases) criterion_named(arena, &all, each->criterion)->cases++;
    criterion_named(arena, &all, RUN_CRITERION)->rules++;
    for (RuleName rule = 0; rule < RULE_COUNT; rule++)
        if (criterion_of_rule(script, rule))
            criterion_named(arena, &all, criterion_of_rule(script, rule))->rules++;
    criterion_named(arena, &all, PASS_CRITERION)->rules++;
    return all;
}

// ---- Whether kernels did the work

static bool needs_kernels(const Call *call) {
    EACH (argument, call->arguments)
        if (argument->role == ROLE_OUTPUT && argument->count) return true;
    return false;
}

static bool launches_in(const Record *run, const Call *call) {
    EACH (event, run->events)
        if (event->pass == PASS_ORDINARY && event->call == call->number && is_launch(event) &&
            !event->result)
            return true;
    return run->first_unrecorded_call && call->number >= run->first_unrecorded_call;
}

static bool reads_half_of_table(const Facts *facts, const Call *call) {
    uint64_t table = 0, read = 0;
    EACH (argument, call->arguments)
        if (argument->role == ROLE_TABLE) table += argument_bytes(argument);
    EACH (launch, facts->cpu_run->footprints)
        if (call_of(facts->cpu_run, launch->tag) == call->number) read += launch->bytes;
    return table && 2 * read >= table;
}

// With no large case right, the reads of the largest call are all that can show work.
static WorkDone work_in_reads(const Facts *facts) {
    const Call *largest = NULL;
    const LoadCount *busiest = NULL;
    EACH (call, facts->evidence->script->calls)
        if (launches_in(facts->run, call) &&
            (!largest || least_data_read(call) > least_data_read(largest)))
            largest = call;
    if (!largest ||
        2 * values_read(facts, largest, &(ReadBound){.memory = MEMORY_NOT_CONSTANT}, &busiest) <
            (double)least_data_read(largest))
        return WORK_NONE;
    return reads_half_of_table(facts, largest) ? WORK_SHOWN : WORK_ON_DATA;
}

static bool has_kernels_for_show(const Facts *facts, const Topics *topics) {
    EACH (call, facts->evidence->script->calls)
        if (facts->results_right && ignores_its_data(facts, call)) return true;
    EACH (topic, *topics)
        EACH (each, *topic)
            if (each->kind == KIND_HOST_WORK) return true;
    return false;
}

// ---- The rules

// RULE_COUNT when it breaks none of the lesson's own.
static RuleName rule_broken_by(Topic topic, const Violation *violation) {
    if (topic == TOPIC_BANK_READS || topic == TOPIC_USE || topic == TOPIC_FIXED_READS)
        return RULE_TABLE;
    if (topic == TOPIC_READ_TOTALS) return RULE_READS;
    switch (violation->kind) {
    case KIND_HOST_ACCESS: return RULE_HOST_ACCESS;
    case KIND_LOCAL_COPY: return RULE_LOCAL_COPY;
    case KIND_DIVERGENT_CONSTANT: return RULE_ADDRESSES;
    case KIND_LARGE_FOOTPRINT: return RULE_FOOTPRINT;
    case KIND_UNCOALESCED: return RULE_SECTORS;
    case KIND_BANK_CONFLICT: return RULE_TURNS;
    case KIND_NO_OVERLAP: return RULE_OVERLAP;
    case KIND_SYNCHRONOUS_UPLOAD: return RULE_ASYNC_UPLOAD;
    case KIND_NOT_REPLAYED: return RULE_GRAPH_REPLAY;
    case KIND_IDLE_DEVICE: return RULE_EVERY_DEVICE;
    default: return RULE_COUNT;
    }
}

// With wrong results the table cannot be swapped, so these two are all that can be seen.
static bool lacks_upload(const Facts *facts) {
    EACH (seen, facts->cpu_run->observations)
        if (kind_named(seen->kind) == KIND_NEVER_UPLOADED) return true;
    return false;
}

static bool reads_constants(const Facts *facts) {
    EACH (load, facts->cpu_run->loads)
        if (load->space == SPACE_CONSTANT && is_broadcast_load(facts, load)) return true;
    return false;
}

// A rule that could not be tried is not kept.
static bool was_tried(const Facts *facts, RuleName rule, WorkDone work) {
    switch (rule) {
    case RULE_TABLE:
        return facts->results_right || (!facts->rules->parameter_table && work == WORK_SHOWN &&
                                        reads_constants(facts) && !lacks_upload(facts));
    case RULE_HOST_ACCESS:
    case RULE_LOCAL_COPY: return true;
    case RULE_ADDRESSES:
    case RULE_FOOTPRINT:
        return is_fully_counted(facts) &&
               (!needs_bank_three(facts->rules) || (work == WORK_SHOWN && reads_constants(facts)));
    case RULE_SECTORS:
    case RULE_TURNS:
    case RULE_READS: return is_fully_counted(facts);
    case RULE_ASYNC_UPLOAD: return knows_needed_order(facts) && facts->uploads.count;
    default: return knows_needed_order(facts) && facts->results_right;
    }
}

static void count_kept_rules(const Facts *facts, const Topics *topics, Assessment *assessment) {
    const Script *script = facts->evidence->script;
    bool is_broken[RULE_COUNT + 1] = {0}, runs_cleanly = facts->run->returned[PASS_ORDINARY] > 0;
    EACH (topic, *topics) {
        EACH (each, *topic) {
            if (!is_failure(each->weight) && each->weight != WEIGHT_UNDECIDED) continue;
            RuleName rule = rule_broken_by(topic->topic, each);
            is_broken[rule] = true;
            if (rule == RULE_COUNT && each->stage <= STAGE_RUN) runs_cleanly = false;
        }
    }
    criterion_named(facts->arena, assessment, RUN_CRITERION)->kept_rules += runs_cleanly;
    // Limits on the table's reads say nothing of a table that is read from elsewhere.
    if (is_broken[RULE_TABLE] && needs_bank_three(facts->rules))
        is_broken[RULE_ADDRESSES] = is_broken[RULE_FOOTPRINT] = true;
    for (RuleName rule = 0; rule < RULE_COUNT; rule++)
        if (criterion_of_rule(script, rule))
            criterion_named(facts->arena, assessment, criterion_of_rule(script, rule))
                ->kept_rules += !is_broken[rule] && was_tried(facts, rule, assessment->work);
}

Assessment assess(Arena *arena, const Evidence *evidence, RightCalls right) {
    const Script *script = evidence->script;
    Assessment assessment = criteria_of(arena, script);
    if (!evidence->run.exists) return assessment;
    // Where the CPU's results are wrong, credit goes by that run alone, as it would with no GPU.
    Evidence counted = *evidence;
    if (counted.second_comparison.mismatches[PASS_ORDINARY].call && !counted.second_run.gave_up) {
        counted.run = counted.second_run;
        counted.comparison = counted.second_comparison;
        counted.second_run = (Record){0};
        counted.second_comparison = (Comparison){0};
    }
    Arena order_arena = {0};
    Facts facts = gather_facts(arena, &order_arena, &counted);
    // The CPU gets results from a launch that no GPU could start.
    EACH (event, facts.run->events) {
        if (!lacks_registers(&facts, event)) continue;
        arena_free(&order_arena);
        return assessment;
    }
    Topics topics = {0};
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
        Violations found = apply_rule(&facts, topic);
        *PUSH(arena, topics) = found;
    }

    bool for_show = has_kernels_for_show(&facts, &topics);
    bool by_host = false, by_kernels = false, has_large_right = false;
    EACH (call, script->calls) {
        size_t i = (size_t)call->number - 1;
        bool is_kernels_own =
            launches_in(facts.run, call) && !right.without_launches[i] && !for_show;
        if (!right.as_it_is[i]) continue;
        if (needs_kernels(call)) *(is_kernels_own ? &by_kernels : &by_host) = true;
        has_large_right |= is_kernels_own && least_data_read(call) >= LARGE_CASE;
        criterion_named(arena, &assessment, script->lesson->cases.items[i].criterion)
            ->right_cases += is_kernels_own || !needs_kernels(call);
    }
    assessment.is_host_only = by_host && !by_kernels;
    assessment.work = assessment.is_host_only                  ? WORK_NONE
                      : facts.results_right || has_large_right ? WORK_SHOWN
                                                               : work_in_reads(&facts);
    if (assessment.work != WORK_NONE) count_kept_rules(&facts, &topics, &assessment);
    arena_free(&order_arena);
    return assessment;
}
