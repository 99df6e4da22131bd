#include "check/estimates.h"

#include "base/digest.h"
#include "base/files.h"
#include "check/answer.h"
#include "run/record.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { SEED = 1, ERROR_NOT_READY = 600 };

static const char *key_of(Arena *arena, const Lesson *lesson, const char *what) {
    const char *home = home_folder(arena);
    const char *facts[] = {what, lesson->identity,
                           file_stamp(arena, join_path(arena, home, "libbank3cpu.so")),
                           file_stamp(arena, join_path(arena, home, "bank3-runner")),
                           file_stamp(arena, "/proc/self/exe")};
    return digest_of_all(arena, facts, COUNT_OF(facts));
}

// Making millions of inputs takes longer than the sample does, and their plan is small.
static Bytes sampled_call(Arena *arena, const SampleSetup *setup) {
    const char *key = key_of(arena, setup->lesson, "sampled call");
    Parts parts = {0};
    if (!cache_load(arena, setup->course->cache, key, &parts)) {
        Arena brief = {0};
        const Script *script = write_timed_script(&brief, setup->lesson, SEED, true);
        parts_add(arena, &parts, "call", plan_of_calls(arena, script));
        arena_free(&brief);
        cache_store(setup->course->cache, key, &parts);
    }
    return parts_get(&parts, "call");
}

double sampled_multiprocessors(Arena *arena, const Course *course) {
    Profile profile;
    return find_profile(arena, course->state, &profile) ? 0 : profile.multiprocessors;
}

Sample sample_begin(Arena *arena, SampleSetup setup, const Build *build) {
    Sample sample = {.setup = setup, .build = build};
    double multiprocessors = sampled_multiprocessors(arena, setup.course);
    sample.key = key_of(arena, setup.lesson,
                        format(arena, "sample %s %s %g", build_identity(arena, build),
                               build->folder, multiprocessors));
    if (setup.reuse && cache_load(arena, setup.course->cache, sample.key, &sample.parts))
        return sample;
    sample.runner = runner_start(arena, (RunnerSetup){.toolkit = &setup.machine->toolkit,
                                                      .on_cpu = true,
                                                      .architecture = setup.machine->architecture});
    // It reads its plan only when it is ready, so there is no need to wait for that.
    runner_follow(arena, sample.runner,
                  &(Plan){.build = build,
                          .seconds = MAX(setup.seconds / 2, 1),
                          .sampled = true,
                          .multiprocessors = multiprocessors,
                          .calls = sampled_call(arena, &setup)});
    return sample;
}

void sample_stop(Sample *sample) {
    if (sample->runner) process_stop(sample->runner->process);
}

bool ran_out_of_time(const Record *run) {
    EACH (seen, run->observations)
        if (seen->out_of_time) return true;
    return run->ending == ENDED_BY_TIME;
}

// A busy or a full machine can stop a run that would end well another time.
static bool is_repeatable(const Record *run) {
    return !run->trouble && !ran_out_of_time(run) &&
           (run->ending == ENDED_BY_EXIT ||
            (run->ending == ENDED_BY_SIGNAL && run->status != SIGKILL));
}

static const char *what_went_wrong(Arena *arena, const Record *run) {
    if (run->trouble) return format(arena, "could not be made: %s", run->trouble);
    if (run->is_too_long) return "made more calls than can be recorded";
    if (ran_out_of_time(run)) return "took too long on the CPU";
    if (run->gave_up && run->observations.count)
        return format(arena, "needs what the CPU lacks: %s",
                      run->observations.items[run->observations.count - 1].message);
    EACH (event, run->events)
        if (event->result && event->result != ERROR_NOT_READY)
            return format(arena, "gave %s", event->error);
    if (run->finished) return NULL;
    if (run->ending == ENDED_BY_EXIT || (run->ending == ENDED_BY_SIGNAL && run->status == SIGABRT))
        return "ended the program. Only some of its blocks are run, so a test of its own results "
               "has to fail";
    return run->ending == ENDED_BY_SIGNAL ? "crashed" : "went over a limit";
}

