#include "base/cache.h"

#include "base/digest.h"
#include "base/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#define MAGIC "bank3 cache 1\n"

typedef struct {
    size_t entry;
    off_t total;
} Budget;

void parts_add(Arena *arena, Parts *parts, const char *name, Bytes bytes) {
    *PUSH(arena, *parts) = (Part){name, bytes};
}

Bytes parts_get(const Parts *parts, const char *name) {
    EACH (part, *parts)
        if (same(part->name, name)) return part->bytes;
    return bytes_of("");
}

// After MAGIC, each part is its name, a zero, its size, its bytes and a zero. The checksum is last.
bool cache_load(Arena *arena, const char *cache, const char *key, Parts *parts) {
    const char *path = join_path(arena, cache, key);
    Bytes file;
    uint64_t sum, size;
    if (!read_file(arena, path, LARGEST_ENTRY, &file) || !starts_with(file.data, MAGIC) ||
        file.size < strlen(MAGIC) + sizeof sum)
        return false;
    size_t end = file.size - sizeof sum;
    memcpy(&sum, file.data + end, sizeof sum);
    if (sum != checksum(file.data, end)) return false;

    Parts found = {0};
    for (size_t at = strlen(MAGIC); at < end; at += size + 1) {
        const char *name = file.data + at;
        at += strlen(name) + 1 + sizeof size;
        if (at >= end) return false;
        memcpy(&size, file.data + at - sizeof size, sizeof size);
        if (size >= end - at) return false;
        parts_add(arena, &found, name, (Bytes){file.data + at, size});
    }
    utime(path, NULL);
    *parts = found;
    return true;
}

void cache_remove(Arena *arena, const char *cache, const char *key) {
    unlink(join_path(arena, cache, key));
}

typedef struct {
    const char *path;
    time_t used;
    off_t size;
} Entry;

static int newest_first(const void *a, const void *b) {
    time_t first = ((const Entry *)a)->used, second = ((const Entry *)b)->used;
    return (first < second) - (first > second);
}

static void trim(Arena *arena, const char *cache, off_t budget) {
    LIST(Entry) entries = {0};
    Strings names = list_folder(arena, cache);
    EACH (name, names) {
        // Only what looks like ours, since the folder can be one that the user named.
        if (strspn(*name, "0123456789abcdef") != 64) continue;
        struct stat status;
        const char *path = join_path(arena, cache, *name);
        if (stat(path, &status) == 0)
            *PUSH(arena, entries) = (Entry){path, status.st_mtime, status.st_size};
    }
    if (entries.count) qsort(entries.items, entries.count, sizeof(Entry), newest_first);
    off_t total = 0;
    EACH (entry, entries) {
        total += entry->size;
        if (total > budget) unlink(entry->path);
    }
}

static char *put(char *to, const void *from, size_t size) {
    return size ? mempcpy(to, from, size) : to;
}

static void store(const char *cache, const char *key, const Parts *parts, Budget budget) {
    size_t total = strlen(MAGIC) + sizeof(uint64_t);
    EACH (part, *parts) total += strlen(part->name) + part->bytes.size + sizeof(uint64_t) + 2;
    if (total > budget.entry) return;

    Arena arena = {0};
    char *file = arena_allocate(&arena, total), *at = put(file, MAGIC, strlen(MAGIC));
    EACH (part, *parts) {
        uint64_t size = part->bytes.size;
        at = put(at, part->name, strlen(part->name) + 1);
        at = put(at, &size, sizeof size);
        at = put(at, part->bytes.data, size) + 1;
    }
    uint64_t sum = checksum(file, total - sizeof sum);
    put(at, &sum, sizeof sum);
    if (replace_file(join_path(&arena, cache, key), (Bytes){file, total}))
        trim(&arena, cache, budget.total);
    arena_free(&arena);
}

void cache_store(const char *cache, const char *key, const Parts *parts) {
    store(cache, key, parts, (Budget){16 << 20, 256 << 20});
}

void cache_store_large(const char *cache, const char *key, const Parts *parts) {
    store(cache, key, parts, (Budget){LARGEST_ENTRY, (off_t)8 << 30});
}
