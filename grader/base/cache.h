// The cache. An entry is one file of named parts with a checksum, put in place by a rename, so it
// is whole or absent whatever was killed or ran at the same time. Losing one only costs time.
#pragma once

#include "base/text.h"

enum { LARGEST_ENTRY = 192 << 20 };

typedef struct {
    const char *name;
    Bytes bytes;
} Part;

typedef LIST(Part) Parts;

void parts_add(Arena *arena, Parts *parts, const char *name, Bytes bytes);
// Empty when there is no such part.
Bytes parts_get(const Parts *parts, const char *name);

bool cache_load(Arena *arena, const char *cache, const char *key, Parts *parts);
void cache_remove(Arena *arena, const char *cache, const char *key);
// Keeps no entry over 16 MB, and 256 MB in all.
void cache_store(const char *cache, const char *key, const Parts *parts);
// Keeps up to LARGEST_ENTRY, and 8 GB in all. A folder is given to only one of the two.
void cache_store_large(const char *cache, const char *key, const Parts *parts);
