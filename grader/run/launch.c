#include "run/launch.h"

#include "base/fail.h"
#include "base/files.h"
#include "base/scratch.h"
#include "base/usage.h"
#include "cpu/runtime.h"
#include "evidence/record.h"
#include "run/frames.h"
#include "run/imports.h"
#include "sass/code.h"
#include "toolchain/loaded.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PRINTED_KEPT = 4096, MORE_KEPT = 4 << 20, PRINTED_LIMIT = 64 << 20, SECONDS_TO_START = 60 };

static size_t memory_limit(void) {
    return MIN(memory_allowed() / 2, (size_t)2 << 30);
}

static const Confinement *confine_runner(Arena *arena, const Runner *runner) {
    Confinement *confinement = arena_allocate(arena, sizeof *confinement);
    *confinement = (Confinement){.writable = runner->folder, .uses_gpu = !runner->on_cpu};
    strings_add(arena, &confinement->readable,
                join_path(arena, home_folder(arena), "bank3-runner"));
    strings_add(arena, &confinement->readable,
                join_path(arena, home_folder(arena), "libbank3cpu.so"));
    confine_allow_installation(arena, confinement, find_runtime(arena, runner->toolkit));
    confine_allow_installation(arena, confinement, runner->toolkit->nvrtc);
    confine_allow_installation(arena, confinement, runner->toolkit->host_compiler);
    return confinement;
}

Runner *runner_start(Arena *arena, RunnerSetup setup) {
    const Toolkit *toolkit = setup.toolkit;
    Runner *runner = arena_allocate(arena, sizeof *runner);
    *runner = (Runner){
        .on_cpu = setup.on_cpu, .toolkit = toolkit, .folder = scratch_folder(arena, "run")};
    const char *const words[] = {join_path(arena, home_folder(arena), "bank3-runner"),
                                 setup.on_cpu ? "cpu" : "gpu",
                                 runner->folder,
                                 find_runtime(arena, toolkit),
                                 format(arena, "%d", toolkit->version),
                                 format(arena, "%d", setup.architecture)};
    Strings argv = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++) strings_add(arena, &argv, words[i]);
    EACH (argument, setup.arguments) strings_add(arena, &argv, *argument);
    strings_add(arena, &argv, NULL);

    Command command = {.argv = argv.items, .waits = true, .output = OUTPUT_SHARED};
    if (!setup.shares_terminal)
        command =
            (Command){.argv = argv.items,
                      .waits = true,
                      // A program's own arguments may name files in the user's folder.
                      .folder = setup.arguments.count && !setup.confined ? NULL : runner->folder,
                      .memory_limit = memory_limit(),
                      .output_limit = PRINTED_LIMIT,
                      .output_kept = setup.keeps_more_output ? MORE_KEPT : PRINTED_KEPT,
                      .stop_signal = SIGALRM};
    // With one queue to the GPU in place of eight, many checks start their contexts far sooner. No
    // verdict depends on what really overlaps.
    if (!setup.arguments.count)
        strings_add(arena, &command.environment, "CUDA_DEVICE_MAX_CONNECTIONS=1");
    command.turn = setup.on_cpu ? NULL : setup.gpu_turn;
    if (command.turn) strings_add(arena, &command.environment, HAS_TURN "=1");
    if (setup.confined) command.confinement = confine_runner(arena, runner);
    runner->process = process_start(arena, command);
    return runner;
}

const char *runner_problem(Arena *arena, const Runner *runner) {
    const char *path = join_path(arena, runner->folder, RECORD_FILE);
    Process *process = runner->process;
    for (;; process_poll()) {
        bool was_running = process->running;
        const char *record = read_text(arena, path);
        if (record && starts_with(record, "ready\n")) {
            process_limit_time(process, 0);
            return NULL;
        }
        // It makes its record once it has its turn, so the wait for that does not count.
        if (process->time.seconds <= 0 && (record || !process->command.turn))
            process_limit_time(process, SECONDS_TO_START);
        if (was_running) continue;
        if (process->ending == ENDED_BY_TIME) return "it did not start within a minute";
        const char *message = record ? between(arena, record, "message=", "\n") : NULL;
        return message
                   ? message
                   : format(arena, "the runner did not start. %s", text_string(&process->output));
    }
}

