#include "runner/runner.h"

#include "base/files.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *library;
static CpuSetQuiet *set_quiet;
static CpuSetTag *set_tag;

static void (*function_in(void *where, const char *name))(void) {
    void (*function)(void);
    *(void **)&function = dlsym(where, name);
    return function;
}

// A program that calls the driver or NVRTC is linked with it, so it is found by its name alone.
static void *library_of(const char *name) {
    static void *driver, *nvrtc;
    if (is_nvrtc_function(name)) {
        char file[32];
        snprintf(file, sizeof file, "libnvrtc.so.%d", own_runtime_version() / 1000);
        return nvrtc ? nvrtc : (nvrtc = dlopen(file, RTLD_LAZY));
    }
    if (!is_driver_function(name) || set_tag) return library;
    return driver ? driver : (driver = dlopen("libcuda.so.1", RTLD_LAZY));
}

void (*backend_function(const char *name))(void) {
    void *where = library_of(name);
    void (*function)(void) = where ? function_in(where, name) : NULL;
    if (function) return function;
    if (set_tag)
        bank3_unsupported(format(&program.arena, "the CPU runtime does not have %s", name), true);
    record("trouble\tmessage=the CUDA libraries have no function %s", name);
    _exit(127);
}

static const char *text_from(const char *function, int error) {
    return ((const char *(*)(int))backend_function(function))(error);
}

