// The numbers behind an overrun or a race that the CPU runtime saw.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { POSITION_COUNT = 12, MOST_KEPT_ARGUMENTS = 16 };

typedef struct {
    unsigned width;                   // of the access, in bytes. With 0, none of the rest is known
    bool writes, other_writes;        // the second is about the other side of a race
    bool has_atomic;                  // one side of a race on shared memory is an atomic
    bool clears;                      // one side of a race between blocks stores a zero
    unsigned words_start, words_end;  // of the place in the message, which is told in bytes
    uint64_t start, size;             // of the buffer or the variable
    int64_t offset;                   // from that start
    uint64_t tag;                     // of the launch
    int64_t position[POSITION_COUNT]; // x, y and z of threadIdx, blockIdx, blockDim and gridDim
    int64_t arguments[MOST_KEPT_ARGUMENTS]; // the kernel's first, as integers or addresses
} Sighting;
