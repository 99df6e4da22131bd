// The two runs that look into a wrong output. See evidence/trace.h.
#include "runner/runner.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const TraceStep *trace(const void *output) {
    return ((CpuTrace *)backend_function("bank3_cpu_trace"))(output);
}

void trace_before_call(const void *output) {
    trace(program.call == program.traced_call ? output : NULL);
}

void trace_after_call(void) {
    const TraceStep *steps = trace(NULL);
    for (const TraceStep *step = steps; step && step < steps + STEP_COUNT; step++) {
        if (!step->exists) continue;
        Line line;
        line_begin(&line, "traced");
        line_add(&line, "role=%td", step - steps);
        line_add(&line, "tag=%" PRIu64, step->tag);
        if (step->file) line_add(&line, "file=%s", step->file);
        line_add(&line, "line=%d", step->line);
        for (const uint64_t *at = step->block; at; at = at == step->block ? step->thread : NULL)
            line_add(&line, "%s=%" PRIu64 ",%" PRIu64 ",%" PRIu64,
                     at == step->block ? "block" : "thread", at[0], at[1], at[2]);
        if (step->symbol) line_add(&line, "symbol=%s", step->symbol);
        line_add(&line, "start=%" PRIu64, step->start);
        line_add(&line, "offset=%" PRIu64, step->offset);
        line_add(&line, "stored=%" PRIu64, step->stored_bytes);
        line_add(&line, "differs=%d", step->differs);
        line_write(&line);
    }
}

// ---- Experiments

enum { MOST_ARGUMENTS = 32, MOST_AT_ONCE = 8, MARGIN = 4096 };

static double budget; // in seconds of processor time, for all the experiments together

typedef struct {
    size_t count;
    void *values[MOST_ARGUMENTS];
    const char *expected[MOST_ARGUMENTS]; // NULL for an input
    size_t sizes[MOST_ARGUMENTS];
    const char *letters[MOST_ARGUMENTS];
} Trial;

typedef struct {
    void (*entry)(void **);
    LIST(Trial) trials;
    double absolute, relative;
    size_t cores;
} Experiments;

typedef struct {
    Edit edit;
    bool is_right, has_no_edit;
} Result;

static CpuExperiment current;
static Result *results; // shared with the children, one for each

