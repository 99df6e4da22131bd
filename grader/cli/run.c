#include "base/fail.h"
#include "base/files.h"
#include "check/program.h"
#include "cli/options.h"
#include "inspect/inspection.h"
#include "report/report.h"
#include "toolchain/flags.h"

enum { SECONDS_FOR_A_CPU_KERNEL = 60 };

static void add_all(Arena *arena, Strings *to, Strings from) {
    EACH (word, from) strings_add(arena, to, *word);
}

// nvcc runs in a folder of its own, so a relative include folder has to be made absolute.
static void add_flags(Arena *arena, Strings *to, Strings flags) {
    for (size_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i];
        if (same(flag, "-I") && i + 1 < flags.count) flag = format(arena, "-I%s", flags.items[++i]);
        const char *folder = starts_with(flag, "-I") ? real_path(arena, flag + 2) : NULL;
        if ((same(flag, "-rdc") || same(flag, "-x")) && i + 1 < flags.count)
            flag = format(arena, "%s=%s", flag, flags.items[++i]);
        strings_add(arena, to, folder ? format(arena, "-I%s", folder) : flag);
    }
}

// One CUDA file that needs nothing else is built in one step, as a lesson's answer is.
static void add_sources(Arena *arena, const Options *options, Request *request) {
    Strings paths = {0};
    add_all(arena, &paths, options->files);
    add_all(arena, &paths, options->words);
    if (!paths.count) fail("which program? Add FILE=prog.cu (or --file prog.cu).");
    Project *project = open_project(arena, paths, strings_have(&request->flags, "-x=cu"));
    if (options->program) narrow_project(project, options->program);
    if (project->database) strings_add(arena, &request->files, project->database);
    EACH (unit, project->units)
        if (!project->database && !unit->is_spare) strings_add(arena, &request->files, unit->path);
    if (project->database || project->units.count > 1 ||
        project->units.items->settings.search.count)
        request->project = project;
}

Request program_request(Arena *arena, const Options *options, const Course *course) {
    Request request = {.course = course,
                       .preferences = options->preferences,
                       .rebuild = options->fresh,
                       .seconds = options->seconds ? (unsigned)options->seconds
                                                   : SECONDS_FOR_A_CPU_KERNEL};
    request.devices = (int)option_number(arena, options, "devices", 1, MOST_DEVICES, 0);
    if (options->counts && request.preferences.backend == BACKEND_AUTO)
        request.preferences.backend = BACKEND_CPU;
    Strings flags = split_like_shell(arena, options->nvcc_flags ? options->nvcc_flags : "");
    add_flags(arena, &request.flags, with_options_files(arena, ".", flags));
    add_sources(arena, options, &request);
    bool optimises = request.project && request.project->database;
    EACH (flag, request.flags) optimises = optimises || starts_with(*flag, "-O");
    if (!optimises) strings_add(arena, &request.flags, "-O2");

    strings_add(arena, &request.arguments, request.files.items[0]);
    add_all(arena, &request.arguments, split_like_shell(arena, options->args ? options->args : ""));
    add_all(arena, &request.arguments, options->passed_on);
    return request;
}

// Reports each file that does not compile, and narrows the request to the program. Gives the
// verdict on its first broken part, if it has one.
static Verdict choose_program(Arena *arena, Request *request) {
    Program program = find_program(arena, request);
    Verdict verdict = VERDICT_PASS;
    EACH (unit, program.others) {
        const ObjectFile *object = object_of(*unit, program.architecture);
        if (object->succeeded) continue;
        Judgement judgement = {.verdict = VERDICT_ERROR};
        Request alone = request_for_units(arena, *request, (Selection){unit, 1, 1}, false);
        if (object->trouble)
            tell("%s could not be built: %s", (*unit)->path, object->trouble);
        else
            judgement = run_pipeline(arena, &alone).judgement;
        report_findings(arena, stderr, &judgement);
        if (program.broken.count && *unit == program.broken.items[0]) verdict = judgement.verdict;
    }
    if (program.broken.count) return verdict;
    if (!program.units.count)
        fail("cannot run %s: %s.", request->files.items[0], why_no_program(arena, &program));
    *request = request_for_units(arena, *request, program.units, true);
    return VERDICT_PASS;
}

static int command_run(Arena *arena, const Options *options) {
    const char *fail_on = option(options, "fail-on");
    int threshold = failure_threshold(fail_on ? fail_on : "nothing");
    Course course = open_course(arena, options->course);
    Request request = program_request(arena, options, &course);
    Verdict built = request.project ? choose_program(arena, &request) : VERDICT_PASS;
    if (built != VERDICT_PASS) return (int)built;
    Outcome outcome = run_pipeline(arena, &request);
    const Judgement *judgement = &outcome.judgement;
    size_t ignored = drop_ignored(arena, &outcome);
    report_findings(arena, stderr, judgement);
    if (ignored) tell("%s", ignored_words(arena, ignored));
    const Record *run = &outcome.evidence->run;
    if (run->on_cpu && !request.devices && run->wanted_devices > 1)
        tell("this program was offered one device. Add DEVICES=%d if it uses more.",
             MIN(run->wanted_devices, MOST_DEVICES));
    if (options->counts) report_counts(arena, stderr, judgement);
    if (judgement->verdict == VERDICT_INCOMPLETE)
        tell("incomplete: %s", judgement->stages[STAGE_RUN].summary);
    // The exit status is the program's, unless it never ran or the runtime had to stop it.
    bool stands = outcome.program_status >= 0 && judgement->verdict != VERDICT_ERROR &&
                  judgement->stages[STAGE_RUN].status != STATUS_SKIPPED;
    int status = stands ? outcome.program_status : (int)judgement->verdict;
    if (stands ? status != 0 : status == EXIT_ERROR) return status;
    EACH (finding, judgement->findings)
        if (reaches_threshold(finding, threshold)) return EXIT_FAIL;
    return status;
}

const Subcommand RUN_COMMAND = {
    .name = "run",
    .words = "[FILE...] [-- ARGUMENT...]",
    .flags = "file program args nvcc-flags backend arch counts fresh timeout offline course",
    .summary = "Run a CUDA program of your own, on the GPU or the CPU",
    .run = command_run,
    .own_flags =
        (const Flag[]){{"fail-on", "WHAT", "FAIL_ON",
                        "the findings that turn exit status 0 into 1: nothing (the "
                        "default), error, warning or note"},
                       {"devices", "N", "DEVICES",
                        "how many devices the program finds; with too few GPUs it runs on the CPU"},
                       {0}}};
