#include "cpu/api/fatbin.h"

#include "cpu/api/fatbin_layout.h"

#include <string.h>

#define WRAPPER_MAGIC 0x466243b1U

enum { LINKED_VERSION = 2, COMPRESSED = 0x2000 | 0x8000 };

typedef struct {
    uint32_t magic, version;
    const unsigned char *fatbin;
    const unsigned char *const *linked_from; // ends with NULL
} Wrapper;

// The newest that the device can run; failing that, the oldest.
static bool is_better(uint32_t candidate, uint32_t best, uint32_t device) {
    if (candidate <= device) return best > device || candidate > best;
    return candidate < best;
}

static const char *best_ptx(Arena *arena, const unsigned char *fatbin, int architecture) {
    FatbinHeader header;
    memcpy(&header, fatbin, sizeof header);
    if (memcmp(header.magic, FATBIN_MAGIC, sizeof header.magic) != 0) return NULL;
    const unsigned char *at = fatbin + header.header_size;
    const char *text = NULL;
    uint32_t best = UINT32_MAX;
    for (uint64_t left = header.body_size; left >= sizeof(FatbinEntry);) {
        FatbinEntry entry;
        memcpy(&entry, at, sizeof entry);
        if (entry.header_size < sizeof entry || entry.header_size > left ||
            entry.payload_size > left - entry.header_size)
            break;
        if (entry.kind == FATBIN_PTX && !(entry.flags & COMPRESSED) &&
            is_better(entry.architecture, best, (uint32_t)architecture)) {
            best = entry.architecture;
            text = arena_copy(arena, at + entry.header_size, entry.payload_size);
        }
        at += entry.header_size + entry.payload_size;
        left -= entry.header_size + entry.payload_size;
    }
    return text;
}

bool fatbin_is_linked(const void *wrapper) {
    return ((const Wrapper *)wrapper)->version == LINKED_VERSION;
}

PtxTexts fatbin_ptx(Arena *arena, const void *wrapper, int architecture) {
    const Wrapper *binary = wrapper;
    PtxTexts texts = {0};
    if (binary->magic != WRAPPER_MAGIC) return texts;
    const unsigned char *const alone[] = {binary->fatbin, NULL};
    const unsigned char *const *part = fatbin_is_linked(binary) ? binary->linked_from : alone;
    for (; part && *part; part++) {
        const char *text = best_ptx(arena, *part, architecture);
        if (!text) return (PtxTexts){0};
        *PUSH(arena, texts) = text;
    }
    return texts;
}
