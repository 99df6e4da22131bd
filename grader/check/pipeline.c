#include "check/pipeline.h"

#include "base/digest.h"
#include "base/fail.h"
#include "base/files.h"
#include "base/scratch.h"
#include "check/answer.h"
#include "check/criteria.h"
#include "check/estimates.h"
#include "check/one_call.h"
#include "check/tracing.h"
#include "course/seeds.h"
#include "run/compare.h"
#include "run/launch.h"
#include "run/record.h"
#include "toolchain/diagnostics.h"
#include "toolchain/loaded.h"
#include "toolchain/probe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const Request *request;
    Outcome outcome;
    Evidence evidence;
    Build build;
    FileNames names;
    Runner *gpu, *cpu;
    Parts run;     // of the one that decides the results
    Sample sample; // with no build until it has begun
    SeedMemory seeds;
} Pipeline;

// The runners start before the compiler, so that the GPU starts up while it works.
static void start_runners(Pipeline *p) {
    const Machine *machine = &p->outcome.machine;
    const Request *request = p->request;
    if (request->static_only) return;
    RunnerSetup setup = {.toolkit = &machine->toolkit,
                         .architecture = machine->architecture,
                         .arguments = request->arguments,
                         .confined = request->confined,
                         .gpu_turn = request->gpu_turn,
                         .keeps_more_output = request->only_call,
                         .shares_terminal = !request->lesson && !request->silent};
    if (!p->gpu && machine->runs == RUNS_ON_GPU) p->gpu = runner_start(p->arena, setup);
    setup.on_cpu = true;
    // A lesson is also run on the CPU beside the GPU, so that its verdict is the same on any
    // machine.
    if (!p->cpu &&
        (machine->runs == RUNS_ON_CPU || (machine->runs == RUNS_ON_GPU && request->lesson)))
        p->cpu = runner_start(p->arena, setup);
}

static void read_compiler_output(Pipeline *p) {
    Evidence *evidence = &p->evidence;
    evidence->compiler_output = parts_get(&p->build.parts, "output").data;
    const char *all = format(p->arena, "%s\n%s", evidence->compiler_output,
                             parts_get(&p->build.parts, "older output").data);
    evidence->diagnostics = read_diagnostics(p->arena, all, p->names);
    evidence->compile_ending = p->build.ending;
    EACH (member, p->build.request.members) {
        all = format(p->arena, "%s\n%s", parts_get(&member->parts, "output").data,
                     parts_get(&member->parts, "older output").data);
        Diagnostics more = read_diagnostics(p->arena, all, names_in_build(member));
        EACH (each, more) *PUSH(p->arena, evidence->diagnostics) = *each;
    }
}

// An error in the code that we append means a changed entry point, or else a brace left open above
// it. Compiling without that code tells which.
static void compile_without_caller(Pipeline *p) {
    bool in_appendix = false;
    EACH (error, p->evidence.diagnostics)
        in_appendix = in_appendix || (error->is_error && error->in_appendix);
    if (!in_appendix) return;
    BuildRequest request = p->build.request;
    request.appendix = NULL;
    p->build = build_begin(p->arena, request);
    build_compile(p->arena, &p->build);
    process_stop(p->build.disassembly);
    read_compiler_output(p);
    p->evidence.only_entry_point_failed = p->build.succeeded;
}

static void add_header(Pipeline *p, const char *path) {
    Bytes bytes;
    EACH (source, p->evidence.sources)
        if (same(source->path, path)) return;
    if (path && read_file(p->arena, path, 1 << 20, &bytes))
        *PUSH(p->arena, p->evidence.sources) =
            (Source){path, decode_source(p->arena, path, bytes).text, NULL};
}

