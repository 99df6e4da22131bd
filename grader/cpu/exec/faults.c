// Says what is wrong with an address.
#include "cpu/exec/access.h"
#include "cpu/exec/regions.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NEAR_NULL = 1 << 22 };

static void say_access(Note *note, const Warp *warp, const Instruction *in, unsigned lane) {
    exec_say_thread(note, warp, lane);
    exec_say(note,
             in->access == ACCESS_STORE || in->access == ACCESS_ATOMIC ? " writes " : " reads ");
}

static bool is_host_memory(uint64_t address) {
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    unsigned char resident;
    return !device_owns_address(address) &&
           !mincore((void *)(uintptr_t)(address & ~(page - 1)), 1, &resident);
}

void exec_report_wild(Warp *warp, const Instruction *in, unsigned lane, uint64_t address) {
    if (in->space == SPACE_CONSTANT) {
        Note *note = exec_note(warp, in, lane, (Subject){.kind = OUT_OF_BOUNDS});
        if (!note) return;
        say_access(note, warp, in, lane);
        exec_say(note, "constant memory far outside any variable, and gets zero");
        return;
    }
    DeviceRegion region;
    if (device_locate(address, &region) && exec_is_foreign(&region)) {
        Note *note = exec_fault(warp, in, DEVICE_ILLEGAL_ADDRESS, (Subject){.kind = CUDA_ERROR});
        say_access(note, warp, in, lane);
        note->address = address;
        exec_say(note, "memory that belongs to another device than its launch");
        return;
    }
    bool on_host = is_host_memory(address);
    Note *note = exec_fault(warp, in, DEVICE_ILLEGAL_ADDRESS,
                            (Subject){.kind = on_host ? HOST_POINTER : OUT_OF_BOUNDS});
    say_access(note, warp, in, lane);
    if (on_host) note->address = address;
    if (on_host)
        exec_say(note, "through a pointer to host memory, which a GPU cannot reach");
    else if (in->space == SPACE_SHARED || address - SHARED_WINDOW < WINDOW_SIZE)
        exec_say(note, "far outside the block's %zu bytes of shared memory",
                 warp->worker->launch->shared_bytes);
    else if (in->space == SPACE_LOCAL || address - LOCAL_WINDOW < WINDOW_SIZE)
        exec_say(note, "far outside its local variables");
    else if (address < NEAR_NULL)
        exec_say(note, "through a null pointer, at address 0x%" PRIx64, address);
    else
        exec_say(note, "address 0x%" PRIx64 ", which was freed or is far outside any buffer",
                 note->address = address);
}

static void say_span(Note *note, const Span *span) {
    if (span->variable)
        exec_say_variable(note, span->variable);
    else if (span->space == SPACE_LOCAL)
        exec_say(note, "its local memory");
    else
        exec_say(note, span->space == SPACE_PARAMETER ? "the kernel's parameter list" : "a buffer");
}

void exec_report_outside(Warp *warp, const Instruction *in, unsigned lane, const Span *span,
                         uint64_t offset) {
    // An edit that strays outside an array is no repair, whatever it gives.
    if (warp->worker->launch->request->settings->experiment) {
        exec_fault(warp, in, DEVICE_ILLEGAL_ADDRESS, (Subject){.kind = OUT_OF_BOUNDS});
        return;
    }
    Note *note = exec_note(warp, in, lane, (Subject){OUT_OF_BOUNDS, span->variable, NULL});
    if (!note) return;
    exec_sight(note, warp, in, lane, span, offset);
    say_access(note, warp, in, lane);
    exec_begin_place(note);
    exec_say(note, "%u byte%s at offset %" PRId64 " (index %" PRId64 ") of ", in->element_size,
             in->element_size > 1 ? "s" : "", (int64_t)offset, (int64_t)offset / in->element_size);
    say_span(note, span);
    exec_end_place(note);
    exec_say(note, ", which has %" PRIu64 " bytes", span->size);
    if (span->variable && span->variable->dynamic)
        exec_say(note, " as set by the launch's third argument");
}

void exec_report_misaligned(Warp *warp, const Instruction *in, unsigned lane, const Span *span,
                            uint64_t offset) {
    Note *note =
        exec_fault(warp, in, DEVICE_MISALIGNED, (Subject){MISALIGNED, span->variable, NULL});
    say_access(note, warp, in, lane);
    exec_say(note, "%u bytes at offset %" PRId64 " of ", access_width(in), (int64_t)offset);
    say_span(note, span);
    exec_say(note, ", an address that is not a multiple of %u", access_width(in));
}
