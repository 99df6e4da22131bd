// Collects observations, words them, and hands them over in an order that is the same in every run.
#include "cpu/exec/access.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// A fault in a library function belongs to the line that called it.
static const PtxLocation *reported_location(const Warp *warp, const Instruction *in) {
    const PtxLocation *location = in ? in->location : NULL;
    for (const Frame *frame = warp->running.frame;
         frame && frame->call && (!location || location->in_toolkit); frame = frame->caller)
        location = frame->call->location;
    return location;
}

static Note *start_note(Warp *warp, const Instruction *in, Subject subject, Note *reused) {
    Worker *worker = warp->worker;
    Note *note = reused;
    if (!note)
        *PUSH(&worker->arena, worker->notes) = note = arena_allocate(&worker->arena, sizeof *note);
    note->kind = subject.kind;
    note->variable = subject.variable;
    note->location = reported_location(warp, in);
    const PtxLocation *other = subject.other ? subject.other->location : NULL;
    note->other_file = other ? other->file : NULL;
    note->other_line = other ? other->line : 0;
    note->block = worker->block;
    note->sequence = worker->note_sequence++;
    note->address = 0;
    note->barrier_line = 0;
    note->sighting.width = 0;
    note->message[0] = '\0';
    return note;
}

static bool is_about(const Note *note, Subject subject, const PtxLocation *location) {
    if (note->kind != subject.kind || note->variable != subject.variable) return false;
    if (!location || !note->location) return location == note->location;
    return location->line == note->location->line && location->file == note->location->file;
}

static Note *find_note(Warp *warp, const Instruction *in, Subject subject) {
    const PtxLocation *location = reported_location(warp, in);
    Note *last = site_of(warp->worker, in)->last_note;
    if (last && is_about(last, subject, location)) return last;
    EACH (note, warp->worker->notes)
        if (is_about(*note, subject, location)) return *note;
    return NULL;
}

static void hold(Worker *worker, Note *note) {
    note->held = true;
    note->bit = UINT64_C(1) << worker->suspect_count;
    worker->suspects[worker->suspect_count++] = note;
    worker->held_notes |= note->bit;
}

Note *exec_note(Warp *warp, const Instruction *in, unsigned lane, Subject subject) {
    Worker *worker = warp->worker;
    bool suspect = in->access == ACCESS_LOAD && subject.kind != OUT_OF_BOUNDS;
    Note *old = find_note(warp, in, subject), *note = old;
    if (!old && suspect && worker->suspect_count == MOST_SUSPECTS) return NULL;
    // A note that is still held describes what turned out to be harmless.
    bool rewrite = !old || (old->held && (!suspect || old->block != worker->block));
    if (rewrite) note = start_note(warp, in, subject, old);
    if (!old && suspect) hold(worker, note);
    note->held &= suspect;
    if (note->held) exec_taint(warp, in, lane, note);
    site_of(worker, in)->last_note = note;
    return rewrite ? note : NULL;
}

Note *exec_note_once(Warp *warp, const Instruction *in, NoteKind kind) {
    Subject subject = {.kind = kind};
    EACH (note, warp->worker->notes)
        if (is_about(*note, subject, reported_location(warp, in))) return NULL;
    return start_note(warp, in, subject, NULL);
}

Note *exec_fault(Warp *warp, const Instruction *in, DeviceStatus status, Subject subject) {
    Worker *worker = warp->worker;
    worker->status = status;
    uint64_t lowest = worker->launch->failed_block;
    while (worker->block < lowest &&
           !atomic_compare_exchange_weak(&worker->launch->failed_block, &lowest, worker->block)) {
    }
    Note *note = start_note(warp, in, subject, NULL);
    note->fatal = true;
    return note;
}

void exec_sight(Note *note, const Warp *warp, const Instruction *in, unsigned lane,
                const Span *span, uint64_t offset) {
    const DeviceLaunch *request = warp->worker->launch->request;
    Sighting *seen = &note->sighting;
    *seen = (Sighting){.width = in->element_size,
                       .writes = in->access != ACCESS_LOAD,
                       .start = span->address,
                       .size = span->size,
                       .offset = (int64_t)offset};
    unsigned thread = warp->index * LANES + lane;
    for (size_t axis = 0; axis < 3; thread /= request->block[axis++]) {
        seen->position[axis] = thread % request->block[axis];
        seen->position[3 + axis] = warp->worker->block_index[axis];
        seen->position[6 + axis] = request->block[axis];
        seen->position[9 + axis] = request->grid[axis];
    }
    for (size_t i = 0; i < MIN(request->kernel->parameter_count, MOST_KEPT_ARGUMENTS); i++) {
        DeviceParameter parameter = request->kernel->parameters[i];
        const unsigned char *bytes = (const unsigned char *)request->parameters + parameter.offset;
        if (parameter.size == 4) seen->arguments[i] = (int32_t)load_bytes(bytes, 4);
        if (parameter.size == 8) seen->arguments[i] = (int64_t)load_bytes(bytes, 8);
    }
}

void exec_say(Note *note, const char *format, ...) {
    size_t length = strlen(note->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note->message + length, sizeof note->message - length, format, arguments);
    va_end(arguments);
}

void exec_begin_place(Note *note) {
    note->sighting.words_start = (unsigned)strlen(note->message);
}

void exec_end_place(Note *note) {
    note->sighting.words_end = (unsigned)strlen(note->message);
}