// A lesson's flags are not the student's doing, so the toolchain has to work with them. A user's
// own flags are, so it has to work either with them or without.
static ToolchainFault find_toolchain_fault(Pipeline *p) {
    const Course *course = p->request->course;
    BuildRequest request = p->build.request;
    request.cache = course->cache;
    Build with_flags = {0};
    if (request.flags.count) with_flags = build_known_good(p->arena, request);
    if (with_flags.succeeded) return (ToolchainFault){0};

    ToolchainFault fault = test_toolchain(p->arena, course, &p->outcome.machine, request.confined);
    if (fault.what || !request.flags.count || !p->request->lesson) return fault;
    fault.what = "nvcc cannot build even a file that is known to be good with this lesson's flags";
    fault.output = parts_get(&with_flags.parts, "output").data;
    strings_add(p->arena, &fault.remedies,
                "Set NVCC to a toolkit that takes them, or correct lesson_nvcc_flag in the "
                "lesson's check.c.");
    return fault;
}

static void stop_runners(Pipeline *p) {
    if (p->gpu) process_stop(p->gpu->process);
    if (p->cpu) process_stop(p->cpu->process);
    p->gpu = p->cpu = NULL;
}

static void compile_sources(Pipeline *p) {
    Evidence *evidence = &p->evidence;
    Toolbox toolbox = toolbox_of(p->arena, p->request->course, p->request->preferences);
    link_for_loading(p->arena, &toolbox, &p->outcome.machine.toolkit, &evidence->sources);
    evidence->loads_code =
        p->outcome.machine.toolkit.driver_stub || p->outcome.machine.toolkit.nvrtc;
    BuildRequest request = {
        .toolkit = &p->outcome.machine.toolkit,
        .sources = evidence->sources,
        .appendix = evidence->lesson ? entry_caller(p->arena, evidence->lesson) : NULL,
        .flags = evidence->lesson ? evidence->lesson->nvcc_flags : p->request->flags,
        .architecture = evidence->architecture,
        .cache = p->request->skip_cache ? NULL : p->request->course->cache,
        .rebuild = p->request->rebuild,
        .confined = p->request->confined,
        .own_folder = p->request->own_folder,
        .may_be_large = !evidence->lesson};
    p->build = p->request->project ? build_selection(p->arena, p->request->project,
                                                     &p->request->units, p->request->links, request)
                                   : build_begin(p->arena, request);
    if (!p->build.cached) start_runners(p);
    build_compile(p->arena, &p->build);
    evidence->compiled = p->build.succeeded;
    const char *toolkit = p->outcome.machine.toolkit.identity;
    evidence->toolchain_fault = evidence->compiled ? (ToolchainFault){0} : find_toolchain_fault(p);
    if (toolkit != p->outcome.machine.toolkit.identity) {
        stop_runners(p); // they have the first toolkit's runtime
        compile_sources(p);
        return;
    }
    read_compiler_output(p);
    if (!evidence->compiled && !evidence->toolchain_fault.what) compile_without_caller(p);

    Strings headers = build_headers(p->arena, &p->build);
    EACH (header, headers) add_header(p, *header);
    EACH (diagnostic, evidence->diagnostics) add_header(p, diagnostic->place.file);
}

static const char *run_key(Pipeline *p, bool on_cpu) {
    Arena *arena = p->arena;
    const Machine *machine = &p->outcome.machine;
    const char *home = home_folder(arena);
    const char *facts[] = {build_identity(arena, &p->build),
                           p->build.folder, // the record's paths begin with it
                           p->evidence.lesson->identity,
                           format(arena, "%" PRIu64 " %u %d %d", p->outcome.seed,
                                  p->request->seconds, machine->runs, on_cpu),
                           on_cpu ? file_stamp(arena, join_path(arena, home, "libbank3cpu.so"))
                                  : machine->gpu.identity,
                           file_stamp(arena, join_path(arena, home, "bank3-runner")),
                           file_stamp(arena, "/proc/self/exe")};
    return digest_of_all(arena, facts, COUNT_OF(facts));
}

static const char *trace_key(Pipeline *p) {
    const char *facts[] = {run_key(p, true), "trace"};
    return digest_of_all(p->arena, facts, COUNT_OF(facts));
}

