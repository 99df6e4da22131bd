// Follows the plan. See protocol.h.
#include "runner/swap.h"

#include "base/fields.h"
#include "base/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Room on both sides of an array, so that a small overrun is seen instead of crashing.
enum { MARGIN = 256 * 1024, MARGIN_BYTE = 0xfe, MOST_ARGUMENTS = 32 };

typedef void Entry(void **arguments);

// Each argument keeps its address from call to call, as a caller's reused buffer would.
typedef struct {
    const char *name;
    char *block;
    size_t size, capacity;
    bool is_output;
} Slot;

typedef struct {
    int version;
    char **arguments;
    int argument_count;
    int steps;
    int shown_call, shown_output; // the first call that may print, or 0, and where to
    size_t traced_argument, traced_byte;
    FILE *plan, *outputs;
    Strings ptx_files;
    Entry *entry;
    LIST(Entry *) timed_entries;
    Slot slots[MOST_ARGUMENTS];
} Runner;

static _Noreturn void give_up(const char *what) {
    record("trouble\tmessage=%s: %s", what, strerror(errno));
    _exit(127);
}

static void begin_step(const Runner *runner) {
    static off_t steps;
    if (ftruncate(runner->steps, ++steps) != 0) give_up("cannot count the steps");
}

static Fields next_line(Runner *runner) {
    static char *line;
    static size_t capacity;
    ssize_t length = getline(&line, &capacity, runner->plan);
    if (length > 0) line[length - 1] = '\0';
    return read_fields(&program.arena, length > 0 ? line : "");
}

static void read_kernel(const Fields *line) {
    Kernel *kernel = PUSH(&program.arena, program.kernels);
    kernel->name = field(line, "name");
    kernel->reads_data = field_number(line, "reads_data");
    Strings sizes = split(&program.arena, field_text(line, "sizes"), ',');
    EACH (size, sizes) *PUSH(&program.arena, kernel->parameter_sizes) = strtoul(*size, NULL, 10);
}

static void *read_repeated(Runner *runner, const Slot *slot, size_t given) {
    static char period[REPEAT_BYTES];
    if (given > sizeof period || fread(period, 1, given, runner->plan) != given)
        give_up("the plan is cut short");
    void *values = map_repeated(period, given, slot->size);
    if (!values) give_up("cannot allocate an argument");
    region_add(REGION_ARGUMENT, slot->name, values, slot->size);
    return values;
}

static void *read_argument(Runner *runner, Slot *slot) {
    Fields line = next_line(runner);
    slot->name = field_text(&line, "name");
    slot->size = field_number(&line, "size");
    slot->is_output = field_number(&line, "output");
    size_t given = field_number(&line, "given");
    if (program.is_sampled && given < slot->size) return read_repeated(runner, slot, given);
    if (!slot->block) {
        slot->capacity = field_number(&line, "largest") + 2 * (size_t)MARGIN;
        slot->block = aligned_alloc(4096, (slot->capacity + 4095) / 4096 * 4096);
        if (!slot->block) give_up("cannot allocate an argument");
    }
    char *values = slot->block + MARGIN;
    memset(slot->block, MARGIN_BYTE, slot->size + 2 * (size_t)MARGIN);
    if (!given)
        memset(values, POISON_BYTE, slot->size);
    else if (fread(values, 1, slot->size, runner->plan) != slot->size)
        give_up("the plan is cut short");
    region_add(REGION_ARGUMENT, slot->name, values, slot->size);
    return values;
}

static bool is_untouched(const char *margin) {
    return (unsigned char)*margin == MARGIN_BYTE && memcmp(margin, margin + 1, MARGIN - 1) == 0;
}

// An error that no wrapper saw: a kernel that faulted after the program's last wait, or a failed
// call that we do not wrap.
static bool record_pending_error(void) {
    sources_check();
    sources_forget_all();
    if (capture_is_open()) return false;
    int fatal = own_synchronize();
    int error = ((int (*)(void))backend_function("cudaPeekAtLastError"))();
    Line line;
    line_begin(&line, "api");
    line_add(&line, "operation=%s",
             operation_name(fatal || !error ? OP_WAIT_DEVICE : OP_LAST_ERROR));
    line_add_result(&line, NULL, fatal ? fatal : error);
    line_write(&line);
    return fatal;
}