void exec_say_shared_byte(Note *note, const Variable *variable, size_t byte) {
    exec_begin_place(note);
    exec_say(note, "byte %zu of ", byte);
    exec_say_variable(note, variable);
    exec_end_place(note);
}

void exec_say_other_line(Note *note) {
    if (!note->other_line) return;
    exec_say(note, " on line %d", note->other_line);
    const char *file = note->other_file, *slash = file ? strrchr(file, '/') : NULL;
    if (file && note->location && file != note->location->file)
        exec_say(note, " of %s", slash ? slash + 1 : file);
}

static void say_index(Note *note, const char *what, uint64_t index, const unsigned size[3]) {
    unsigned x = (unsigned)(index % size[0]), y = (unsigned)(index / size[0] % size[1]);
    if (size[2] > 1)
        exec_say(note, "%s (%u, %u, %u)", what, x, y, (unsigned)(index / size[0] / size[1]));
    else if (size[1] > 1)
        exec_say(note, "%s (%u, %u)", what, x, y);
    else
        exec_say(note, "%s %u", what, x);
}

void exec_say_thread_index(Note *note, const Worker *worker, unsigned thread) {
    say_index(note, "thread", thread, worker->launch->request->block);
}

void exec_say_block(Note *note, const Worker *worker, uint64_t block) {
    say_index(note, "block", block, worker->launch->request->grid);
}

void exec_say_thread(Note *note, const Warp *warp, unsigned lane) {
    exec_say_thread_index(note, warp->worker, warp->index * LANES + lane);
    say_index(note, " of block", warp->worker->block, warp->worker->launch->request->grid);
}

// A mangled variable's own name is its last <length><letters>, perhaps followed by E or by _<n>.
static bool find_own_name(const char *digits, const char **name, int *length) {
    char *letters;
    unsigned long count = strtoul(digits, &letters, 10);
    if (!count || count > strlen(letters)) return false;
    const char *rest = letters + count;
    if (*rest == '_') rest += 1 + strspn(rest + 1, "0123456789");
    if (rest[strspn(rest, "E")]) return false;
    *name = letters;
    *length = (int)count;
    return true;
}

void exec_say_variable(Note *note, const Variable *variable) {
    const char *name = variable ? variable->visible.name : "?", *mangled = strstr(name, "_Z");
    int length = (int)MIN(strlen(name), 100);
    for (const char *at = mangled; at && *at; at++)
        if (*at >= '1' && *at <= '9' && find_own_name(at, &name, &length)) break;
    exec_say(note, "`%.*s`", length, name);
}

static int compare_notes(const void *left, const void *right) {
    const Note *a = *(const Note *const *)left, *b = *(const Note *const *)right;
    if (a->block != b->block) return a->block < b->block ? -1 : 1;
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

// The texts are the module's own, so equal texts have equal addresses.
static bool is_new(DeviceModule *module, Reported key) {
    EACH (old, module->reported)
        if (old->kind == key.kind && old->kernel == key.kernel && old->symbol == key.symbol &&
            old->file == key.file && old->line == key.line && old->fatal == key.fatal)
            return false;
    *PUSH(&module->arena, module->reported) = key;
    return true;
}

static void publish(const Launch *launch, const Note *note) {
    static const char *const kinds[] = {"out-of-bounds",  "host-pointer-on-device",
                                        "never-uploaded", "shared-race",
                                        "global-race",    "unwritten-shared",
                                        "texture-fetch",  "misaligned",
                                        "timeout",        "unsupported",
                                        "cuda-error",     "divergent-barrier"};
    const PtxLocation *caller =
        ptx_user_location(note->location ? note->location->inlined_at : NULL);
    CpuObservation seen = {.kind = kinds[note->kind],
                           .kernel = launch->kernel->kernel.name,
                           .symbol = note->variable ? note->variable->visible.name : NULL,
                           .file = note->location ? note->location->file : NULL,
                           .line = note->location ? note->location->line : 0,
                           .other_file = note->other_file,
                           .other_line = note->other_line,
                           .caller_file = caller ? caller->file : NULL,
                           .caller_line = caller ? caller->line : 0,
                           .barrier_line = note->barrier_line,
                           .address = note->address,
                           .message = note->message,
                           .out_of_time = note->out_of_time,
                           .is_slow = note->is_slow,
                           .awaits_copy = note->awaits_copy,
                           .sighting = note->sighting};
    if (is_new(launch->kernel->module,
               (Reported){seen.kind, seen.kernel, seen.symbol, seen.file, seen.line, note->fatal}))
        launch->request->settings->observe(&seen);
}

// A read that came too early for its write is a race, and is reported only as that.
static bool is_part_of_race(const Worker *worker, const Note *note) {
    if (note->kind != UNWRITTEN_SHARED) return false;
    EACH (other, worker->notes)
        if ((*other)->kind == SHARED_RACE && !(*other)->held &&
            (*other)->variable == note->variable)
            return true;
    return false;
}

void exec_publish_notes(const Launch *launch, Worker *workers, size_t worker_count) {
    LIST(const Note *) notes = {0};
    for (size_t i = 0; i < worker_count; i++)
        EACH (note, workers[i].notes)
            if (!(*note)->held && (*note)->block <= launch->failed_block &&
                !is_part_of_race(&workers[i], *note))
                *PUSH(&workers->arena, notes) = *note;
    if (notes.count) qsort(notes.items, notes.count, sizeof *notes.items, compare_notes);
    EACH (note, notes) publish(launch, *note);
}
