// Launching a kernel, in each way that a program can spell it.
#include "cpu/api/launches.h"

#include <stdlib.h>
#include <string.h>

#include "cpu/api/capture.h"
#include "cpu/api/contexts.h"
#include "cpu/api/device_limits.h"

// A launch's arguments may themselves contain launches.
enum { MOST_NESTED_LAUNCHES = 16 };

static _Thread_local LaunchConfiguration configurations[MOST_NESTED_LAUNCHES];
static _Thread_local size_t configuration_count;

static bool fits(Dim3 size, unsigned x, unsigned y, unsigned z) {
    return size.x && size.y && size.z && size.x <= x && size.y <= y && size.z <= z;
}

static bool suits_kernel(const DeviceKernel *code, Dim3 block) {
    const unsigned *required = code->required_block;
    if (code->most_threads && block.x * block.y * block.z > code->most_threads) return false;
    return !required[0] || (block.x == required[0] && block.y == MAX(required[1], 1) &&
                            block.z == MAX(required[2], 1));
}

CudaError plan_launch(Work *work, const void *stub, Dim3 grid, Dim3 block, void **arguments,
                      size_t shared_bytes) {
    Kernel *kernel;
    TRY(find_kernel(stub, &kernel));
    const DeviceKernel *code = kernel->code;
    if (!fits(grid, GRID_WIDTH, GRID_HEIGHT, GRID_HEIGHT) ||
        !fits(block, THREADS_PER_BLOCK, THREADS_PER_BLOCK, BLOCK_DEPTH) ||
        block.x * block.y * block.z > THREADS_PER_BLOCK)
        return CUDA_INVALID_CONFIGURATION;
    if (!suits_kernel(code, block) || shared_bytes > kernel->most_dynamic_shared_bytes ||
        (code->parameter_count && !arguments))
        return CUDA_INVALID_VALUE;
    unsigned char *bytes = allocate(code->parameter_bytes);
    for (size_t i = 0; i < code->parameter_count; i++)
        memcpy(bytes + code->parameters[i].offset, arguments[i], code->parameters[i].size);
    *work = (Work){WORK_KERNEL, bytes, .launch = {kernel, grid, block, shared_bytes}};
    return CUDA_OK;
}

static bool launches_block(void) {
    const char *setting = getenv("CUDA_LAUNCH_BLOCKING");
    return setting && strcmp(setting, "1") == 0;
}

// A kernel runs in its stream's context. Only CUDA 12's runtime insists on the current one.
static CudaError launch_through(bool is_driver, const void *stub, Dim3 grid, Dim3 block,
                                void **arguments, size_t shared_bytes, Handle handle) {
    Stream *stream;
    Work work;
    TRY(find_stream(handle, &stream));
    int current = current_context(), context = stream->order.context;
    bool may_differ = device_of(context) == device_of(current) && (is_driver || built_by_cuda_13());
    if (context != current && !may_differ) return CUDA_INVALID_HANDLE;
    make_current(context);
    CudaError error = plan_launch(&work, stub, grid, block, arguments, shared_bytes);
    make_current(current);
    if (!error) {
        TRY(stream_submit(stream, work));
        return launches_block() && !stream->capture ? queue_wait_for(stream->last) : CUDA_OK;
    }
    // CUDA 12 checks the shape itself; CUDA 13 leaves it to the driver, whose code differs.
    if (error == CUDA_INVALID_CONFIGURATION && !built_by_cuda_13()) return error;
    capture_spoil(stream);
    return error == CUDA_INVALID_CONFIGURATION ? CUDA_INVALID_VALUE : error;
}

static CudaError launch(const void *stub, Dim3 grid, Dim3 block, void **arguments,
                        size_t shared_bytes, Handle stream) {
    return launch_through(false, stub, grid, block, arguments, shared_bytes, stream);
}

static CudaError launch_with_attributes(const LaunchConfiguration *given, const void *stub,
                                        void **arguments) {
    if (!given || (given->attribute_count && !given->attributes)) return CUDA_INVALID_VALUE;
    for (unsigned i = 0; i < given->attribute_count; i++) {
        int id = given->attributes[i].id;
        bool only_a_hint = id == LAUNCH_IGNORE || id == LAUNCH_ACCESS_POLICY ||
                           id == LAUNCH_EARLY_START || id == LAUNCH_PRIORITY;
        if (!only_a_hint) return unsupported("clusters, cooperative launches or launch events");
    }
    return launch(stub, given->grid, given->block, arguments, given->shared_bytes, given->stream);
}

static CudaError launch_function(const void *function, Dim3 grid, Dim3 block, size_t shared_bytes,
                                 Handle stream, void **arguments, void **extra) {
    if (!function) return CUDA_INVALID_HANDLE;
    if (extra)
        return arguments ? CUDA_INVALID_VALUE : unsupported("arguments that are packed in `extra`");
    CudaError error = launch_through(true, function, grid, block, arguments, shared_bytes, stream);
    return error == CUDA_INVALID_CONFIGURATION ? CUDA_INVALID_VALUE : error;
}

// <<<>>> pushes its configuration, and skips the launch unless this gives 0.
PUBLIC unsigned __cudaPushCallConfiguration(Dim3 grid, Dim3 block, size_t shared_bytes,
                                            Handle stream) {
    if (configuration_count == MOST_NESTED_LAUNCHES) {
        call_begin("<<<>>>", NEEDS_NOTHING);
        return call_end(unsupported("launches nested so deeply in each other's arguments"));
    }
    configurations[configuration_count++] =
        (LaunchConfiguration){grid, block, shared_bytes, stream, NULL, 0};
    return 0;
}

static CudaError pop_configuration(Dim3 *grid, Dim3 *block, size_t *shared_bytes, Handle *stream) {
    if (!configuration_count) return CUDA_MISSING_CONFIGURATION;
    const LaunchConfiguration *top = &configurations[--configuration_count];
    *grid = top->grid;
    *block = top->block;
    *shared_bytes = top->shared_bytes;
    *stream = top->stream;
    return CUDA_OK;
}

EXPORT_QUERY(__cudaPopCallConfiguration,
             (Dim3 * grid, Dim3 *block, size_t *shared_bytes, Handle *stream),
             pop_configuration(grid, block, shared_bytes, stream));
// A cudaKernel_t is accepted wherever a host function is, so it may as well be one.
EXPORT_QUERY(__cudaGetKernel, (const void **kernel, const void *stub), GIVE(kernel, stub));
EXPORT_QUERY(cudaGetKernel, (const void **kernel, const void *stub), GIVE(kernel, stub));
EXPORT_PTSZ(__cudaLaunchKernel,
            (const void *stub, Dim3 grid, Dim3 block, void **arguments, size_t shared_bytes,
             Handle stream),
            launch(stub, grid, block, arguments, shared_bytes, stream));
EXPORT_PTSZ(cudaLaunchKernel,
            (const void *stub, Dim3 grid, Dim3 block, void **arguments, size_t shared_bytes,
             Handle stream),
            launch(stub, grid, block, arguments, shared_bytes, stream));
EXPORT_PTSZ(cudaLaunchKernelExC,
            (const LaunchConfiguration *given, const void *stub, void **arguments),
            launch_with_attributes(given, stub, arguments));
EXPORT_DRIVER(cuLaunchKernel,
              (const void *function, unsigned columns, unsigned rows, unsigned layers,
               unsigned width, unsigned height, unsigned depth, unsigned shared_bytes,
               Handle stream, void **arguments, void **extra),
              launch_function(function, (Dim3){columns, rows, layers}, (Dim3){width, height, depth},
                              shared_bytes, stream, arguments, extra));