static bool is_second_run(const Pipeline *p, bool on_cpu) {
    return on_cpu && p->outcome.machine.runs == RUNS_ON_GPU;
}

static void take_record(Pipeline *p, const Parts *parts, bool on_cpu) {
    if (!is_second_run(p, on_cpu)) p->run = *parts;
    *(is_second_run(p, on_cpu) ? &p->evidence.second_run : &p->evidence.run) =
        read_record(p->arena, parts, p->names);
}

static bool load_cached_runs(Pipeline *p, bool uses_gpu, bool uses_cpu) {
    const char *cache = p->request->course->cache;
    Parts gpu, cpu;
    if (!p->request->lesson || p->request->always_run ||
        (uses_gpu && !cache_load(p->arena, cache, run_key(p, false), &gpu)) ||
        (uses_cpu && !cache_load(p->arena, cache, run_key(p, true), &cpu)))
        return false;
    if (uses_gpu) take_record(p, &gpu, false);
    if (uses_cpu) take_record(p, &cpu, true);
    return true;
}

static void finish_run(Pipeline *p, Runner *runner) {
    // They are disassembled while the later passes run.
    Parts modules =
        is_second_run(p, runner->on_cpu) ? (Parts){0} : runner_modules(p->arena, runner);
    disassemble_loaded(p->arena, &p->build, &modules);
    Parts parts = runner_finish(p->arena, runner);
    EACH (part, modules) *PUSH(p->arena, parts) = *part;
    if (!process_succeeded(runner->process)) scratch_require_room();
    take_record(p, &parts, runner->on_cpu);
    // An error or a timeout can come from a busy machine, and may not come again.
    const char *record = parts_get(&parts, "record").data;
    bool repeatable = ends_with(record, "\nfinished\n") && !strstr(record, "\tresult=") &&
                      !strstr(record, "\tkind=timeout") && !strstr(record, "\ntrouble");
    if (p->request->lesson && !p->request->always_run && repeatable)
        cache_store(p->request->course->cache, run_key(p, runner->on_cpu), &parts);
}

static bool is_timed(const Pipeline *p) {
    const Request *request = p->request;
    return request->timed && !request->confined && request->lesson &&
           p->evidence.lesson->timed_case.function;
}

static void begin_sample(Pipeline *p) {
    const Request *request = p->request;
    if (!is_timed(p) || p->sample.build) return;
    SampleSetup setup = {request->course, &p->outcome.machine, p->evidence.lesson, request->seconds,
                         .reuse = !request->always_run};
    p->sample = sample_begin(p->arena, setup, &p->build);
}

static void run_program(Pipeline *p) {
    Arena *arena = p->arena;
    Machine *machine = &p->outcome.machine;
    Evidence *evidence = &p->evidence;
    bool uses_gpu = machine->runs == RUNS_ON_GPU;
    bool uses_cpu = machine->runs == RUNS_ON_CPU || (uses_gpu && p->request->lesson);
    evidence->not_run = format(arena, "no GPU: %s", machine->reason);
    if (!uses_gpu && !uses_cpu) return;
    p->outcome.cached = load_cached_runs(p, uses_gpu, uses_cpu);
    if (p->outcome.cached) return;

    start_runners(p);
    const char *problem = uses_gpu ? runner_problem(arena, p->gpu) : NULL;
    if (problem) {
        give_up_gpu(machine,
                    format(arena, "the %s does not start: %s", machine->gpu.name, problem));
        run_program(p);
        return;
    }
    if (uses_cpu && (problem = runner_problem(arena, p->cpu)))
        fail("the CPU runtime does not start: %s", problem);

    Plan plan = {&p->build, p->request->seconds, evidence->script, .sampled = p->request->sampled};
    plan.devices = evidence->devices;
    plan.shows_last_call = p->request->only_call;
    if (plan.sampled) plan.multiprocessors = sampled_multiprocessors(arena, p->request->course);
    if (!p->request->lesson && !p->request->silent)
        tell("running on the %s: %s", uses_gpu ? machine->gpu.name : "CPU", machine->reason);
    if (uses_gpu) runner_follow(arena, p->gpu, &plan);
    plan.ordinary_only = uses_gpu;
    if (uses_cpu) runner_follow(arena, p->cpu, &plan);
    begin_sample(p);
    if (uses_cpu) finish_run(p, p->cpu);
    if (uses_gpu) finish_run(p, p->gpu);
}

