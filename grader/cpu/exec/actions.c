// The small actions, and arithmetic that has no Vector to itself.
#include "cpu/exec/arithmetic.h"
#include "cpu/exec/machine.h"

#include <fenv.h>

static void evaluate_lanes(const Instruction *in, unsigned char *registers, uint32_t lanes) {
    if (in->vector) {
        LaneValues result;
        in->vector(&result, registers + in->in[0], registers + in->in[1], registers + in->in[2]);
        blend(registers + in->out[0], in->out_kinds[0], &result, lanes);
        return;
    }
    uint64_t x[MOST_SOURCES] = {0};
    EACH_LANE (lane, lanes) {
        for (size_t i = 0; i < in->in_count; i++)
            x[i] = extend(in->in_types[i], read_source(in, registers, i, lane));
        write_result(in, registers, 0, lane, in->scalar(in, x));
    }
}

// The arithmetic is behind a pointer, where the compiler cannot move it past a change of mode.
void exec_evaluate(Warp *warp, const Instruction *in, unsigned char *registers, uint32_t lanes) {
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    (void)warp;
    if (in->rounding != ROUND_NEAREST) fesetround(modes[in->rounding]);
    evaluate_lanes(in, registers, lanes);
    if (in->rounding != ROUND_NEAREST) fesetround(FE_TONEAREST);
}

void exec_trap(Warp *warp, const Instruction *in, unsigned char *registers, uint32_t lanes) {
    (void)registers;
    Note *note = exec_fault(warp, in, DEVICE_LAUNCH_FAILURE, (Subject){.kind = CUDA_ERROR});
    exec_say_thread(note, warp, first_lane(lanes));
    exec_say(note, " reached a trap instruction, which stops the kernel");
}

void exec_unsupported(Warp *warp, const Instruction *in, unsigned char *registers, uint32_t lanes) {
    (void)registers, (void)lanes;
    Note *note = exec_fault(warp, in, DEVICE_UNSUPPORTED, (Subject){.kind = UNSUPPORTED});
    exec_say(note, "the kernel uses `%.160s`, which the CPU back end cannot run", in->text);
}

// No kernel starts here before the one ahead of it has ended, which would hide a missing wait.
void exec_order_grids(Warp *warp, const Instruction *in, unsigned char *registers, uint32_t lanes) {
    if (warp->worker->launch->request->settings->is_check)
        exec_unsupported(warp, in, registers, lanes);
}

// The clock is not a time. It gives the same readings in every run, and speeds up as it is read, so
// that a loop that waits for it ends soon.
void exec_read_clock(Warp *warp, const Instruction *in, unsigned char *registers, uint32_t lanes) {
    enum { LEAST_STEP = 16, MOST_COUNTED_READS = 512 };
    Worker *worker = warp->worker;
    worker->clock_reads = MIN(worker->clock_reads + 1, MOST_COUNTED_READS);
    worker->clock += LEAST_STEP + worker->clock_reads * worker->clock_reads;
    EACH_LANE (lane, lanes) write_result(in, registers, 0, lane, worker->clock >> in->variant);
}

void exec_sleep(Warp *warp, const Instruction *in, unsigned char *registers, uint32_t lanes) {
    warp->worker->clock += (uint32_t)read_source(in, registers, 0, first_lane(lanes));
    count_poll(warp);
}

void exec_read_active_mask(Warp *warp, const Instruction *in, unsigned char *registers,
                           uint32_t lanes) {
    (void)warp;
    EACH_LANE (lane, lanes) write_result(in, registers, 0, lane, lanes);
}
