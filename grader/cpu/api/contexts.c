#include "cpu/api/contexts.h"

#include "base/memory.h"
#include "evidence/pass.h"

enum { FIRST_HANDLE = 0x7c400000, HANDLE_STEP = 16, DEEPEST = 64, LAST_FLAG = 0xff };

static Arena arena;
static LIST(bool) destroyed; // for each context that the program has created
static bool is_initialised;

static _Thread_local struct {
    int device; // that cudaSetDevice chose
    int stack[DEEPEST];
    size_t depth;
} thread;

static int device_count(void) {
    return MAX(settings.devices, 1);
}

CudaError check_device(int device) {
    return device >= 0 && device < device_count() ? CUDA_OK : CUDA_INVALID_DEVICE;
}

int current_context(void) {
    return thread.depth ? thread.stack[thread.depth - 1] : thread.device;
}

static bool is_destroyed(int context) {
    return context >= MOST_DEVICES && destroyed.items[context / MOST_DEVICES - 1];
}

void make_current(int context) {
    thread.depth = MAX(thread.depth, 1);
    thread.stack[thread.depth - 1] = context;
}

CudaError enter_context(int traits) {
    if (traits & NEEDS_INIT && !is_initialised) return CUDA_NOT_INITIALISED;
    if (!(traits & NEEDS_DEVICE)) return CUDA_OK;
    if (traits & NEEDS_INIT && !thread.depth) return CUDA_INVALID_CONTEXT;
    is_initialised = true;
    make_current(current_context());
    return is_destroyed(current_context()) ? CUDA_CONTEXT_DESTROYED : CUDA_OK;
}

static CudaError initialise(unsigned flags) {
    is_initialised |= !flags;
    return flags ? CUDA_INVALID_VALUE : CUDA_OK;
}

static CudaError count_devices(int *count) {
    is_initialised = true;
    return GIVE(count, device_count());
}

static CudaError set_device(int device) {
    TRY(check_device(device));
    is_initialised = true;
    make_current(thread.device = device);
    return CUDA_OK;
}

static CudaError can_access_peer(int *can, int device, int peer) {
    TRY(check_device(device));
    TRY(check_device(peer));
    return GIVE(can, 0);
}

EXPORT_QUERY(cudaGetDeviceCount, (int *count), count_devices(count));
EXPORT_QUERY(cudaGetDevice, (int *device), GIVE(device, device_of(current_context())));
EXPORT_QUERY(cudaSetDevice, (int device), set_device(device));
EXPORT_QUERY(cudaChooseDevice, (int *device, const void *wanted),
             wanted ? GIVE(device, 0) : CUDA_INVALID_VALUE);
EXPORT_QUERY(cudaDeviceCanAccessPeer, (int *can, int device, int peer),
             can_access_peer(can, device, peer));

// ---- The driver API

static Handle handle_of(int context) {
    return FIRST_HANDLE + (Handle)context * HANDLE_STEP;
}

static CudaError find_context(Handle handle, int *context) {
    Handle number = (handle - FIRST_HANDLE) / HANDLE_STEP;
    if (!handle) return CUDA_INVALID_VALUE;
    if (number / MOST_DEVICES > destroyed.count) return CUDA_INVALID_CONTEXT;
    *context = (int)number;
    return is_destroyed(*context) ? CUDA_INVALID_CONTEXT : CUDA_OK;
}

static CudaError push(Handle handle) {
    int context;
    TRY(find_context(handle, &context));
    if (thread.depth == DEEPEST) return unsupported("so deep a stack of contexts");
    thread.stack[thread.depth++] = context;
    return CUDA_OK;
}

static CudaError pop(Handle *handle) {
    if (!thread.depth) return CUDA_INVALID_CONTEXT;
    if (handle) *handle = handle_of(current_context());
    thread.depth--;
    return CUDA_OK;
}

static CudaError set_current(Handle handle) {
    int context;
    if (!handle) return thread.depth ? pop(NULL) : CUDA_OK;
    TRY(find_context(handle, &context));
    make_current(context);
    return CUDA_OK;
}

static CudaError create(Handle *handle, unsigned flags, int device) {
    TRY(check_device(device));
    if (!handle || flags > LAST_FLAG) return CUDA_INVALID_VALUE;
    *PUSH(&arena, destroyed) = false;
    *handle = handle_of(MOST_DEVICES * (int)destroyed.count + device);
    return push(*handle);
}

static CudaError destroy(Handle handle) {
    int context;
    TRY(find_context(handle, &context));
    if (context < MOST_DEVICES) return CUDA_INVALID_CONTEXT;
    reset_context(context);
    destroyed.items[context / MOST_DEVICES - 1] = true;
    return current_context() == context ? pop(NULL) : CUDA_OK;
}

EXPORT_AS(cuInit, KEEPS_LAST_ERROR, (unsigned flags), initialise(flags));
EXPORT_AS(cuDriverGetVersion, KEEPS_LAST_ERROR, (int *version),
          GIVE(version, settings.runtime_version));
EXPORT_DRIVER_QUERY(cuDeviceGetCount, (int *count), count_devices(count));
EXPORT_DRIVER_QUERY(cuDeviceGet, (int *device, int number),
                    check_device(number) ? CUDA_INVALID_DEVICE : GIVE(device, number));
EXPORT_DRIVER_QUERY(cuDevicePrimaryCtxRetain, (Handle * context, int device),
                    check_device(device) ? CUDA_INVALID_DEVICE : GIVE(context, handle_of(device)));
// As if the runtime API held it too, so that the last release does not reset it.
EXPORT_DRIVER_QUERY(cuDevicePrimaryCtxRelease_v2, (int device), check_device(device));
EXPORT_DRIVER_QUERY(cuCtxCreate_v2, (Handle * context, unsigned flags, int device),
                    create(context, flags, device));
// CUDA 13's. Its parameters only limit the multiprocessors that the context may use.
EXPORT_DRIVER_QUERY(cuCtxCreate_v4,
                    (Handle * context, const void *parameters, unsigned flags, int device),
                    ((void)parameters, create(context, flags, device)));
EXPORT_DRIVER_QUERY(cuCtxDestroy_v2, (Handle context), destroy(context));
EXPORT_DRIVER_QUERY(cuCtxPushCurrent_v2, (Handle context), push(context));
EXPORT_DRIVER_QUERY(cuCtxPopCurrent_v2, (Handle * context), pop(context));
EXPORT_DRIVER_QUERY(cuCtxSetCurrent, (Handle context), set_current(context));
EXPORT_DRIVER_QUERY(cuCtxGetCurrent, (Handle * context),
                    GIVE(context, thread.depth ? handle_of(current_context()) : 0));
EXPORT_DRIVER_QUERY(cuCtxGetDevice, (int *device),
                    thread.depth ? GIVE(device, device_of(current_context()))
                                 : CUDA_INVALID_CONTEXT);