static void choose_inputs(Pipeline *p) {
    const Request *request = p->request;
    p->outcome.seed = request->seed;
    p->evidence.seed_is_secret = request->seed_is_secret;
    p->evidence.rerun = request->rerun;
    if (request->seeding == SEED_REMEMBERED) {
        p->seeds = recall_seed(p->arena, request->course, request->lesson, p->outcome.file);
        p->outcome.seed = choose_seed(
            &p->seeds, p->evidence.compiled ? build_identity(p->arena, &p->build) : NULL);
    }
    Script *script = write_script(p->arena, p->evidence.lesson, p->outcome.seed, TABLES_FRESH);
    if (request->only_call) script->calls.count = (size_t)request->only_call;
    p->evidence.script = script;
}

// A GPU times the three versions. Without one they are estimated. Only the estimate can say why, so
// the answer always gets one.
static void compare_speeds(Pipeline *p) {
    enum { ROUNDS = 7 };
    const Request *request = p->request;
    Outcome *outcome = &p->outcome;
    const Stage *stages = outcome->judgement.stages;
    if (!is_timed(p) || stages[STAGE_RUN].status != STATUS_PASS ||
        stages[STAGE_RESULTS].status != STATUS_PASS) {
        sample_stop(&p->sample);
        return;
    }
    begin_sample(p);
    outcome->costs[VERSION_YOURS] = sample_finish(p->arena, &p->sample, &outcome->evidence->code);

    const char *files[] = {request->lesson->starter, outcome->file, request->lesson->solution};
    size_t count = has_solution(request->lesson) ? VERSION_COUNT : VERSION_SOLUTION;
    if (outcome->machine.runs == RUNS_ON_GPU && !p->sample.skips_work)
        outcome->timings =
            time_answers(p->arena, request->course, &outcome->machine, request->lesson,
                         (Strings){.items = files, .count = count}, ROUNDS, !request->always_run);
    else if (!outcome->costs[VERSION_YOURS].no_estimate)
        for (size_t i = p->evidence.lesson->has_par ? VERSION_SOLUTION : 0; i < count; i++)
            if (i != VERSION_YOURS)
                outcome->costs[i] = estimate_version(p->arena, p->sample.setup, files[i]);
    outcome->time = par_time_of(p->arena, outcome);
}

// Keeps the course and our own folders from every confined child.
static void hide_secrets(Arena *arena, const Course *course) {
    const char *secrets[] = {course->folder, course->state,    course->cache, shipped_course(arena),
                             getenv("HOME"), getenv("TMPDIR"), "/tmp"};
    for (size_t i = 0; i < COUNT_OF(secrets); i++) confine_hide(secrets[i]);
}

static void prepare_confinement(Arena *arena, const Course *course) {
    const char *problem = confinement_problem(arena);
    if (problem) fail("the answer cannot be confined: %s.", problem);
    hide_secrets(arena, course);
}

Request without_run(Arena *arena, Request request) {
    Strings flags = {0};
    EACH (flag, request.flags) strings_add(arena, &flags, *flag);
    strings_add(arena, &flags, "-Xlinker=-z,undefs");
    request.flags = flags;
    request.static_only = true;
    return request;
}

