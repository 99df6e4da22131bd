// The student's process wrote this text, so none of it is taken on trust.
#include "run/record.h"

#include "base/fields.h"
#include "run/frames.h"
#include "run/imports.h"
#include "toolchain/loaded.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ITEMS = 22000, ROOM_FOR_ERRORS = 1000, MOST_LAUNCH_BYTES = 32 << 20 };

typedef struct {
    Arena *arena;
    const Parts *parts;
    Record record;
    Frames frames;
    FileNames names;
    Strings texts;
    LIST(Event) stream_creations;
    LaunchCounts launch; // its lists come before its own line
    size_t launch_bytes; // that all launches have taken
    bool was_signalled;  // by another process
} Reader;

// A record repeats a few names thousands of times, so each is kept once.
static const char *keep(Reader *reader, const char *text) {
    if (!text) return NULL;
    for (size_t i = 0; i < MIN(reader->texts.count, 256); i++)
        if (same(reader->texts.items[i], text)) return reader->texts.items[i];
    strings_add(reader->arena, &reader->texts, arena_copy(reader->arena, text, strlen(text)));
    return reader->texts.items[reader->texts.count - 1];
}

static Address read_address(Reader *reader, Arena *brief, const char *text) {
    static const char *const names[] = {"unknown", "null",   "host",    "argument", "shadow",
                                        "symbol",  "device", "managed", "pinned"};
    Address address = {.name = ""};
    Strings pieces = split(brief, text ? text : "", ',');
    for (size_t i = 0; pieces.count && i < COUNT_OF(names); i++)
        if (same(pieces.items[0], names[i])) address.in = (AddressKind)i;
    if (pieces.count < 5) return address;
    address.name = keep(reader, pieces.items[1]);
    address.offset = strtoull(pieces.items[2], NULL, 10);
    address.size = strtoull(pieces.items[3], NULL, 10);
    address.start = strtoull(pieces.items[4], NULL, 10);
    return address;
}

static void read_sizes(const char *text, uint64_t sizes[3]) {
    for (int i = 0; i < 3 && text; i++, text = after(text, ","))
        sizes[i] = strtoull(text, NULL, 10);
}

static Bytes read_sample(Arena *arena, const char *digits) {
    size_t size = digits ? strlen(digits) / 2 : 0;
    char *bytes = size ? arena_allocate(arena, size + 1) : NULL;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)strtoul((char[]){digits[2 * i], digits[2 * i + 1], 0}, NULL, 16);
    return (Bytes){bytes, size};
}

static CopiedAddress read_copied_address(const char *text) {
    uint64_t numbers[3] = {0};
    read_sizes(text, numbers);
    return (CopiedAddress){starts_with(text, "function") ? TARGET_FUNCTION
                           : starts_with(text, "vtable") ? TARGET_VTABLE
                                                         : TARGET_DATA,
                           numbers[1], numbers[2]};
}

static Place place_in_fields(Reader *reader, const Fields *line, const char *file_key,
                             const char *line_key) {
    return user_place(reader->arena, reader->names, field(line, file_key),
                      (int)field_number(line, line_key));
}

// What happens in a header that is not the user's belongs to the line that called into it.
static Place device_place(Reader *reader, const Fields *line) {
    Place place = place_in_fields(reader, line, "file", "line");
    if (!place.file) place = place_in_fields(reader, line, "caller_file", "caller_line");
    return place.file ? place : place_of_frames(&reader->frames, line);
}

// The CPU runtime loads any PTX that it can read, where a driver's compiler may refuse it.
static void note_rejection(Reader *reader, Event *load) {
    enum { INVALID_PTX = 218 };
    Bytes message = module_part(reader->arena, reader->parts, REJECTED_PART, load->module);
    if (!message.size || load->result) return;
    load->result = INVALID_PTX;
    load->error = "CUDA_ERROR_INVALID_PTX";
    load->meaning = "a PTX JIT compilation failed";
    load->string = message.data;
}

