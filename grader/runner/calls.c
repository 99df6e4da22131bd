#include "runner/runner.h"

#include <inttypes.h>
#include <stdatomic.h>

// A loop of CUDA calls must not fill the disk.
enum { MOST_IN_A_CHECKED_CALL = 1000, MOST_IN_A_PROGRAM = 8000, MOST_ERRORS = 100 };
enum { MOST_DEPENDENCIES = 200 }; // that fit in a line

static atomic_uint last_tag, threads_seen, recorded, errors, graph_launches;
static atomic_int captures;
static _Thread_local unsigned thread_number;
static _Thread_local const char *in_progress;

void calls_reset(void) {
    recorded = graph_launches = 0;
}

const char *call_in_progress(void) {
    return in_progress;
}

void note_capture(bool begins) {
    if (begins || captures > 0) captures += begins ? 1 : -1;
}

bool capture_is_open(void) {
    return captures > 0;
}

void call_begin(ApiCall *call, const char *name, Operation operation) {
    sources_check();
    if (!thread_number) thread_number = ++threads_seen;
    in_progress = call->name = name;
    call->tag = ++last_tag;
    call->captured = call->launches = call->uploads = false;
    // Without it, the kernels in a large graph would seem never to have run.
    call->essential = operation == OP_LAUNCH_GRAPH && graph_launches++ == 0;
    call->stream = NULL;
    call->source = NULL;
    backend_set_tag(call->tag);
    line_begin(&call->line, "api");
    line_add(&call->line, "name=%s", name);
    line_add(&call->line, "operation=%s", operation_name(operation));
    line_add(&call->line, "tag=%" PRIu64, call->tag);
    line_add(&call->line, "device=%d", own_device());
    line_add(&call->line, "context=%d", own_context());
}

void call_add_stream(ApiCall *call, void *stream) {
    line_add(&call->line, "thread=%u", thread_number);
    if (stream == LEGACY_STREAM)
        line_add(&call->line, "stream=default");
    else if (stream == PER_THREAD_STREAM)
        line_add(&call->line, "stream=thread%u", thread_number);
    else
        line_add(&call->line, "stream=%p", stream);
    call->captured = capture_is_open() && stream != LEGACY_STREAM && own_is_capturing(stream);
    if (!call->captured) return;
    Capture capture = own_capture(call->stream = stream);
    line_add(&call->line, "captured=1");
    line_add(&call->line, "graph=%p", capture.graph);
    call_add_dependencies(call, capture.last_nodes, capture.count);
}

// With its address, which shows when a lowered name is used after its program has gone.
void call_add_name(ApiCall *call, const char *name) {
    if (name) line_add(&call->line, "string=%.500s", name);
    line_add(&call->line, "handle=%p", (const void *)name);
}

void call_add_dependencies(ApiCall *call, void *const *nodes, size_t count) {
    if (count > MOST_DEPENDENCIES) line_add(&call->line, "after=many");
    for (size_t i = 0; nodes && count <= MOST_DEPENDENCIES && i < count; i++)
        line_add(&call->line, "after=%p", nodes[i]);
}

// Work that has just been captured is the one node at its stream's end.
static void add_captured_node(ApiCall *call) {
    Capture capture = own_capture(call->stream);
    if (capture.count != 1) return;
    line_add(&call->line, "node=%p", capture.last_nodes[0]);
    sources_add_node(call, capture.graph, capture.last_nodes[0]);
}

static bool is_worth_recording(const ApiCall *call, int result) {
    if (result) return result != ERROR_NOT_READY && errors++ < MOST_ERRORS;
    if (program.pass != PASS_ORDINARY) return false;
    unsigned most = program.is_check ? MOST_IN_A_CHECKED_CALL : MOST_IN_A_PROGRAM;
    unsigned count = recorded > most ? most + 1 : recorded++;
    if (count == most) record("api\toperation=gap");
    return count < most || call->essential;
}

int call_end(ApiCall *call, int result) {
    in_progress = NULL;
    if (call->stream && !result) add_captured_node(call);
    if (!is_worth_recording(call, result)) return result;
    line_add_result(&call->line, call->name, result);
    line_add_frames(&call->line);
    line_write(&call->line);
    return result;
}

int record_failure(const char *name, Operation operation, int result) {
    if (!result) return result;
    ApiCall call;
    call_begin(&call, name, operation);
    return call_end(&call, result);
}
