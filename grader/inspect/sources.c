// Source files go through the same pipeline as any program, once for each architecture.
#include "inspect/inspection.h"

#include "base/fail.h"
#include "check/estimates.h"
#include "check/program.h"

#include <string.h>

static bool has_main(const Strings *files) {
    EACH (file, *files)
        if (mentions_main(*file)) return true;
    return false;
}

static void summarise_run(Inspection *inspection, const Outcome *outcome) {
    const Evidence *evidence = outcome->evidence;
    const Stage *stage = &outcome->judgement.stages[STAGE_RUN];
    size_t launches = 0;
    EACH (event, evidence->run.events) launches += !event->captured && is_launch(event);
    inspection->run = &outcome->judgement;
    inspection->outcome = outcome;
    inspection->is_incomplete = stage->status == STATUS_SKIPPED || !launches;
    if (stage->status == STATUS_SKIPPED)
        inspection->run_summary = format(inspection->arena, "Not run to its end: %s.",
                                         stage->summary ? stage->summary : "it did not start");
    else
        inspection->run_summary =
            format(inspection->arena, "Ran on the CPU: %s%zu launch%s, exit status %d.%s",
                   evidence->run.flooded ? "over " : "", launches, launches == 1 ? "" : "es",
                   outcome->program_status,
                   launches || stage->status == STATUS_FAIL
                       ? ""
                       : " Give it its arguments with ARGS=, or skip the run with STATIC=1.");
}

// Also changes `request` into the one to use for the other architectures.
static Outcome first_outcome(Inspection *inspection, Request *request) {
    Arena *arena = inspection->arena;
    if (request->static_only) {
        inspection->run_summary = "Not run, as STATIC=1 asks.";
    } else if (!has_main(&request->files)) {
        inspection->run_summary = "Not run: it has no main().";
    } else if (inspection->is_sampled) {
        inspection->run_summary = "Run only for its costs, as SAMPLE=1 asks.";
    } else {
        Outcome outcome = run_pipeline(arena, request);
        const char *output = outcome.evidence->compiler_output;
        const char *missing =
            output ? between(arena, output, "undefined reference to `", "'") : NULL;
        request->static_only = true;
        inspection->run_summary = "Not run: it does not compile.";
        if (outcome.evidence->compiled || !missing) return outcome;
        inspection->run_summary =
            format(arena,
                   "Not run: nothing defines %s. Name the other .cu files too, or skip the "
                   "run with STATIC=1.",
                   missing);
        inspection->is_incomplete = true;
    }
    *request = without_run(arena, *request);
    return run_pipeline(arena, request);
}

// A run that took too long is made again as a sample. That one's results are wrong, so nothing but
// its counts is used.
static void find_costs(Inspection *inspection, const Evidence *whole, Request request) {
    enum { SECONDS_FOR_A_SAMPLE = 10 };
    const Evidence *evidence = whole;
    inspection->is_sampled = inspection->is_sampled || ran_out_of_time(&whole->run);
    if (inspection->is_sampled) {
        request.sampled = true;
        if (whole->run.exists) request.seconds = MIN(request.seconds, SECONDS_FOR_A_SAMPLE);
        evidence = run_pipeline(inspection->arena, &request).evidence;
    }
    if (!evidence->run.exists) return;
    inspection->costs = costs_of_run(inspection->arena, inspection->course, evidence->architecture,
                                     &evidence->code, &evidence->run);
    size_t kept = 0;
    EACH (kernel, inspection->costs.kernels)
        if (is_wanted(inspection, inspection->arena, kernel->name))
            inspection->costs.kernels.items[kept++] = *kernel;
    inspection->costs.kernels.count = kept;
}

static bool has_finding(const Judgement *judgement, const Finding *finding) {
    EACH (other, judgement->findings)
        if (is_same_finding(other, finding)) return true;
    return false;
}