// The loader would hand back the first copy if two had one name.
static const char *copy_program(Arena *arena, const Runner *runner, const Build *build,
                                size_t number) {
    const char *path = format(arena, "%s/program-%zu.so", runner->folder, number);
    write_file_or_fail(path, parts_get(&build->parts, "program"));
    return path;
}

static void write_kernels(Arena *arena, FILE *file, const char *ptx) {
    Signatures kernels = read_signatures(arena, ptx);
    EACH (kernel, kernels) {
        fprintf(file, "kernel\tname=%s\treads_data=%d\tsizes=", kernel->name, kernel->reads_data);
        EACH (parameter, kernel->parameters) fprintf(file, "%u,", parameter->size);
        fputc('\n', file);
    }
}

// NVRTC's source may be written in one of these.
static void write_sources(Arena *arena, FILE *file, const Runner *runner, const Build *build) {
    for (size_t i = 0; i < build->names.count; i++) {
        const char *path = format(arena, "%s/source-%ld", runner->folder, ftell(file));
        write_file_or_fail(path, bytes_of(build->request.sources.items[i].text));
        fprintf(file, "source\tpath=%s\tname=%s/%s\tfolder=%s/source%zu\n", path, build->folder,
                build->names.items[i], build->folder, i);
    }
    EACH (member, build->request.members) write_sources(arena, file, runner, member);
}

static void write_spoiling(FILE *file, const NeededReads *needed) {
    if (needed->each > 0)
        fprintf(file, "spoil\tmemories=%u\tlookups=%d\tone_in=%u\n", spaces_of(needed->memory),
                needed->only_lookups, spoiled_one_in(needed));
}

// The spoiled pass ends with the last call that is spoiled.
static size_t calls_in_pass(const Script *script, Pass pass) {
    size_t count = script->calls.count;
    while (pass == PASS_SPOILED && count && script->calls.items[count - 1].needed_reads.each == 0)
        count--;
    return count;
}

// How many of its bytes the plan has to hold. The case may have changed what would have repeated.
static size_t bytes_given(const Script *script, const Argument *argument) {
    const char *bytes = given_values(argument);
    size_t size = bytes ? argument_bytes(argument) : 0;
    bool repeats = script->is_sampled && size > REPEAT_BYTES &&
                   memcmp(bytes, bytes + REPEAT_BYTES, size - REPEAT_BYTES) == 0;
    return repeats ? REPEAT_BYTES : size;
}

static void write_calls(FILE *file, const char *opening, const Script *script, Pass pass) {
    const Call *end = script->calls.items + calls_in_pass(script, pass);
    for (const Call *call = script->calls.items; call < end; call++) {
        if (pass == PASS_SPOILED) write_spoiling(file, &call->needed_reads);
        fprintf(file, "%s\targuments=%zu\n", opening, call->arguments.count);
        for (size_t i = 0; i < call->arguments.count; i++) {
            const Argument *argument = &call->arguments.items[i];
            size_t largest = 0;
            EACH (other, script->calls)
                largest = MAX(largest, argument_bytes(&other->arguments.items[i]));
            size_t given = bytes_given(script, argument);
            fprintf(file, "argument\tname=%s\tsize=%zu\tlargest=%zu\toutput=%d\tgiven=%zu\n",
                    argument->name, argument_bytes(argument), largest, is_output(argument), given);
            if (given) fwrite(given_values(argument), 1, given, file);
        }
    }
}

Bytes plan_of_calls(Arena *arena, const Script *script) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (file) write_calls(file, "call", script, PASS_ORDINARY);
    if (!file || fclose(file) != 0) fail("out of memory");
    Bytes plan = {arena_copy(arena, text, size), size};
    free(text);
    return plan;
}

static FILE *open_plan(Arena *arena, const Runner *runner) {
    FILE *file = fopen(join_path(arena, runner->folder, PLAN_FILE), "we");
    if (!file) fail_to_write(runner->folder);
    return file;
}

