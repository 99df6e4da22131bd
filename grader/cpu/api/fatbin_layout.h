// A fatbin: a header, and then entries that are each followed by their code. The layout was
// observed in CUDA 12 and 13; NVIDIA does not document it.
#pragma once

#include <stdint.h>

#define FATBIN_MAGIC "\x50\xed\x55\xba"

enum { FATBIN_PTX = 1, FATBIN_CUBIN = 2 };

typedef struct {
    char magic[4];
    uint16_t version, header_size;
    uint64_t body_size;
} FatbinHeader;

typedef struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t payload_size;
    uint32_t unused_1[3], architecture, unused_2[2];
    uint64_t flags;
} FatbinEntry;