ErrorText backend_error_text(const char *function, int error) {
    ErrorText text = {"an unknown error", "unknown error"}, found = {0};
    if (is_nvrtc_function(function)) {
        text.name = text.meaning = text_from("nvrtcGetErrorString", error);
    } else if (is_driver_function(function)) {
        ((int (*)(int, const char **))backend_function("cuGetErrorName"))(error, &found.name);
        ((int (*)(int, const char **))backend_function("cuGetErrorString"))(error, &found.meaning);
        if (found.name && found.meaning) text = found;
    } else {
        text = (ErrorText){text_from("cudaGetErrorName", error),
                           text_from("cudaGetErrorString", error)};
    }
    return text;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `parameters` is a parenthesised list of types
#define DRIVER(name, parameters) ((int(*) parameters)function_in(driver, name))
#define RUNTIME(name, parameters) ((int(*) parameters)backend_function(name))
// NOLINTEND(bugprone-macro-parentheses)

static int ask_architecture(void *driver, int number, int *device, int *architecture) {
    enum { MAJOR = 75, MINOR = 76 };
    int major = 0, minor = 0, error = DRIVER("cuDeviceGet", (int *, int))(device, number);
    if (!error) error = DRIVER("cuDeviceGetAttribute", (int *, int, int))(&major, MAJOR, *device);
    if (!error) error = DRIVER("cuDeviceGetAttribute", (int *, int, int))(&minor, MINOR, *device);
    *architecture = major * 10 + minor;
    return error;
}

void probe_gpu(void) {
    enum { NO_DEVICE = 100, STUB_LIBRARY = 34 };
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    int error = driver ? DRIVER("cuInit", (unsigned))(0) : STUB_LIBRARY;
    int device = 0, architecture = 0, version = 0, alike = 1, other = 0;
    char name[256] = "";
    if (!error) error = ask_architecture(driver, 0, &device, &architecture);
    if (!error)
        error = DRIVER("cuDeviceGetName", (char *, int, int))(name, sizeof name - 1, device);
    if (!error) error = DRIVER("cuDriverGetVersion", (int *))(&version);
    while (!error && alike < MOST_DEVICES && !ask_architecture(driver, alike, &device, &other) &&
           other == architecture)
        alike++;

    const char *text = NULL;
    if (!error)
        printf("probe: gpu %d %d %d %s\n", architecture, version, alike, name);
    else if (error == STUB_LIBRARY)
        printf("probe: none no NVIDIA driver is installed\n");
    else if (error == NO_DEVICE)
        printf("probe: none the NVIDIA driver sees no GPU%s\n",
               getenv("CUDA_VISIBLE_DEVICES") ? " (CUDA_VISIBLE_DEVICES is set)" : "");
    else if (DRIVER("cuGetErrorString", (int, const char **))(error, &text) == 0)
        printf("probe: none the NVIDIA driver does not start: %s (error %d)\n", text, error);
}

const char *backend_open(bool on_cpu, const char *cudart) {
    Arena *arena = &program.arena;
    if (on_cpu) {
        library =
            dlopen(join_path(arena, home_folder(arena), "libbank3cpu.so"), RTLD_NOW | RTLD_GLOBAL);
        if (!library) return dlerror();
        set_quiet = (CpuSetQuiet *)backend_function("bank3_cpu_set_quiet");
        set_tag = (CpuSetTag *)backend_function("bank3_cpu_set_tag");
    }
    // The program is linked against NVIDIA's library, so that has to be there on the CPU too.
    void *nvidia = dlopen(cudart, RTLD_LAZY | (on_cpu ? RTLD_LOCAL : RTLD_GLOBAL));
    if (!nvidia) return dlerror();
    if (on_cpu) return NULL;
    library = nvidia;
    int error = RUNTIME("cudaFree", (void *))(NULL); // makes the context
    if (!error) return NULL;
    return format(arena, "%s (CUDA error %d)", text_from("cudaGetErrorString", error), error);
}

static void add_numbers(Line *line, const char *key, const int64_t *numbers, size_t count) {
    Arena arena = {0};
    Text text = {.arena = &arena};
    for (size_t i = 0; i < count; i++) text_add(&text, "%lld,", (long long)numbers[i]);
    line_add(line, "%s=%s", key, text_string(&text));
    arena_free(&arena);
}

static void add_sighting(Line *line, const Sighting *seen) {
    line_add(line, "width=%u", seen->width);
    line_add(line, "writes=%d", seen->writes);
    line_add(line, "other_writes=%d", seen->other_writes);
    line_add(line, "has_atomic=%d", seen->has_atomic);
    line_add(line, "clears=%d", seen->clears);
    line_add(line, "words_start=%u", seen->words_start);
    line_add(line, "words_end=%u", seen->words_end);
    line_add(line, "start=%llu", (unsigned long long)seen->start);
    line_add(line, "size=%llu", (unsigned long long)seen->size);
    line_add(line, "tag=%llu", (unsigned long long)seen->tag);
    add_numbers(line, "offset", &seen->offset, 1);
    add_numbers(line, "position", seen->position, POSITION_COUNT);
    add_numbers(line, "arguments", seen->arguments, MOST_KEPT_ARGUMENTS);
}

static void record_observation(const CpuObservation *seen) {
    Line line;
    line_begin(&line, "observed");
    line_add(&line, "kind=%s", seen->kind);
    if (seen->kernel) line_add(&line, "kernel=%s", seen->kernel);
    if (seen->symbol) line_add(&line, "symbol=%s", seen->symbol);
    if (seen->file) line_add(&line, "file=%s", seen->file);
    line_add(&line, "line=%d", seen->line);
    line_add(&line, "other_line=%d", seen->other_line);
    if (seen->other_file) line_add(&line, "other_file=%s", seen->other_file);
    if (seen->caller_file) line_add(&line, "caller_file=%s", seen->caller_file);
    if (seen->caller_line) line_add(&line, "caller_line=%d", seen->caller_line);
    if (seen->barrier_line) line_add(&line, "barrier_line=%d", seen->barrier_line);
    if (seen->out_of_time) line_add(&line, "out_of_time=1");
    if (seen->is_slow) line_add(&line, "slow=1");
    if (seen->address) line_add(&line, "address=%llu", (unsigned long long)seen->address);
    if (seen->awaits_copy) line_add(&line, "awaits_copy=1");
    if (seen->on_any_backend) line_add(&line, "any_backend=1");
    if (seen->sighting.width) add_sighting(&line, &seen->sighting);
    line_add(&line, "message=%s", seen->message);
    line_add_frames(&line);
    line_write(&line);
}

EXPORT _Noreturn void bank3_unsupported(const char *message, int runs_on_gpu) {
    record_observation(&(CpuObservation){
        .kind = "unsupported", .message = message, .on_any_backend = !runs_on_gpu});
    fflush(stdout);
    _exit(127);
}

void backend_load_stubs(const char *path) {
    if (dlopen(path, RTLD_NOW | RTLD_GLOBAL)) return;
    record("trouble\tmessage=cannot load the stubs: %s", dlerror());
    _exit(127);
}

void backend_start_cpu(int version, int architecture, Strings ptx_files, double kernel_seconds) {
    static CpuSettings settings;
    settings = (CpuSettings){.runtime_version = version,
                             .architecture = architecture,
                             .ptx_files = ptx_files.items,
                             .ptx_file_count = ptx_files.count,
                             .kernel_seconds = kernel_seconds,
                             .observe = record_observation,
                             .counted = record_counts,
                             .multiprocessors = program.multiprocessors,
                             .samples = program.is_sampled,
                             .traces = program.traced_call,
                             .is_check = program.is_check,
                             .devices = program.devices};
    if (program.traced_call) settings.counted = NULL;
    prepare_experiments(&settings);
    ((CpuStart *)backend_function("bank3_cpu_start"))(&settings);
}

void backend_set_tag(uint64_t tag) {
    if (set_tag) set_tag(tag);
}

static void begin_quiet(void) {
    if (set_quiet) set_quiet(true);
}

static int end_quiet(int result) {
    if (set_quiet) set_quiet(false);
    return result;
}

int own_synchronize(void) {
    begin_quiet();
    return end_quiet(RUNTIME("cudaDeviceSynchronize", (void))());
}

int own_read_symbol(void *to, const void *symbol, size_t size) {
    begin_quiet();
    return end_quiet(RUNTIME("cudaMemcpyFromSymbol", (void *, const void *, size_t, size_t, int))(
        to, symbol, size, 0, COPY_DEFAULT));
}

int own_write_symbol(const void *symbol, const void *from, size_t size) {
    begin_quiet();
    return end_quiet(RUNTIME("cudaMemcpyToSymbol", (const void *, const void *, size_t, size_t,
                                                    int))(symbol, from, size, 0, COPY_DEFAULT));
}

int own_copy(void *to, const void *from, size_t size) {
    begin_quiet();
    return end_quiet(
        RUNTIME("cudaMemcpy", (void *, const void *, size_t, int))(to, from, size, COPY_DEFAULT));
}

int own_allocate(void **address, size_t size) {
    begin_quiet();
    return end_quiet(RUNTIME("cudaMalloc", (void **, size_t))(address, size));
}

void own_poison(void *address, size_t size) {
    begin_quiet();
    RUNTIME("cudaMemset", (void *, int, size_t))(address, POISON_BYTE, size);
    end_quiet(RUNTIME("cudaStreamSynchronize", (void *))(LEGACY_STREAM));
}

bool own_is_capturing(void *stream) {
    int status = 0;
    begin_quiet();
    return end_quiet(RUNTIME("cudaStreamIsCapturing", (void *, int *))(stream, &status)) == 0 &&
           status;
}

int own_runtime_version(void) {
    int version = 0;
    begin_quiet();
    end_quiet(RUNTIME("cudaRuntimeGetVersion", (int *))(&version));
    return version;
}

Capture own_capture(void *stream) {
    enum { ACTIVE = 1 };
    typedef void *const *Nodes;
    Capture found = {0};
    int status = 0;
    bool has_edge_data = own_runtime_version() >= 13000;
    begin_quiet();
    int error = end_quiet(
        has_edge_data
            ? RUNTIME("cudaStreamGetCaptureInfo",
                      (void *, int *, void *, void **, Nodes *, void *, size_t *))(
                  stream, &status, NULL, &found.graph, &found.last_nodes, NULL, &found.count)
            : RUNTIME("cudaStreamGetCaptureInfo_v2",
                      (void *, int *, void *, void **, Nodes *, size_t *))(
                  stream, &status, NULL, &found.graph, &found.last_nodes, &found.count));
    return !error && status == ACTIVE ? found : (Capture){0};
}
