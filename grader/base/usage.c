#include "base/usage.h"

#include "base/files.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LEAST_FOR_A_FILE = 64 * 1024 };

Usage usage_of(pid_t id) {
    Arena arena = {0};
    const char *tasks = format(&arena, "/proc/%d/task", id);
    Strings threads = list_folder(&arena, tasks);
    Usage usage = {.threads = threads.count};
    // A thread that has ended shows no memory, even the first, while the others go on.
    for (size_t i = 0; i < threads.count && !usage.resident_bytes; i++) {
        const char *pages =
            read_text(&arena, format(&arena, "%s/%s/statm", tasks, threads.items[i]));
        pages = pages ? after(pages, " ") : NULL;
        if (pages) usage.resident_bytes = strtoull(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
    }
    arena_free(&arena);
    return usage;
}

size_t folder_bytes(const char *folder) {
    Arena arena = {0};
    size_t bytes = 0;
    Strings names = list_folder(&arena, folder);
    EACH (name, names) {
        struct stat status;
        if (lstat(join_path(&arena, folder, *name), &status) == 0)
            bytes += MAX((size_t)status.st_size, LEAST_FOR_A_FILE);
    }
    arena_free(&arena);
    return bytes;
}

size_t cores_within(size_t cores, const char *quota) {
    char *rest = NULL;
    size_t time = quota ? strtoul(quota, &rest, 10) : 0,
           period = time ? strtoul(rest, NULL, 10) : 0;
    return period ? MIN(cores, (time - 1) / period + 1) : cores;
}

size_t core_count(void) {
    Arena arena = {0};
    cpu_set_t set;
    size_t cores = sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;
    cores = cores_within(cores, read_text(&arena, "/sys/fs/cgroup/cpu.max"));
    arena_free(&arena);
    return cores;
}