void allow_experiments(const Fields *line) {
    budget = (double)field_number(line, "milliseconds") / 1000;
    results = mmap(NULL, MOST_AT_ONCE * sizeof *results, PROT_READ | PROT_WRITE,
                   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (results == MAP_FAILED) _exit(127);
}

bool is_traced_or_experimental(void) {
    return program.traced_call || results;
}

void prepare_experiments(CpuSettings *settings) {
    if (!results) return;
    settings->experiment = &current;
    settings->observe = NULL;
    settings->counted = NULL;
    settings->threads = 1;
    settings->kernel_seconds = budget / 6;
}

static char *read_array(size_t size, FILE *plan) {
    char *values = (char *)arena_allocate(&program.arena, size + 2 * (size_t)MARGIN) + MARGIN;
    if (!plan) return memset(values, POISON_BYTE, size);
    if (fread(values, 1, size, plan) != size) _exit(127);
    return values;
}

// Each word of `kinds` is a size, then i if the argument has values to start with, and then for an
// output a letter for each byte of an element: f or d where a float or a double begins, = for a
// byte that has to be exact, and - for any other.
static Trial read_trial(const char *kinds, FILE *plan) {
    Trial trial = {0};
    Strings words = split(&program.arena, kinds, ',');
    for (; trial.count < MIN(words.count, MOST_ARGUMENTS); trial.count++) {
        char *kind;
        size_t i = trial.count, size = trial.sizes[i] = strtoul(words.items[i], &kind, 10);
        trial.values[i] = read_array(size, *kind == 'i' ? plan : NULL);
        trial.letters[i] = kind + (*kind == 'i');
        if (*trial.letters[i]) trial.expected[i] = read_array(size, plan);
    }
    return trial;
}

static double real_at(char letter, const char *at) {
    return letter == 'f' ? READ_AS(float, at) : READ_AS(double, at);
}

static bool is_right(const Experiments *all, const Trial *trial, size_t i) {
    const char *got = trial->values[i], *expected = trial->expected[i], *letter = "";
    for (size_t at = 0; at < trial->sizes[i]; at++, letter++) {
        if (!*letter) letter = trial->letters[i];
        if (*letter == '-') continue;
        if (*letter == '=' ? got[at] != expected[at]
                           : !is_within(all->absolute, all->relative, real_at(*letter, got + at),
                                        real_at(*letter, expected + at)))
            return false;
    }
    return true;
}

static bool gets_all_right(const Experiments *all) {
    EACH (trial, all->trials) {
        program.call++;
        all->entry(trial->values);
        for (size_t i = 0; i < trial->count; i++)
            if (trial->expected[i] && !is_right(all, trial, i)) return false;
        sources_forget_all();
    }
    return !own_synchronize();
}

static void start_experiment(const Experiments *all, CpuExperiment experiment, Result *result) {
    *result = (Result){0};
    pid_t child = fork();
    if (child < 0) _exit(127);
    if (child) return;
    current = experiment;
    record_close();
    alarm(1 + (unsigned)budget);
    bool is_right = gets_all_right(all);
    *result = (Result){current.edit, is_right, current.edit.kind == EDIT_NONE};
    _exit(0);
}

static double seconds_used(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

typedef LIST(CpuExperiment) Candidates;

// For each kernel, and then for all of them at once.
static void add_larger_grids(Candidates *candidates) {
    static const char *const axes[] = {"x", "y", "x and y"};
    size_t count = program.kernels.count;
    for (size_t i = 0; i < count + (count != 1); i++) {
        for (size_t j = 0; j < COUNT_OF(axes); j++) {
            Edit *larger = &PUSH(&program.arena, *candidates)->edit;
            larger->kind = EDIT_GRID;
            snprintf(larger->now, sizeof larger->now, "%s", axes[j]);
            snprintf(larger->function, sizeof larger->function, "%s",
                     i < count ? program.kernels.items[i].name : "");
        }
    }
}

// Tries these, and then up to `edits` edits of the code. However many run at once, it is the
// earliest that counts.
static const Edit *first_that_succeeds(const Experiments *all, Candidates first, size_t edits) {
    for (size_t done = 0; done < first.count + edits && seconds_used() < budget;) {
        size_t batch = MIN(all->cores, first.count + edits - done);
        for (size_t i = done; i < done + batch; i++)
            start_experiment(
                all, i < first.count ? first.items[i] : (CpuExperiment){.skipped = i - first.count},
                &results[i - done]);
        for (size_t i = 0; i < batch; i++) wait(NULL);
        for (const Result *result = results; result < results + batch; result++, done++) {
            if (result->is_right) return &result->edit;
            if (result->has_no_edit && done >= first.count) return NULL;
        }
    }
    return NULL;
}

// More blocks can make up for a wrong index too, so they come first only for a value never stored.
static const Edit *find_repair(const Experiments *all, bool grids_first) {
    Candidates first = {0}, last = {0};
    PUSH(&program.arena, first)->skipped = SIZE_MAX; // no edit at all
    PUSH(&program.arena, first)->edit.kind = EDIT_SHAPE;
    add_larger_grids(grids_first ? &first : &last);
    const Edit *found = first_that_succeeds(all, first, INT32_MAX);
    if (!found) found = first_that_succeeds(all, last, 0);
    return found && found->kind != EDIT_NONE ? found : NULL;
}

void run_experiments(void (*entry)(void **), const Fields *line, FILE *plan) {
    Experiments all = {entry, .absolute = strtod(field_text(line, "absolute"), NULL),
                       .relative = strtod(field_text(line, "relative"), NULL)};
    EACH (piece, line->pieces)
        if (starts_with(*piece, "call=")) {
            Trial trial = read_trial(after(*piece, "="), plan);
            *PUSH(&program.arena, all.trials) = trial;
        }
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    all.cores = MIN(MAX(field_number(line, "cores"), 1), MOST_AT_ONCE);
    const Edit *edit = entry && results ? find_repair(&all, field_number(line, "grids")) : NULL;
    if (!edit) return;
    record("repair\tkind=%d\tfile=%.1000s\tline=%d\tfunction=%.500s\tfirst=%d\tsecond=%d\twas=%.40s"
           "\tnow=%.40s\tcalls=%zu",
           edit->kind, edit->file, edit->line, edit->function, edit->first, edit->second, edit->was,
           edit->now, all.trials.count);
}