static void read_event(Reader *reader, Arena *brief, const Fields *line) {
    Record *record = &reader->record;
    Event *event = PUSH(reader->arena, record->events);
    *event = (Event){.name = keep(reader, name_as_written(brief, field(line, "name"))),
                     .operation = same(line->tag, "api") ? operation_named(field(line, "operation"))
                                                         : OP_REWRITTEN,
                     .tag = field_number(line, "tag"),
                     .thread = field_number(line, "thread"),
                     .device = (int)MIN(field_number(line, "device"), FIRST_COPY),
                     .context = (int)field_number(line, "context"),
                     .copy = (int)field_number(line, field(line, "copy") ? "copy" : "context"),
                     .pass = record->pass,
                     .call = record->call,
                     .place = device_place(reader, line),
                     .result = (int)field_number(line, "result"),
                     .error = keep(reader, field_text(line, "error")),
                     .meaning = keep(reader, field_text(line, "meaning")),
                     .stream = keep(reader, field(line, "stream")),
                     .handle = keep(reader, field(line, "handle")),
                     .graph = keep(reader, field(line, "graph")),
                     .node = keep(reader, field(line, "node")),
                     .original = keep(reader, field(line, "original")),
                     .captured = field_number(line, "captured"),
                     .non_blocking = field_number(line, "non_blocking"),
                     .kernel = keep(reader, field(line, "kernel")),
                     .to = read_address(reader, brief, field(line, "to")),
                     .from = read_address(reader, brief, field(line, "from")),
                     .buffer = read_address(reader, brief, field(line, "buffer")),
                     .bytes = field_number(line, "bytes"),
                     .offset = field_number(line, "offset"),
                     .contents = field_number(line, "contents"),
                     .kind = (int)field_number(line, "kind"),
                     .by_symbol = keep(reader, field(line, "by_symbol")),
                     .behind = read_address(reader, brief, field(line, "behind")),
                     .string = keep(reader, field(line, "string"))};
    event->module = field_number(line, "module");
    // A kernel reads the constants of its stream's context, which need not be the current one.
    if (event->kernel && !event->result && !field(line, "copy"))
        EACH (creation, reader->stream_creations)
            if (same(creation->stream, event->stream)) event->copy = creation->context;
    if (event->operation == OP_CREATE_STREAM && !event->result)
        *PUSH(reader->arena, reader->stream_creations) = *event;
    if (event->operation == OP_LOAD_MODULE) note_rejection(reader, event);
    read_sizes(field(line, "grid"), event->grid);
    read_sizes(field(line, "block"), event->block);
    event->sample = read_sample(reader->arena, field(line, "sample"));
    if (event->result && event->by_symbol)
        event->callers = callers_in_frames(reader->arena, &reader->frames, line);
    EACH (piece, line->pieces) {
        if (starts_with(*piece, "holds="))
            *PUSH(reader->arena, event->addresses) = read_copied_address(after(*piece, "="));
        if (starts_with(*piece, "after="))
            strings_add(reader->arena, &event->after, keep(reader, after(*piece, "=")));
        bool is_member = starts_with(*piece, "member");
        if (!is_member && !starts_with(*piece, "pointer")) continue;
        *PUSH(reader->arena, event->arguments) =
            (AddressArgument){strtoul(*piece + strcspn(*piece, "0123456789"), NULL, 10), is_member,
                              read_address(reader, brief, after(*piece, "="))};
    }
}

static void read_numbers(const char *text, int64_t *numbers, size_t count) {
    for (size_t i = 0; text && i < count; i++, text = after(text, ","))
        numbers[i] = strtoll(text, NULL, 10);
}

static Sighting read_sighting(const Fields *line) {
    Sighting seen = {.width = (unsigned)field_number(line, "width"),
                     .writes = field_number(line, "writes"),
                     .other_writes = field_number(line, "other_writes"),
                     .has_atomic = field_number(line, "has_atomic"),
                     .clears = field_number(line, "clears"),
                     .start = field_number(line, "start"),
                     .size = field_number(line, "size"),
                     .tag = field_number(line, "tag")};
    seen.words_end =
        (unsigned)MIN(field_number(line, "words_end"), strlen(field_text(line, "message")));
    seen.words_start = (unsigned)MIN(field_number(line, "words_start"), seen.words_end);
    read_numbers(field(line, "offset"), &seen.offset, 1);
    read_numbers(field(line, "position"), seen.position, POSITION_COUNT);
    read_numbers(field(line, "arguments"), seen.arguments, MOST_KEPT_ARGUMENTS);
    return seen;
}