static void release(Arena *arena, const Runner *runner, double seconds, size_t steps) {
    process_release(runner->process, seconds,
                    (StepCount){join_path(arena, runner->folder, STEPS_FILE), steps});
}

static void close_plan(const Runner *runner, FILE *file) {
    runner->process->command.disk_granted += (size_t)MAX(ftell(file), 0);
    bool written = !ferror(file);
    if (fclose(file) != 0 || !written) fail_to_write(runner->folder);
}

void runner_benchmark(Arena *arena, Runner *runner, const Build *builds, size_t count,
                      const Script *script, unsigned rounds) {
    enum { SECONDS_FOR_A_CALL = 10 };
    FILE *file = open_plan(arena, runner);
    fprintf(file, "start\tkernel_milliseconds=%d\n", 1000 * SECONDS_FOR_A_CALL);
    for (size_t i = 0; i < count; i++)
        fprintf(file, "timed-program\tprogram=%s\n", copy_program(arena, runner, &builds[i], i));
    write_calls(file, format(arena, "benchmark\trounds=%u", rounds), script, PASS_ORDINARY);
    close_plan(runner, file);
    release(arena, runner, SECONDS_FOR_A_CALL, count * rounds);
}

void runner_follow(Arena *arena, Runner *runner, const Plan *plan) {
    const Lesson *lesson = plan->script ? plan->script->lesson : NULL;
    FILE *file = open_plan(arena, runner);
    EACH (part, plan->build->parts) {
        if (!same(part->name, "ptx")) continue;
        write_kernels(arena, file, part->bytes.data);
        if (!runner->on_cpu) continue;
        const char *ptx =
            format(arena, "%s/%td.ptx", runner->folder, part - plan->build->parts.items);
        write_file_or_fail(ptx, part->bytes);
        fprintf(file, "ptx\tpath=%s\n", ptx);
    }
    Bytes program = parts_get(&plan->build->parts, "program");
    Uses uses = libraries_used(program);
    if (uses.nvrtc) write_sources(arena, file, runner, plan->build);
    // On a GPU, a driver function that is not recorded would leave a check with half the story.
    const char *stubs =
        runner->on_cpu || (lesson && uses.driver)
            ? build_stubs(arena, runner->toolkit, runner->folder, program, runner->on_cpu)
            : NULL;
    if (stubs) fprintf(file, "stubs\tpath=%s\n", stubs);
    runner->is_sample = plan->sampled;
    if (plan->sampled) fprintf(file, "sample\tmultiprocessors=%.0f\n", plan->multiprocessors);
    if (plan->preamble) fputs(plan->preamble, file);
    // In a check, the CPU stops a kernel a little before we would, as it can name the line.
    fprintf(file, "start\tkernel_milliseconds=%u\tdevices=%d\tdriver=%d\tcheck=%d\n",
            plan->seconds * (lesson ? 800 : 1000), lesson ? lesson->devices : plan->devices,
            uses.driver, lesson || plan->calls.size);
    if (!lesson)
        fprintf(file, "%s\tprogram=%s\n", plan->calls.size ? "pass" : "main",
                copy_program(arena, runner, plan->build, PASS_ORDINARY));
    if (plan->calls.size) fwrite(plan->calls.data, 1, plan->calls.size, file);

    if (lesson && plan->shows_last_call)
        fprintf(file, "show\tcall=%zu\n", plan->script->calls.count);
    size_t steps = 0;
    for (Pass pass = 0; lesson && pass < (plan->shows_last_call ? 1 : PASS_COUNT); pass++) {
        bool is_ours =
            pass == PASS_SPOILED ? runner->on_cpu : pass == PASS_ORDINARY || !plan->ordinary_only;
        PassPlan planned = plan_of_pass(lesson, pass);
        if (plan->drops_launches)
            is_ours = true, planned = (PassPlan){.is_made = pass == PASS_DEPRIVED};
        if (!is_ours || !planned.is_made) continue;
        Arena brief = {0};
        const Script *script = plan->script;
        if (planned.tables != script->tables)
            script = write_script(&brief, lesson, script->seed, planned.tables);
        if (calls_in_pass(script, pass))
            fprintf(file, "pass\tnumber=%d\tconstants=%d\targuments=%d\tprogram=%s\n", pass,
                    planned.on_constants, lesson->rules.parameter_table,
                    copy_program(arena, runner, plan->build, pass));
        write_calls(file, "call", script, pass);
        steps += 1 + 2 * calls_in_pass(script, pass);
        if (pass == PASS_ORDINARY) runner->ordinary_steps = steps;
        if (pass != PASS_DONOR) runner->process->command.disk_granted += output_bytes(script);
        arena_free(&brief);
    }
    close_plan(runner, file);
    // A program with its own main is one step, and has no limit if it shares the terminal.
    double patience = lesson ? 1 : runner->process->command.output == OUTPUT_SHARED ? 0 : 2;
    release(arena, runner, patience * plan->seconds, steps);
}