// With no buffer, so that half a line before a crash is seen too.
static void restore_output(const Runner *runner) {
    fflush(NULL);
    dup2(runner->shown_output, STDOUT_FILENO);
    dup2(runner->shown_output, STDERR_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
}

static bool make_call(Runner *runner, size_t count) {
    void *arguments[MOST_ARGUMENTS];
    if (count > MOST_ARGUMENTS || !runner->entry) give_up("the plan makes no sense");
    for (size_t i = 0; i < count; i++) arguments[i] = read_argument(runner, &runner->slots[i]);
    begin_step(runner);
    record("call\tnumber=%d", ++program.call);
    if (program.call == runner->shown_call) restore_output(runner);
    calls_reset();
    clock_t started = clock();
    swap_before_call();
    size_t traced = runner->traced_argument;
    if (program.traced_call)
        trace_before_call(traced < count ? (char *)arguments[traced] + runner->traced_byte : NULL);
    call_entry(runner->entry, arguments);
    clock_t computed = clock() - started;
    begin_step(runner);

    // Before any waiting: the results are due when the function returns.
    for (const Slot *slot = runner->slots; slot < runner->slots + count; slot++) {
        if (program.is_sampled || !slot->block) break;
        if (!is_untouched(slot->block) || !is_untouched(slot->block + MARGIN + slot->size))
            record("overrun\tsymbol=%s", slot->name);
        if (slot->is_output && program.pass != PASS_DONOR)
            fwrite(slot->block + MARGIN, 1, slot->size, runner->outputs);
    }
    if (fflush(runner->outputs) != 0 || ferror(runner->outputs))
        give_up("cannot write the outputs");
    record_changed_shadows();
    bool fatal = record_pending_error();
    if (!fatal) swap_after_call();
    if (program.call == program.traced_call) trace_after_call();
    record("returned\tmilliseconds=%ld", (long)computed / (CLOCKS_PER_SEC / 1000));
    return !fatal;
}

static void silence_output(void) {
    fflush(NULL);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    if (program.is_check) dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

static void begin_pass(Runner *runner, const Fields *line) {
    program.pass = (Pass)field_number(line, "number");
    program.call = 0;
    program.on_constants = field_number(line, "constants");
    program.on_arguments = field_number(line, "arguments");
    setvbuf(stdout, NULL, program.pass == PASS_ORDINARY ? _IOLBF : _IOFBF, 0);
    if (program.pass != PASS_ORDINARY || runner->shown_call) silence_output();
    record("pass\tnumber=%d", program.pass);
    begin_step(runner);
    *(void **)&runner->entry = dlsym(program_load(field_text(line, "program")), ENTRY_CALLER);
}

static void add_timed_program(Runner *runner, const Fields *line) {
    Entry **entry = PUSH(&program.arena, runner->timed_entries);
    *(void **)entry = dlsym(program_load(field_text(line, "program")), ENTRY_CALLER);
    if (!*entry) give_up("the plan makes no sense");
}

// They take turns, so that a change of clock speed falls on all alike.
static void run_benchmark(Runner *runner, const Fields *line) {
    void *arguments[MOST_ARGUMENTS];
    size_t count = MIN(field_number(line, "arguments"), MOST_ARGUMENTS);
    for (size_t i = 0; i < count; i++) arguments[i] = read_argument(runner, &runner->slots[i]);
    for (uint64_t round = 0; round < field_number(line, "rounds"); round++) {
        EACH (entry, runner->timed_entries) {
            begin_step(runner);
            stopwatch_reset();
            (*entry)(arguments);
            if (record_pending_error()) return;
            record("timed\tnanoseconds=%.0f", stopwatch_milliseconds() * 1e6);
        }
    }
}

static void finish_main(int status, void *unused) {
    (void)status, (void)unused;
    record_changed_shadows();
    // Waiting would print what a program that forgot to wait never shows.
    int output = dup(STDOUT_FILENO);
    silence_output();
    record_pending_error();
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    record("finished");
}

static _Noreturn void run_main(Runner *runner, const Fields *line) {
    int (*program_main)(int, char **, char **);
    *(void **)&program_main = dlsym(program_load(field_text(line, "program")), "main");
    if (!program_main) {
        record(
            "trouble\tmessage=the program has no main(). To check an exercise, use `make check`");
        _exit(127);
    }
    expect_exit();
    on_exit(finish_main, NULL);
    exit(program_main(runner->argument_count, runner->arguments, environ));
}

static void start(Runner *runner, const Fields *line) {
    program.devices = (int)field_number(line, "devices");
    program.is_check = field_number(line, "check");
    program.uses_driver = field_number(line, "driver");
    if (program.on_cpu)
        backend_start_cpu(runner->version, program.architecture, runner->ptx_files,
                          (double)field_number(line, "kernel_milliseconds") / 1000);
}

static void follow_plan(Runner *runner) {
    Arena *arena = &program.arena;
    runner->plan = fopen(join_path(arena, program.folder, PLAN_FILE), "re");
    runner->outputs = fopen(join_path(arena, program.folder, OUTPUTS_FILE), "we");
    runner->steps =
        open(join_path(arena, program.folder, STEPS_FILE), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (!runner->plan || !runner->outputs || runner->steps < 0) give_up("cannot open the plan");
    unlink(join_path(arena, program.folder, PLAN_FILE));

    for (Fields line; *(line = next_line(runner)).tag;) {
        if (same(line.tag, "kernel")) read_kernel(&line);
        if (same(line.tag, "ptx")) strings_add(arena, &runner->ptx_files, field(&line, "path"));
        if (same(line.tag, "source")) nvrtc_add_source(&line);
        if (same(line.tag, "stubs")) backend_load_stubs(field_text(&line, "path"));
        if (same(line.tag, "sample")) {
            program.is_sampled = true;
            program.multiprocessors = (unsigned)field_number(&line, "multiprocessors");
        }
        if (same(line.tag, "show")) {
            runner->shown_call = (int)field_number(&line, "call");
            runner->shown_output = dup(STDOUT_FILENO);
        }
        if (same(line.tag, "trace")) {
            program.traced_call = (int)field_number(&line, "call");
            runner->traced_argument = field_number(&line, "argument");
            runner->traced_byte = field_number(&line, "byte");
        }
        if (same(line.tag, "experimental")) allow_experiments(&line);
        if (same(line.tag, "experiments")) run_experiments(runner->entry, &line, runner->plan);
        if (same(line.tag, "start")) start(runner, &line);
        if (same(line.tag, "main")) run_main(runner, &line);
        if (same(line.tag, "timed-program")) add_timed_program(runner, &line);
        if (same(line.tag, "benchmark")) run_benchmark(runner, &line);
        if (same(line.tag, "pass")) begin_pass(runner, &line);
        if (same(line.tag, "spoil")) spoil_next_call(&line);
        if (same(line.tag, "call") && !make_call(runner, field_number(&line, "arguments"))) break;
    }
}

int main(int count, char **words) {
    if (count == 2 && same(words[1], "probe")) {
        probe_gpu();
        return 0;
    }
    if (count < 6) {
        fputs("bank3-runner is started by bank3\n", stderr);
        return 2;
    }
    program.on_cpu = same(words[1], "cpu");
    program.folder = words[2];
    program.architecture = atoi(words[5]);
    Runner runner = {
        .version = atoi(words[4]), .arguments = words + 6, .argument_count = count - 6};
    record_open(join_path(&program.arena, program.folder, RECORD_FILE));
    const char *problem = backend_open(program.on_cpu, words[3]);
    if (getenv(HAS_TURN)) close(4);
    if (problem) {
        record("unready\tmessage=%s", problem);
        return 2;
    }
    record("ready");
    char nothing;
    while (read(3, &nothing, 1) < 0 && errno == EINTR) continue;
    close(3);

    watch_for_endings();
    follow_plan(&runner);
    fflush(NULL);
    record("finished");
    _exit(0); // the program's destructors and the runtime's teardown would only cost time
}