static void read_observation(Reader *reader, const Fields *line) {
    // The later passes repeat the first, except for what we did to them.
    reader->record.gave_up = same(field(line, "kind"), "unsupported");
    if (reader->record.pass != PASS_ORDINARY && !reader->record.gave_up) return;
    Place place = device_place(reader, line);
    Place caller = place_in_fields(reader, line, "caller_file", "caller_line");
    Place other = place_in_fields(reader, line, "other_file", "other_line");
    *PUSH(reader->arena, reader->record.observations) =
        (Observation){.kind = keep(reader, field_text(line, "kind")),
                      .kernel = keep(reader, field(line, "kernel")),
                      .symbol = keep(reader, field(line, "symbol")),
                      .message = keep(reader, field_text(line, "message")),
                      .place = place,
                      .caller = caller,
                      .other_file = same(other.file, place.file) ? NULL : other.file,
                      .other_line = (int)field_number(line, "other_line"),
                      .barrier_line = (int)field_number(line, "barrier_line"),
                      .address = field_number(line, "address"),
                      .events_before = reader->record.events.count,
                      .out_of_time = field_number(line, "out_of_time"),
                      .is_slow = field_number(line, "slow"),
                      .awaits_copy = field_number(line, "awaits_copy"),
                      .on_any_backend = field_number(line, "any_backend"),
                      .sighting = read_sighting(line)};
}

static void read_load(Reader *reader, const Fields *line) {
    *PUSH(reader->arena, reader->record.loads) = (LoadCount){
        .tag = field_number(line, "tag"),
        .kernel = keep(reader, field_text(line, "kernel")),
        .space = space_named(field(line, "space")),
        .symbol = keep(reader, field_text(line, "symbol")),
        .place = device_place(reader, line),
        .generic = field_number(line, "generic"),
        .solo = field_number(line, "solo"),
        .only_copied = field_number(line, "only_copied"),
        .of_copy = field_number(line, "of_copy"),
        .width = field_number(line, "width"),
        .lanes = field(line, "lanes") ? format(reader->arena, "%s", field(line, "lanes")) : NULL,
        .warp_reads = field_number(line, "warp_reads"),
        .distinct_total = field_number(line, "distinct_total"),
        .distinct_most = field_number(line, "distinct_most"),
        .constant_bytes = field_number(line, "constant_bytes"),
        .first_byte = field_number(line, "first_byte"),
        .end_byte = field_number(line, "end_byte")};
}

static void read_counted(Reader *reader, const Fields *line) {
    Record *record = &reader->record;
    size_t earlier = record->footprints.count;
    LaunchFootprint launch = {.tag = field_number(line, "tag"),
                              .kernel = keep(reader, field_text(line, "kernel")),
                              .bytes = field_number(line, "bytes"),
                              .lines = field_number(line, "lines"),
                              .atomics = field_number(line, "atomics"),
                              .first_load =
                                  earlier ? record->footprints.items[earlier - 1].end_load : 0,
                              .end_load = record->loads.count};
    EACH (piece, line->pieces)
        if (starts_with(*piece, "read=") || starts_with(*piece, "wrote="))
            *PUSH(reader->arena, launch.touches) =
                (Touch){strtoull(after(*piece, "="), NULL, 10), starts_with(*piece, "wrote=")};
    *PUSH(reader->arena, record->footprints) = launch;
}

static bool has_room_in_launch(Reader *reader, size_t size) {
    reader->launch_bytes += size;
    reader->record.lacks_launches |= reader->launch_bytes > MOST_LAUNCH_BYTES;
    return !reader->record.lacks_launches;
}

// Each lane has its step from the active lane before it, or nothing if it is not active.
static WarpRequest read_request(const Fields *line) {
    WarpRequest request = {.cost = field_number(line, "most")};
    const char *text = field(line, "at");
    uint64_t offset = 0;
    for (unsigned lane = 0; lane < 32 && text && *text; lane++, text = after(text, ",")) {
        if (*text == ',') continue;
        request.lanes |= 1U << lane;
        request.offsets[lane] = offset += strtoull(text, NULL, 10);
    }
    return request;
}

static void read_access(Reader *reader, const Fields *line) {
    if (!has_room_in_launch(reader, sizeof(AccessCount))) return;
    *PUSH(reader->arena, reader->launch.accesses) = (AccessCount){
        .function = keep(reader, field_text(line, "function")),
        .statement = field_number(line, "statement"),
        .place = device_place(reader, line),
        .direction = (Direction)MIN(field_number(line, "direction"), DIRECTION_COUNT - 1),
        .space = space_named(field(line, "space")),
        .symbol = keep(reader, field_text(line, "symbol")),
        .width = field_number(line, "width"),
        .fixed_address = field_number(line, "fixed"),
        .buffer = field_number(line, "buffer"),
        .buffer_size = field_number(line, "size"),
        .requests = field_number(line, "requests"),
        .lanes = field_number(line, "lanes"),
        .cost = field_number(line, "cost"),
        .dearest = read_request(line)};
}