// `first` may have had a run, which the others have not. Its findings stand, and the others add
// only what differs from one architecture to the next.
static void gather_findings(Inspection *inspection, const Outcome *first, const Outcome *each) {
    EACH (finding, first->judgement.findings) add_remark(inspection, *finding, 0);
    for (size_t i = 0; i < inspection->architectures.count; i++) {
        EACH (finding, each[i].judgement.findings)
            if (has_finding(&first->judgement, finding) ||
                !has_finding(&each[0].judgement, finding))
                add_remark(inspection, *finding, inspection->architectures.items[i]);
        inspection->is_broken = inspection->is_broken || each[i].judgement.verdict == VERDICT_ERROR;
    }
}

static void show_module(Inspection *inspection, Arena *arena, const Outcome *each, size_t module,
                        bool is_alone) {
    Views views = {0};
    const char *name = NULL;
    for (size_t i = 0; i < inspection->architectures.count; i++) {
        const DeviceCode *code = &each[i].evidence->code;
        *PUSH(arena, views) = (View){inspection->architectures.items[i], code, module};
        if (module <= code->module_files.count) name = code->module_files.items[module - 1];
    }
    Banks banks = map_banks(arena, &views);
    inspection->writer->begin_module(inspection, arena,
                                     is_alone ? NULL
                                     : name   ? name
                                              : format(arena, "module %zu", module));
    show_functions(inspection, arena, &views, &banks);
    inspection->writer->end_module(inspection, arena, &banks);
    inspection->modules++;
}

static size_t module_count(const DeviceCode *code) {
    size_t count = 0;
    EACH (function, code->functions) count = MAX(count, function->module);
    EACH (variable, code->variables) count = MAX(count, variable->module);
    return count;
}

// `first` is the outcome for the first architecture, or NULL when that is still to be had.
static Outcome *each_architecture(Inspection *inspection, Arena *arena, Request request,
                                  const Outcome *first) {
    const Architectures *architectures = &inspection->architectures;
    Outcome *each = arena_allocate(arena, architectures->count * sizeof *each);
    for (size_t i = 0; i < architectures->count; i++) {
        request.preferences.architecture = architectures->items[i];
        if (i > 0 && !request.project) tell("compiling for sm_%d", architectures->items[i]);
        each[i] = i == 0 && first ? *first : run_pipeline(arena, &request);
        if (!each[i].evidence->compiled) inspection->is_incomplete = true;
    }
    return each;
}

static void show_modules(Inspection *inspection, Arena *arena, const Outcome *each, bool has_more) {
    size_t modules = 0;
    for (size_t i = 0; i < inspection->architectures.count; i++)
        modules = MAX(modules, module_count(&each[i].evidence->code));
    for (size_t module = 1; module <= modules; module++)
        show_module(inspection, arena, each, module, modules == 1 && !has_more);
}

static void inspect_program(Inspection *inspection, Request request, bool has_more) {
    Arena *arena = inspection->arena;
    Outcome *first = arena_allocate(arena, sizeof *first);
    Request with_run = request;
    *first = first_outcome(inspection, &request);
    bool was_run = first->evidence->compiled && first->evidence->not_run;
    if (was_run) summarise_run(inspection, first);
    if (first->evidence->loads_code && (!was_run || inspection->architectures.count > 1))
        inspection->run_summary = format(
            arena, "%s Modules that it loads are listed only after a run, for one architecture.",
            inspection->run_summary);
    inspection->evidence = first->evidence;
    if (first->evidence->compiled && !with_run.static_only && has_main(&request.files))
        find_costs(inspection, first->evidence, with_run);
    if (inspection->is_sampled && !inspection->costs.kernels.count)
        inspection->is_incomplete = true;
    inspection->is_broken = first->judgement.verdict == VERDICT_ERROR;

    bool is_done = !was_run || inspection->architectures.count == 1;
    Outcome *each = each_architecture(inspection, arena, request, is_done ? first : NULL);
    EACH (source, first->evidence->sources) source_file(inspection, source->path, source->text);
    gather_findings(inspection, first, each);
    inspection->writer->begin(inspection);
    show_modules(inspection, arena, each, has_more);
}

