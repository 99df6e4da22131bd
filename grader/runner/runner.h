// runner/ is bank3-runner, the process in which a student's program runs. It loads the program and
// calls it as the grader's plan says (main.c, protocol.h). It defines the CUDA functions
// itself (wrap_*.c), so each call reaches it first, is recorded, and is passed on to NVIDIA's
// runtime or the CPU's (backend.c). It judges nothing, and in a run that bears on the
// verdict it never learns the expected results.
//
// This file is for watching a program. swap.h is for the passes that interfere with one.
#pragma once

#include "base/fields.h"
#include "base/text.h"
#include "cpu/runtime.h"
#include "runner/protocol.h"

#include <stdio.h>

#define EXPORT __attribute__((visibility("default")))

// ---- backend.c: the runtime that does the work

typedef struct {
    unsigned x, y, z;
} Dim3;

enum { COPY_HOST_TO_DEVICE = 1, COPY_DEVICE_TO_HOST, COPY_DEVICE_TO_DEVICE, COPY_DEFAULT };
enum { ERROR_NOT_READY = 600 };
#define LEGACY_STREAM ((void *)1)
#define PER_THREAD_STREAM ((void *)2)

void probe_gpu(void);
// Gives the reason when it cannot start.
const char *backend_open(bool on_cpu, const char *cudart);
// They come before the program's own libraries, and each calls bank3_unsupported.
void backend_load_stubs(const char *path);
EXPORT _Noreturn void bank3_unsupported(const char *message, int runs_on_gpu);
void backend_start_cpu(int version, int architecture, Strings ptx_files, double kernel_seconds);
void (*backend_function(const char *name))(void);
#define REAL(name) ((__typeof__(&(name)))backend_function(#name))
void backend_set_tag(uint64_t tag);

typedef struct {
    const char *name, *meaning;
} ErrorText;

// As the library that has this function words it. With no function, that is the runtime.
ErrorText backend_error_text(const char *function, int error);

// The runner's own calls, which are not recorded. They give the runtime's error code.
int own_synchronize(void);
int own_read_symbol(void *to, const void *symbol, size_t size);
int own_write_symbol(const void *symbol, const void *from, size_t size);
int own_copy(void *to, const void *from, size_t size);
int own_allocate(void **address, size_t size);
void own_poison(void *address, size_t size);
bool own_is_capturing(void *stream);

typedef struct {
    void *graph;
    void *const *last_nodes; // which the stream's next work will follow
    size_t count;
} Capture;

// All zero unless the stream is in a capture that has not failed.
Capture own_capture(void *stream);
int own_runtime_version(void);

// ---- record.c

typedef struct {
    char text[8192];
    size_t size;
} Line;

void record_open(const char *path);
// From now on this process records nothing.
void record_close(void);
void line_begin(Line *line, const char *tag);
void line_add(Line *line, const char *pattern, ...) PRINTF_LIKE(2);
// The return addresses that lie in the student's program.
void line_add_frames(Line *line);
void line_add_result(Line *line, const char *function, int result);
void line_write(Line *line);
void record(const char *pattern, ...) PRINTF_LIKE(1);
void record_lines(Bytes lines);
void record_program(const char *path);

// ---- counts.c

void record_counts(const CpuLaunchCounts *counts);

// ---- launch_counts.c

void record_launch_counts(const CpuLaunchCounts *counts);

// ---- regions.c: what an address points into

typedef enum {
    REGION_NONE,
    REGION_ARGUMENT, // an array that we passed to the entry point
    REGION_SHADOW,   // the host's stand-in for a device variable
    REGION_SYMBOL,   // that variable, by the address from cudaGetSymbolAddress
    REGION_DEVICE,
    REGION_MANAGED,
    REGION_PINNED,
} RegionKind;

typedef struct {
    RegionKind kind;
    const char *name;
    uintptr_t start;
    size_t size;
} Region;

void region_add(RegionKind kind, const char *name, const void *start, size_t size);
void region_remove(RegionKind kind, const void *start);
Region region_at(const void *address);
bool region_is_allocation(Region region);
// Whether these 8 bytes are an address or a texture, which mean nothing to another run.
bool is_handle(const void *word);
void note_texture(uint64_t texture, bool exists);
// Copies without faulting. False when the host cannot read that memory.
bool peek(void *to, const void *from, size_t size);
// As key=kind,name,offset,size,start
void line_add_pointer(Line *line, const char *key, const void *address);

// ---- program.c: what the loaded program registered, and what the plan says about it

typedef struct {
    const char *name;
    LIST(size_t) parameter_sizes;
    bool reads_data;
    int recorded_in_call;
    int module; // see Event in evidence/record.h
} Kernel;

typedef struct {
    const char *name;
    char *shadow, *shadow_before; // NULL for a variable of a module that the program has loaded
    size_t size;
    bool is_constant;
    char *address, *decoy; // see swap.c
    // A registered variable is listed for context 0, and again for each other that uses its
    // address.
    int context, copy; // see Event in evidence/record.h
} Symbol;

typedef struct {
    Arena arena;
    const char *folder;
    bool on_cpu, uses_driver;
    int architecture;
    int devices; // that it is to find, or 0 for all that there are
    Pass pass;
    int call;
    bool has_read_data;              // a kernel that reads data has been launched
    int traced_call;                 // the last of the plan, or 0 when nothing is traced
    bool is_check;                   // and not `bank3 run`
    unsigned multiprocessors;        // of the GPU that a sample stands for
    bool is_sampled;                 // for an estimate, so its results are of no account
    bool on_constants, on_arguments; // what the passes after the first interfere with
    LIST(Kernel) kernels;
    LIST(Symbol) symbols;
} Program;

extern Program program;