static void read_basic_blocks(Reader *reader, const Fields *line) {
    const char *function = keep(reader, field_text(line, "function"));
    EACH (piece, line->pieces) {
        if (!starts_with(*piece, "ran=") || !has_room_in_launch(reader, sizeof(BasicBlockCount)))
            continue;
        uint64_t numbers[3] = {0};
        read_sizes(after(*piece, "="), numbers);
        *PUSH(reader->arena, reader->launch.basic_blocks) =
            (BasicBlockCount){function, numbers[0], numbers[1], numbers[2]};
    }
}

static void read_launch(Reader *reader, const Fields *line) {
    Record *record = &reader->record;
    if (!has_room_in_launch(reader, sizeof(LaunchCounts))) return;
    uint64_t like = field_number(line, "like") - 1;
    LaunchCounts launch =
        like < record->launches.count ? record->launches.items[like] : reader->launch;
    reader->launch = (LaunchCounts){0};
    launch.tag = field_number(line, "tag");
    launch.kernel = keep(reader, field_text(line, "kernel"));
    launch.blocks_run = field_number(line, "blocks_run");
    launch.is_misled = field_number(line, "misled");
    launch.dynamic_shared_bytes = field_number(line, "shared");
    launch.constant_bytes = field_number(line, "bytes");
    launch.constant_lines = field_number(line, "lines");
    read_sizes(field(line, "storing"), launch.storing_grid);
    read_sizes(field(line, "grid"), launch.grid);
    read_sizes(field(line, "block"), launch.block);
    *PUSH(reader->arena, record->launches) = launch;
}

static void read_step(Reader *reader, const Fields *line) {
    Place place = device_place(reader, line);
    TraceStep *step = &reader->record.steps[MIN(field_number(line, "role"), STEP_COUNT - 1)];
    *step = (TraceStep){.exists = true,
                        .tag = field_number(line, "tag"),
                        .file = place.file,
                        .line = place.line,
                        .symbol = keep(reader, field(line, "symbol")),
                        .start = field_number(line, "start"),
                        .offset = field_number(line, "offset"),
                        .stored_bytes = field_number(line, "stored"),
                        .differs = field_number(line, "differs")};
    read_sizes(field(line, "block"), step->block);
    read_sizes(field(line, "thread"), step->thread);
}

static void read_repair(Reader *reader, const Fields *line) {
    Place place = device_place(reader, line);
    Edit *edit = arena_allocate(reader->arena, sizeof *edit);
    *edit = (Edit){.kind = (EditKind)MIN(field_number(line, "kind"), EDIT_COUNT - 1),
                   .line = place.line,
                   .first = (int)field_number(line, "first"),
                   .second = (int)field_number(line, "second")};
    snprintf(edit->file, sizeof edit->file, "%s", place.file ? place.file : "");
    snprintf(edit->function, sizeof edit->function, "%s", field_text(line, "function"));
    snprintf(edit->was, sizeof edit->was, "%s", field_text(line, "was"));
    snprintf(edit->now, sizeof edit->now, "%s", field_text(line, "now"));
    reader->record.repair = place.file || edit->kind >= EDIT_SHAPE ? edit : NULL;
    reader->record.repaired_calls = (int)field_number(line, "calls");
}

