// The simulated GPU: its memory, the modules loaded into it, and kernel launches. The CUDA runtime
// API in api/ is built on this file alone. Nothing here locks: make one call at a time.
#pragma once

#include "cpu/runtime.h"

// The values are those of cudaError_t.
typedef enum {
    DEVICE_SUCCESS = 0,
    DEVICE_ILLEGAL_ADDRESS = 700,
    DEVICE_TIMEOUT = 702,
    DEVICE_ASSERT = 710,
    DEVICE_MISALIGNED = 716,
    DEVICE_INVALID_ADDRESS_SPACE = 717,
    DEVICE_INVALID_PC = 718,
    DEVICE_LAUNCH_FAILURE = 719,
    DEVICE_UNSUPPORTED = 801,
} DeviceStatus;

// ---- Modules

typedef struct DeviceModule DeviceModule;

typedef struct {
    size_t offset, size;
} DeviceParameter;

typedef struct {
    const char *name; // mangled
    const DeviceParameter *parameters;
    size_t parameter_count;
    size_t parameter_bytes;
    size_t shared_bytes;        // static only
    size_t local_bytes;         // of the kernel's own frame
    size_t constant_bytes;      // of its module
    unsigned most_threads;      // from __launch_bounds__, or 0
    unsigned required_block[3]; // from .reqntid, or zeros
} DeviceKernel;

typedef struct {
    const char *name; // mangled
    bool constant;    // otherwise it is in global memory
    bool managed;     // then `address` is also good on the host
    uint64_t address; // what cudaGetSymbolAddress gives
    size_t size;
    unsigned char *bytes;
} DeviceVariable;

typedef struct {
    char text[256];
} DeviceLoadError;

// Reads and links `count` PTX texts, which the caller may free afterwards. Gives NULL, and says why
// in `error`, if they are not PTX. An unknown instruction is no error until it is executed.
DeviceModule *device_load(const char *const *texts, size_t count, DeviceLoadError *error);
// The same, with the experiment's edit if that has yet to be made. `experiment` may be NULL.
DeviceModule *device_load_edited(const char *const *texts, size_t count, DeviceLoadError *error,
                                 CpuExperiment *experiment);
void device_unload(DeviceModule *module);
// The first part of that: its variables can no longer be reached.
void device_remove_variables(DeviceModule *module);
// Gives every variable its initial value again, as cudaDeviceReset does.
void device_reset_variables(DeviceModule *module);

// Several linked files may each have a private entity of one name: `nth` counts those from 0, in
// the order of the texts. Both give NULL when there is none.
const DeviceKernel *device_find_kernel(const DeviceModule *module, const char *name, size_t nth);
const DeviceVariable *device_find_variable(const DeviceModule *module, const char *name,
                                           size_t nth);

// ---- Memory
//
// Plain device memory and variables have addresses at which the host has nothing mapped, so host
// code that follows one crashes, as it does beside a GPU. The other kinds are at their host
// address.

typedef enum {
    DEVICE_MEMORY_PLAIN,
    DEVICE_MEMORY_PINNED,
    DEVICE_MEMORY_REGISTERED,
    DEVICE_MEMORY_MANAGED,
    DEVICE_MEMORY_VARIABLE, // __device__, __constant__ or __managed__
    DEVICE_MEMORY_HEAP,     // from malloc in a kernel
} DeviceMemoryKind;

typedef struct {
    DeviceMemoryKind kind;
    uint64_t address;
    size_t size;
    unsigned char *bytes;           // where the host finds the byte at `address`
    const DeviceVariable *variable; // for DEVICE_MEMORY_VARIABLE
    int context;
} DeviceRegion;

// New memory and textures belong to this context from now on, and kernels reach no other device's
// memory. Gives the one before, which is 0 at first.
int device_choose_context(int context);
// A context's number is its device's, plus a multiple of MOST_DEVICES.
int device_of(int context);

// Zeroed PLAIN, PINNED or MANAGED memory, aligned to 512 bytes. Gives 0 when there is no room.
uint64_t device_allocate(DeviceMemoryKind kind, size_t size);
// Lets kernels use the host's own memory. False if it overlaps memory that is already known.
bool device_register(void *bytes, size_t size);
// Frees or unregisters. False unless `address` starts a region of that kind.
bool device_free(DeviceMemoryKind kind, uint64_t address);
// Frees and unregisters all of the chosen context's but its variables, and destroys its textures.
void device_free_all(void);
// The bytes of live PLAIN and MANAGED memory.
size_t device_bytes_in_use(void);

// The region that holds `address`. False for ordinary host memory, and for freed or wild addresses.
bool device_locate(uint64_t address, DeviceRegion *region);
// Whether `address` is in the range that the host cannot follow, allocated or not.
bool device_owns_address(uint64_t address);
// Call this after an upload, so that constants in the range are not reported as never uploaded.
void device_mark_written(uint64_t address, size_t size);

// ---- Textures

// These two have the values of cudaChannelFormatKind and cudaTextureAddressMode.
typedef enum { DEVICE_TEXEL_SIGNED, DEVICE_TEXEL_UNSIGNED, DEVICE_TEXEL_FLOAT } DeviceTexelKind;
typedef enum { DEVICE_WRAP, DEVICE_CLAMP, DEVICE_MIRROR, DEVICE_BORDER } DeviceAddressMode;

typedef struct {
    uint64_t address;      // of the texels; keep a cudaArray in PLAIN memory
    size_t width, height;  // in texels; height is 0 in one dimension
    size_t pitch;          // bytes from one row to the next
    unsigned channels;     // 1, 2 or 4
    unsigned channel_bits; // 8, 16 or 32
    DeviceTexelKind kind;
    bool linear_memory; // cudaResourceTypeLinear: no filter, no address mode, zero outside
    bool interpolate;   // cudaFilterModeLinear
    bool normalised_coordinates;
    bool normalised_values; // cudaReadModeNormalizedFloat
    DeviceAddressMode address_modes[2];
    float border[4];
    _Atomic bool was_read;
    int context;
} DeviceTexture;

// Gives the cudaTextureObject_t, which is never 0.
uint64_t device_create_texture(const DeviceTexture *texture);
bool device_destroy_texture(uint64_t handle);
// Whether a kernel has read the texture since this was last asked.
bool device_texture_was_read(uint64_t handle);

// ---- Launches

typedef struct {
    const DeviceKernel *kernel;
    unsigned grid[3], block[3]; // the caller has checked them: none is 0, at most 1024 threads
    size_t dynamic_shared_bytes;
    const void *parameters; // kernel->parameter_bytes, laid out as kernel->parameters says
    // Supplies threads, kernel_seconds, observe and counted. The callbacks run on the calling
    // thread before device_launch returns; a module makes each distinct observation once.
    const CpuSettings *settings;
    // Receives what the kernel printed, in the order of its blocks. A failed assert's message has
    // `is_error` set, and belongs on standard error. May be NULL.
    void (*print)(const char *text, size_t size, bool is_error);
} DeviceLaunch;

// Runs the kernel to its end. Every status but success comes with an observation.
DeviceStatus device_launch(const DeviceLaunch *launch);

// ---- Tracing

// See CpuTrace. It comes before either of the others.
const TraceStep *device_trace_call(uint64_t watched);
// Call this before each launch, copy and fill.
void device_trace_work(uint64_t tag);
// And this before the bytes change. A fill has no `from` and no `new_bytes`.
void device_trace_write(uint64_t to, uint64_t from, const unsigned char *old_bytes,
                        const unsigned char *new_bytes, size_t size);