void runner_lock(void);
void runner_unlock(void);
void *program_load(const char *path);
// By its host function or its handle.
Kernel *program_kernel(const void *function);
// Says which kernel a handle stands for. `copy` is its module's number, or 0 for a registered one.
void program_add_alias(const void *handle, Kernel *kernel, int copy);
int program_copy_of(const void *function);
// For the current context.
Symbol *program_symbol(const void *shadow);
// That context has been reset or destroyed, or that module unloaded.
void program_forget_symbols(int context_or_copy);
void record_changed_shadows(void);
// If the program goes on to register it, the record says that this call came too early.
void program_note_unknown_symbol(uint64_t tag, const void *shadow);

// ---- wrap_contexts.c: where this thread's calls go

int own_device(void);
int own_context(void);
// For a context that the program creates or a module that it loads. It is no device's number.
int new_copy_number(void);
// Leaves this thread as a new process would find it.
void contexts_begin(void);

// ---- wrap_modules.c and wrap_nvrtc.c: code that is loaded at run time

// So that this PTX can stand in for the cubin.
void modules_note_cubin(Bytes cubin, const char *ptx);
// One of the student's files, in which the text that NVRTC is given may be written.
void nvrtc_add_source(const Fields *line);

// ---- calls.c: recording one call

typedef struct {
    Line line;
    const char *name;
    uint64_t tag;
    bool essential; // recorded even past the limit on the number of calls
    bool launches, uploads;
    bool captured;      // it goes into a graph
    void *stream;       // when that is by capture
    const void *source; // of an asynchronous copy
    size_t source_size;
} ApiCall;

void call_begin(ApiCall *call, const char *name, Operation operation);
void call_add_stream(ApiCall *call, void *stream);
void call_add_name(ApiCall *call, const char *name);
void call_add_dependencies(ApiCall *call, void *const *nodes, size_t count);
int call_end(ApiCall *call, int result);
// For a call that has been made, and matters only if it failed.
int record_failure(const char *name, Operation operation, int result);
void calls_reset(void);
const char *call_in_progress(void);
void note_capture(bool begins);
bool capture_is_open(void);

// Defines a function under its plain name and under the one for `--default-stream per-thread`.
#define BOTH_NAMES(define, name, suffix)                                                           \
    define(name, LEGACY_STREAM) define(name##suffix, PER_THREAD_STREAM)
#define OR_DEFAULT(stream, default_stream) ((stream) ? (stream) : (default_stream))

// ---- wrap_launches.c, wrap_copies.c and wrap_callbacks.c, for the calls on a graph's nodes

// Gives whether the kernel reads data.
bool describe_launch(ApiCall *call, const void *function, Dim3 grid, Dim3 block, void **arguments);
void describe_symbol(ApiCall *call, const char *key, const void *symbol);
void describe_source(ApiCall *call, const void *from, size_t bytes, bool is_async, bool uploads);
void describe_destination(ApiCall *call, const void *to, size_t bytes);
// The address to give the program for a variable that lies at `address`.
void *expose_symbol(Symbol *symbol, void *address);

typedef struct {
    void (*function)(void *);
    void *data;
} HostFunction;

// What to queue in its place, so that we learn when it runs.
HostFunction watched_host_function(const ApiCall *call, HostFunction given);

// ---- contents.c

void describe_contents(ApiCall *call, const void *from, size_t bytes);

// ---- sources.c: host memory that a copy may not have read yet

void source_watch(ApiCall *call, const void *from, size_t size);
void source_forget(const void *start, size_t size);
void sources_check(void);
void sources_forget_all(void);
// While a host function runs, changes are taken to be its own, which are in stream order.
void sources_pause(void);
void sources_resume(void);

// A graph's copies read their sources at each launch. An owner is a graph or an executable one.
// With no owner, it is the graph that has this node.
void sources_add_node(const ApiCall *call, const void *owner, const void *node);
void sources_copy_nodes(const void *to_owner, const void *from_owner, bool is_executable);
void sources_remove_nodes(const void *owner);
// Gives a checksum of what its uploads' sources hold now.
uint64_t sources_watch_graph(const void *executable);

typedef struct {
    uint64_t tag;
    const char *start;
    size_t size;
} Source;

typedef LIST(Source) Sources;

// The sources of an executable graph's uploads, in the order in which they were added.
Sources sources_of_uploads(Arena *arena, const void *executable);

// ---- stopwatch.c: the time that the GPU spends in kernels

void stopwatch_reset(void);
// These do nothing until the first reset.
void stopwatch_start(const ApiCall *call, void *stream);
void stopwatch_stop(const ApiCall *call, void *stream);
double stopwatch_milliseconds(void);

// ---- self_tests.c: calling the entry point, which may give up once it is interfered with

void call_entry(void (*entry)(void **), void **arguments);

// ---- sample.c: the large arrays of a sampled call

// `size` bytes that repeat these, or zeros if there are none. `period` is 0 or REPEAT_BYTES. Gives
// NULL on failure.
void *map_repeated(const void *bytes, size_t period, size_t size);
// Results that nobody will read are not all copied back.
size_t bytes_to_copy(const void *to, size_t bytes);

// ---- tracing.c: where a wrong output came from, and which edit would put it right

void trace_before_call(const void *output);
void trace_after_call(void);
void allow_experiments(const Fields *line);
bool is_traced_or_experimental(void);
// Changes nothing unless they are allowed.
void prepare_experiments(CpuSettings *settings);
// Reads the rest of the plan, and tries one edit after another, each in a process of its own.
void run_experiments(void (*entry)(void **), const Fields *line, FILE *plan);

// ---- endings.c: crashes, exits and timeouts

// The instruction that a signal interrupted, or 0.
extern uintptr_t interrupted_at;

void watch_for_endings(void);
void expect_exit(void);