// Of a record that is too long, one byte more than is read shows that it is.
static Bytes collect_record(Arena *arena, const Runner *runner) {
    const char *path = join_path(arena, runner->folder, RECORD_FILE);
    Bytes bytes = bytes_of("");
    if (!read_file(arena, path, LONGEST_RECORD, &bytes) && errno == EFBIG &&
        truncate(path, LONGEST_RECORD + 1) == 0)
        read_file(arena, path, LONGEST_RECORD + 1, &bytes);
    return bytes;
}

// They can come to over a gigabyte, so they are mapped and not read.
static Bytes map_outputs(Arena *arena, const Runner *runner) {
    const char *path = join_path(arena, runner->folder, OUTPUTS_FILE);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return bytes_of("");
    struct stat status;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    const char *data = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : "";
    if (data == MAP_FAILED) fail("cannot read %s: %s", path, strerror(errno));
    close(file);
    unlink(path);
    return (Bytes){data, size};
}

void runner_free_outputs(Runner *runner) {
    if (runner && runner->outputs.size) munmap((void *)runner->outputs.data, runner->outputs.size);
}

Parts runner_modules(Arena *arena, const Runner *runner) {
    enum { LARGEST = 12 << 20 };
    const char *steps = join_path(arena, runner->folder, STEPS_FILE);
    for (struct stat status; runner->process->running; process_poll())
        if (runner->ordinary_steps && stat(steps, &status) == 0 &&
            (size_t)status.st_size > runner->ordinary_steps)
            break;
    Parts parts = {0};
    Bytes ptx, cubin;
    for (int number = 1;
         number <= MOST_LOADED_MODULES &&
         read_file(arena, format(arena, MODULE_FILE, runner->folder, number, "ptx"), LARGEST,
                   &ptx) &&
         read_file(arena, format(arena, MODULE_FILE, runner->folder, number, "cubin"), LARGEST,
                   &cubin);
         number++) {
        add_module_part(arena, &parts, PTX_PART, (size_t)number, ptx);
        add_module_part(arena, &parts, LOADED_CUBIN_PART, (size_t)number, cubin);
    }
    return parts;
}

Parts runner_finish(Arena *arena, Runner *runner) {
    const Process *process = runner->process;
    process_wait(runner->process);
    Parts parts = {0};
    Bytes record = collect_record(arena, runner);
    parts_add(arena, &parts, "record", record);
    runner->outputs = map_outputs(arena, runner);
    parts_add(arena, &parts, "outputs", runner->outputs);
    parts_add(arena, &parts, "printed", text_bytes(&process->output));
    parts_add(
        arena, &parts, "end",
        bytes_of(format(arena, "end\ton_cpu=%d\tending=%d\tstatus=%d\tprinted=%zu", runner->on_cpu,
                        process->ending, process->status, process->output_size)));
    const char *program = format(arena, "%s/program-%d.so", runner->folder, PASS_ORDINARY);
    // The student's code could have rewritten that file.
    const Confinement *confinement =
        process->command.confinement ? confine_tools(arena, runner->toolkit, runner->folder) : NULL;
    parts_add(arena, &parts, "frames",
              look_up_frames(arena, runner->is_sample ? NULL : runner->toolkit->addr2line,
                             confinement, program, record.data));
    return parts;
}
