// Sends chosen reads to the wrong entry, so that the grader can see whether the results need them.
//
// A spoiled read gets another entry of the same array, and never a made-up value. So it is still a
// good index or a finite number, and a read that is only there for show stays harmless.
#include "cpu/exec/access.h"

enum { MOST_TRIES = 16 };

static unsigned memory_of(unsigned space) {
    switch (space) {
    case PTX_CONSTANT: return CPU_CONSTANT;
    case PTX_GLOBAL: return CPU_GLOBAL;
    case PTX_SHARED: return CPU_SHARED;
    case TEXTURE_SPACE: return CPU_TEXTURE;
    case PTX_PARAM:
    case REGISTER_SPACE: return CPU_ELSEWHERE;
    default: return 0;
    }
}

bool exec_may_spoil(const Worker *worker, const Instruction *in, unsigned space) {
    const CpuSpoiling *spoiling = &worker->launch->request->settings->spoiling;
    unsigned memory = spoiling->memories & memory_of(space);
    // Exchanges are left alone: a lock or a retry loop that is made of them might never end.
    bool updates_data =
        in->access == ACCESS_ATOMIC && in->variant < ATOMIC_EXCH && memory == CPU_GLOBAL;
    if (!memory || (in->access != NO_ACCESS && !in->counted && !updates_data)) return false;
    return in->looks_up || (!spoiling->only_lookups && memory != CPU_ELSEWHERE);
}

bool exec_spoils(Worker *worker, const Instruction *in, unsigned space) {
    return exec_may_spoil(worker, in, space) &&
           random_next(&worker->dice) % worker->launch->request->settings->spoiling.one_in == 0;
}

uint64_t exec_other_index(Worker *worker, uint64_t index, uint64_t count) {
    return count < 2 ? index : (index + 1 + random_next(&worker->dice) % (count - 1)) % count;
}

// A table may hold each value many times over, so it looks for an entry that differs.
uint64_t exec_other_offset(Worker *worker, const Span *span, uint64_t offset, uint64_t width) {
    uint64_t first = offset % width, other = offset;
    if (offset >= span->size || span->size - offset < width) return offset;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        other =
            first + width * exec_other_index(worker, offset / width, (span->size - first) / width);
        if (memcmp(span->bytes + other, span->bytes + offset, width) != 0) break;
    }
    return other;
}
