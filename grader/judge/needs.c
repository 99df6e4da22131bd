// Stage 4: counts can be met by reads that are only for show. In the spoiled pass the CPU runtime
// sends some reads astray, and the share of the outputs that go wrong tells how many each needs.
#include "judge/table.h"

// With 1,000 outputs, an answer that just meets its bound is over six standard deviations above it.
static const double LEEWAY = 0.85;

static double expected_share(const NeededReads *needed) {
    if (needed->each < 1) return needed->each;
    double spared = 1;
    for (unsigned i = 0; i < spoiled_one_in(needed); i++)
        spared *= 1 - 1.0 / spoiled_one_in(needed);
    return 1 - spared;
}

// With no values when that call was not made.
static Spoilage spoilage_of(const Trial *trial, const Call *call) {
    const Evidence *evidence = trial->evidence;
    const Comparison *comparison =
        evidence->second_run.exists ? &evidence->second_comparison : &evidence->comparison;
    size_t index = (size_t)call->number - 1;
    return index < comparison->spoilage.count ? comparison->spoilage.items[index] : (Spoilage){0};
}

bool ignores_its_data(const Trial *trial, const Call *call) {
    Spoilage spoilage = spoilage_of(trial, call);
    return call->needed_reads.is_implied && spoilage.values && !spoilage.wrong;
}

bool broke_down_when_spoiled(const Record *run) {
    return run->pass == PASS_SPOILED && run->call > 0 && !run->gave_up;
}

static void claim_needless(Trial *trial, const Call *call, Spoilage spoilage) {
    const NeededReads *needed = &call->needed_reads;
    const char *reads = needed->only_lookups ? "lookups in" : "reads of";
    const LoadCount *busiest = busiest_load(trial, call, needed->memory);
    Claim *made =
        claim(trial, STAGE_SASS, "too-few-reads", busiest ? busiest->place : (Place){0},
              "the results depend on too few %s %s memory", reads, memory_name(needed->memory));
    made->memory = &needed->memory;
    const char *read = needed->only_lookups ? "lookup" : "read";
    unsigned one_in = spoiled_one_in(needed);
    if (one_in > 1)
        explain(trial, made, "Each output has to depend on at least %u such %ss.", one_in, read);
    if (needed->only_lookups)
        explain(trial, made,
                "A lookup is a read whose index comes from data that the kernel read.");
    explain(trial, made,
            "The check ran %s again, and sent %s to the wrong entry. %.0f%% of the outputs went "
            "wrong, where a right answer has about %.0f%%%s.",
            call_words(trial, call->number),
            one_in > 1 ? format(trial->arena, "one %s in %u", read, one_in)
                       : format(trial->arena, "every such %s", read),
            100.0 * (double)spoilage.wrong / (double)spoilage.values, 100 * expected_share(needed),
            needed->each == 1 ? "" : " or more");
    explain(trial, made, "%s", needed->why);
}

bool judge_needed_reads(Trial *trial) {
    EACH (call, trial->evidence->script->calls) {
        if (!asks_for_needed_reads(call)) continue;
        Spoilage spoilage = spoilage_of(trial, call);
        // A program that breaks down has shown that it needs what was spoiled.
        if (!spoilage.values) return broke_down_when_spoiled(cpu_run(trial));
        if ((double)spoilage.wrong >=
            LEEWAY * expected_share(&call->needed_reads) * (double)spoilage.values)
            continue;
        claim_needless(trial, call, spoilage);
        break;
    }
    return true;
}