// The timed call's results are not compared, so a grid that is too small would look fast.
static const char *work_left_out(Arena *arena, const Record *run) {
    double stored = 0, fetched = 0;
    EACH (launch, run->launches)
        EACH (access, launch->accesses)
            if (access->space == SPACE_GLOBAL && access->direction != DIRECTION_LOAD)
                stored += (double)(access->lanes * access->width) * scale_of(launch);
    EACH (download, run->events) {
        if (download->to.in != IN_ARGUMENT || download->from.in != IN_DEVICE) continue;
        EACH (filler, run->events)
            if (filler->to.in == IN_DEVICE && filler->to.start == download->from.start) return NULL;
        fetched += (double)download->bytes;
    }
    if (run->lacks_launches || stored >= 0.75 * fetched) return NULL;
    return format(arena, "copies back %.0f bytes, and its kernels store only about %.0f%% of them",
                  fetched, 100 * stored / fetched);
}

// A damaged profile is one more reason to have no number.
static Costs no_costs(Arena *arena, const Course *course, const char *why) {
    Profile *profile = arena_allocate(arena, sizeof *profile);
    const char *problem = find_profile(arena, course->state, profile);
    if (problem) *profile = (Profile){0};
    return (Costs){.profile = profile, .no_estimate = problem ? problem : why};
}

Costs costs_of_run(Arena *arena, const Course *course, int architecture, const DeviceCode *code,
                   const Record *run) {
    Costs none = no_costs(arena, course, NULL);
    Costs costs = estimate_costs(arena, none.profile, architecture, code, run);
    // An empty profile fits no architecture, so there are counts and no times.
    if (!none.no_estimate) return costs;
    EACH (kernel, costs.kernels) kernel->no_estimate = none.no_estimate;
    costs.no_estimate = none.no_estimate;
    return costs;
}

Costs sample_finish(Arena *arena, Sample *sample, const DeviceCode *code) {
    const SampleSetup *setup = &sample->setup;
    if (sample->runner) sample->parts = runner_finish(arena, sample->runner);
    Record *run = arena_allocate(arena, sizeof *run);
    *run = read_record(arena, &sample->parts, names_in_build(sample->build));
    sample->is_repeatable = is_repeatable(run);
    if (sample->runner && sample->is_repeatable)
        cache_store(setup->course->cache, sample->key, &sample->parts);
    const char *problem = what_went_wrong(arena, run);
    if (!problem) sample->skips_work = (problem = work_left_out(arena, run)) != NULL;
    if (!problem)
        return costs_of_run(arena, setup->course, setup->machine->architecture, code, run);
    return no_costs(
        arena, setup->course,
        format(arena, "the large call (n = %d) %s", setup->lesson->timed_case.smallest, problem));
}

static const char *version_key(Arena *arena, const SampleSetup *setup, const char *file) {
    Text facts = {.arena = arena};
    text_add(&facts, "version %s %d %s %s", setup->machine->toolkit.identity,
             setup->machine->architecture, file_stamp(arena, file),
             profile_as_text(arena, load_profile(arena, setup->course->state)));
    Strings names = is_folder(file) ? list_folder(arena, file) : (Strings){0};
    EACH (name, names) text_add(&facts, " %s", file_stamp(arena, join_path(arena, file, *name)));
    return key_of(arena, setup->lesson, text_string(&facts));
}

Costs estimate_version(Arena *arena, SampleSetup setup, const char *file) {
    const char *key = version_key(arena, &setup, file);
    Parts parts = {0};
    if (!setup.reuse || !cache_load(arena, setup.course->cache, key, &parts)) {
        Build build = build_answer(arena, setup.course, setup.machine, setup.lesson, file);
        Costs costs = no_costs(arena, setup.course, "it does not compile");
        bool is_lasting = build.ending == ENDED_BY_EXIT;
        if (build.succeeded) {
            Sample sample = sample_begin(arena, setup, &build);
            DeviceCode code = read_device_code(arena, &build);
            costs = sample_finish(arena, &sample, &code);
            is_lasting = !sample.runner || sample.is_repeatable;
        }
        parts_add(arena, &parts, costs.no_estimate ? "no estimate" : "microseconds",
                  bytes_of(costs.no_estimate ? costs.no_estimate
                                             : format(arena, "%.17g", costs.microseconds)));
        if (is_lasting) cache_store(setup.course->cache, key, &parts);
    }
    Bytes why = parts_get(&parts, "no estimate");
    Costs costs = no_costs(arena, setup.course, why.size ? why.data : NULL);
    costs.microseconds = strtod(parts_get(&parts, "microseconds").data, NULL);
    return costs;
}