static bool is_quoted(const Outcome *outcome, const char *path) {
    EACH (finding, outcome->judgement.findings)
        if (same(finding->place.file, path)) return true;
    EACH (function, outcome->evidence->code.functions)
        EACH (access, function->accesses)
            if (same(access->place.file, path)) return true;
    return false;
}

static bool note_trouble(Inspection *inspection, const Unit *unit) {
    EACH (object, unit->objects) {
        if (!object->trouble) continue;
        Finding finding = {
            .kind = KINDS[KIND_UNREADABLE_CODE].name,
            .severity = SEVERITY_NOTE,
            .place = {unit->path, 0},
            .message = format(inspection->arena, "it could not be built: %s", object->trouble)};
        add_remark(inspection, finding, 0);
        inspection->is_incomplete = true;
        return true;
    }
    return false;
}

// A file that is no part of the program. Nothing of it is kept but its findings, what they
// quote, and its comments for us.
static void inspect_unit(Inspection *inspection, Request request, Unit *unit) {
    bool compiles = object_of(unit, inspection->architectures.items[0])->succeeded;
    if (note_trouble(inspection, unit) || (compiles && unit->settings.language != LANGUAGE_CUDA))
        return;
    Arena brief = {0};
    request = request_for_units(&brief, request, (Selection){&unit, 1, 1}, false);
    Outcome *each = each_architecture(inspection, &brief, request, NULL);
    EACH (source, each->evidence->sources) {
        bool is_needed = is_quoted(each, source->path) || strstr(source->text, "bank3:");
        EACH (known, inspection->sources) is_needed &= !same(known->path, source->path);
        if (is_needed)
            source_file(inspection, source->path, format(inspection->arena, "%s", source->text));
    }
    gather_findings(inspection, each, each);
    const Evidence *of_program = inspection->evidence;
    inspection->evidence = each->evidence;
    show_modules(inspection, &brief, each, true);
    inspection->evidence = of_program;
    arena_free(&brief);
}

static const char *why_not_run(Inspection *inspection, const Request *request,
                               const Program *program) {
    Arena *arena = inspection->arena;
    const char *why = request->static_only
                          ? "Not run, as STATIC=1 asks."
                          : format(arena, "Not run: %s.", why_no_program(arena, program));
    bool has_cuda = false;
    EACH (unit, program->others) has_cuda |= (*unit)->settings.language == LANGUAGE_CUDA;
    bool is_held_up = !request->static_only &&
                      (program->broken.count || program->choices.count || program->problem);
    inspection->is_incomplete = !has_cuda || is_held_up;
    if (program->broken.count) return why;
    if (!has_cuda) return format(arena, "%s With no CUDA file, only a run can show a kernel.", why);
    return is_held_up ? format(arena, "%s STATIC=1 skips the run.", why) : why;
}

static void inspect_project(Inspection *inspection, Request request) {
    Arena *arena = inspection->arena;
    Program program = find_program(arena, &request);
    EACH (architecture, inspection->architectures) {
        compile_ahead(arena, request, &program.units, *architecture);
        compile_ahead(arena, request, &program.others, *architecture);
    }
    if (program.units.count) {
        inspect_program(inspection, request_for_units(arena, request, program.units, true),
                        program.others.count > 0);
    } else {
        inspection->run_summary = why_not_run(inspection, &request, &program);
        inspection->writer->begin(inspection);
    }
    EACH (unit, program.others) inspect_unit(inspection, request, *unit);
}

void inspect_sources(Inspection *inspection, Request request) {
    Architectures *architectures = &inspection->architectures;
    const Machine *machine = &inspection->machine;
    if (!architectures->count)
        *PUSH(inspection->arena, *architectures) =
            request.project
                ? nearest_architecture(request.project, &machine->toolkit, machine->architecture)
                : machine->architecture;
    request.silent = true;
    request.preferences.backend = BACKEND_CPU;
    request.preferences.architecture = architectures->items[0];
    if (request.project)
        inspect_project(inspection, request);
    else
        inspect_program(inspection, request, false);
}