static void read_line(Reader *reader, Arena *brief, const Fields *line) {
    Record *record = &reader->record;
    const char *tag = line->tag;
    bool ordinary = record->pass == PASS_ORDINARY;
    bool has_room = MAX(MAX(record->events.count, record->loads.count),
                        MAX(record->observations.count, record->footprints.count)) < MOST_ITEMS;
    if (operation_named(field(line, "operation")) == OP_GAP || same(tag, "uncounted") || !has_room)
        record->flooded = true;

    if (!has_room && ordinary && !record->first_unrecorded_call)
        record->first_unrecorded_call = record->call;

    // What went wrong is kept even when the rest is not.
    bool keeps_errors =
        MAX(record->events.count, record->observations.count) < MOST_ITEMS + ROOM_FOR_ERRORS;
    if ((has_room || (keeps_errors && field_number(line, "result"))) &&
        (same(tag, "api") || same(tag, "rewritten")))
        read_event(reader, brief, line);
    if (keeps_errors && same(tag, "observed")) read_observation(reader, line);
    if (has_room && same(tag, "load")) read_load(reader, line);
    if (has_room && same(tag, "counted")) read_counted(reader, line);
    if (same(tag, "access")) read_access(reader, line);
    if (same(tag, "basic-blocks")) read_basic_blocks(reader, line);
    if (same(tag, "launch")) read_launch(reader, line);
    if (same(tag, "traced")) read_step(reader, line);
    if (same(tag, "repair")) read_repair(reader, line);
    if (same(tag, "no-more-launches")) record->lacks_launches = true;
    if (ordinary && (same(tag, "shadow") || same(tag, "overrun")))
        strings_add_once(reader->arena,
                         same(tag, "shadow") ? &record->changed_shadows
                                             : &record->overrun_arguments,
                         keep(reader, field_text(line, "symbol")));
    if (same(tag, "trouble") || same(tag, "unready"))
        record->trouble = keep(reader, field_text(line, "message"));
    if (same(tag, "pass")) {
        record->pass = (Pass)MIN(field_number(line, "number"), PASS_COUNT - 1);
        record->call = 0;
    }
    if (same(tag, "call")) record->call = (int)MIN(field_number(line, "number"), INT16_MAX);
    if (same(tag, "returned")) record->returned[record->pass] = record->call;
    if (same(tag, "returned") && ordinary && record->call_seconds.count < INT16_MAX)
        *PUSH(reader->arena, record->call_seconds) =
            (double)field_number(line, "milliseconds") / 1000;
    if (same(tag, "unswapped") && !record->unswapped.call)
        record->unswapped =
            (Cut){record->call, field(line, "source") ? CUT_BY_DEVICE_SOURCE : CUT_BY_SWAP_LIMIT,
                  place_of_frames(&reader->frames, line)};
    if (same(tag, "too-early"))
        EACH (event, record->events)
            if (event->tag == field_number(line, "tag"))
                event->too_early = keep(reader, field_text(line, "symbol"));
    if (same(tag, "wants-devices"))
        record->wanted_devices =
            MAX(record->wanted_devices, (int)MIN(field_number(line, "count"), FIRST_COPY));
    if (same(tag, "signalled")) reader->was_signalled = true;
    if (same(tag, "abandoned") && !record->abandoned[record->pass].call) {
        record->abandoned[record->pass].call = record->call;
        record->abandoned[record->pass].place = place_of_frames(&reader->frames, line);
    }
    if (same(tag, "finished")) record->finished = true;
    if (same(tag, "crashed") || same(tag, "stopped") || same(tag, "exited")) {
        record->place = place_of_frames(&reader->frames, line);
        record->inside = keep(reader, name_as_written(brief, field(line, "inside")));
        record->fault = read_address(reader, brief, field(line, "from"));
    }
}

// The signals that a program's own mistakes bring on it.
static bool is_fault(int signal) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE,  SIGILL,  SIGTRAP,
                                 SIGABRT, SIGSYS, SIGPIPE, SIGXFSZ, SIGALRM};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (signal == faults[i]) return true;
    return false;
}

Record read_record(Arena *arena, const Parts *parts, FileNames names) {
    Reader reader = {.arena = arena, .parts = parts, .names = names};
    Record *record = &reader.record;
    reader.frames = read_frames(arena, parts_get(parts, "frames").data, names);
    Fields end = read_fields(arena, parts_get(parts, "end").data);
    *record = (Record){.exists = true,
                       .on_cpu = field_number(&end, "on_cpu"),
                       .ending = (Ending)MIN(field_number(&end, "ending"), ENDED_BY_OUTPUT),
                       .status = (int)field_number(&end, "status"),
                       .printed_size = field_number(&end, "printed"),
                       .outputs = parts_get(parts, "outputs"),
                       .printed = parts_get(parts, "printed")};

    // A last line with no newline was cut short.
    for (const char *line = parts_get(parts, "record").data, *next;
         !record->gave_up && (next = after(line, "\n")); line = next) {
        Arena brief = {0};
        Fields fields = read_fields(&brief, arena_copy(&brief, line, (size_t)(next - line - 1)));
        read_line(&reader, &brief, &fields);
        arena_free(&brief);
    }
    record->is_too_long = !record->gave_up && parts_get(parts, "record").size > LONGEST_RECORD;
    record->flooded = record->flooded || record->is_too_long;
    record->was_killed = record->ending == ENDED_BY_SIGNAL && !record->finished &&
                         (reader.was_signalled || !is_fault(record->status));
    return *record;
}