Outcome run_pipeline(Arena *arena, const Request *request) {
    Pipeline p = {.arena = arena, .request = request};
    p.names = names_in_build(&p.build);
    p.outcome =
        (Outcome){.lesson = request->lesson, .file = request->files.items[0], .program_status = -1};
    Evidence *evidence = &p.evidence;
    if (request->confined) prepare_confinement(arena, request->course);
    bool readable = true;
    if (request->lesson) evidence->lesson = load_lesson(arena, request->course, request->lesson);
    Strings files =
        request->lesson ? lesson_sources(arena, evidence->lesson, p.outcome.file) : request->files;
    EACH (file, files) {
        Source source = read_source(arena, *file);
        readable = readable && !source.problem;
        *PUSH(arena, evidence->sources) = source;
    }
    p.outcome.machine = prepare_machine(arena, request->course, request->preferences);
    if (request->lesson)
        p.outcome.machine = machine_with_architecture(arena, p.outcome.machine,
                                                      evidence->lesson->lowest_architecture);
    evidence->devices = request->lesson ? evidence->lesson->devices : request->devices;
    p.outcome.machine =
        machine_with_devices(arena, p.outcome.machine, evidence->devices, request->lesson);
    evidence->architecture = p.outcome.machine.architecture;
    evidence->seconds = request->seconds;

    if (readable) compile_sources(&p);
    if (request->lesson) choose_inputs(&p);
    if (evidence->compiled && !request->static_only) run_program(&p);
    stop_runners(&p);
    const Record *run = &evidence->run;
    if (run->exists)
        p.outcome.program_status = run->ending == ENDED_BY_EXIT ? run->status : 128 + run->status;
    if (run->exists && request->lesson)
        evidence->comparison = compare_outputs(evidence->lesson, evidence->script, run);

    if (evidence->second_run.exists)
        evidence->second_comparison =
            compare_outputs(evidence->lesson, evidence->script, &evidence->second_run);
    if (request->only_call) p.outcome.one_call = keep_last_call(evidence->script, run);
    // Credit is the same on any machine if it goes by the CPU's results, where a race has one end.
    const Record *steady = cpu_run_of(evidence)->gave_up ? run : cpu_run_of(evidence);
    const bool *right = request->assessed ? right_calls(evidence->script, steady->outputs) : NULL;
    runner_free_outputs(p.gpu);
    runner_free_outputs(p.cpu);
    evidence->run.outputs = evidence->second_run.outputs = (Bytes){0};
    // The disassembler is still at work meanwhile.
    if (run->exists && request->lesson && !request->only_call)
        evidence->traced_run = trace_wrong_result(arena, evidence, &p.build,
                                                  request->always_run ? NULL : trace_key(&p));
    if (evidence->compiled) {
        build_finish(arena, &p.build);
        evidence->code = read_device_code(arena, &p.build);
        read_loaded_code(arena, &p.build, &p.run, &evidence->code);
        // NVRTC may have been given a file that nothing includes.
        EACH (function, evidence->code.functions)
            if (function->loaded_as) add_header(&p, function->place.file);
    }

    p.outcome.evidence =
        memcpy(arena_allocate(arena, sizeof *evidence), evidence, sizeof *evidence);
    p.outcome.judgement = judge(arena, p.outcome.evidence);
    if (request->only_call) {
        narrow_to_one_call(arena, &p.outcome);
        return p.outcome;
    }
    // A student's program could print the hidden cases' inputs.
    if (request->assessed && evidence->lesson->has_hidden_cases)
        p.outcome.judgement.printed = (Bytes){"", 0};
    if (right) p.outcome.assessment = assess_outcome(arena, &p.outcome, &p.build, right);
    Verdict verdict = p.outcome.judgement.verdict;
    if (p.seeds.path && (verdict == VERDICT_PASS || verdict == VERDICT_FAIL))
        remember_seed(arena, &p.seeds, p.outcome.seed,
                      verdict == VERDICT_PASS ? build_identity(arena, &p.build) : NULL);
    compare_speeds(&p);
    return p.outcome;
}
