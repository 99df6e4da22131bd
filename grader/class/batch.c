#include "class/batch.h"

#include "base/files.h"
#include "base/scratch.h"
#include "check/pipeline.h"
#include "toolchain/compile.h"

#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#define OFFER "offered.cubin"
#define IDLE "idle"
#define LISTING "listing"
#define JOINT "joint.cubin"

enum { LARGEST_LISTING = 8 << 20, SECONDS_FOR_A_BATCH = 60 };

static bool has_left(const Worker *worker, const char *name) {
    Arena brief = {0};
    bool is_there = is_file(join_path(&brief, worker->folder, name));
    arena_free(&brief);
    return is_there;
}

bool has_offered_cubin(const Worker *worker) {
    return has_left(worker, OFFER);
}

bool has_begun_to_wait(const Worker *worker) {
    return has_left(worker, IDLE);
}

static void admit(Batch *batch, const char *folder) {
    Arena *arena = &batch->arena;
    Bytes cubin;
    Excerpt excerpt;
    if (!read_file(arena, join_path(arena, folder, OFFER), LARGEST_SHARED_CUBIN, &cubin) ||
        !take_excerpt(arena, cubin, &excerpt) ||
        (batch->excerpts.count && !can_join(batch->excerpts.items, &excerpt)))
        return;
    *PUSH(arena, batch->excerpts) = excerpt;
    strings_add(arena, &batch->members, format(arena, "%s", folder));
}

static const Confinement *confinement_for(Batch *batch, const Workshop *shop) {
    if (!shop->confined) return NULL;
    hide_secrets(&batch->arena, shop->course);
    EACH (hidden, shop->hidden) confine_hide(*hidden);
    return confine_tools(&batch->arena, &shop->machine.toolkit, batch->folder);
}

void start_batch(Batch *batch, const Workshop *shop, Strings folders) {
    Arena *arena = &batch->arena;
    uint64_t secret;
    EACH (folder, folders) admit(batch, *folder);
    if (batch->members.count < 2 || getrandom(&secret, sizeof secret, 0) != sizeof secret) return;
    batch->mark = format(arena, "Q%016" PRIx64, secret);
    batch->folder = scratch_folder(arena, "batch");
    if (!replace_file(join_path(arena, batch->folder, JOINT),
                      join_excerpts(arena, batch->excerpts, batch->mark)))
        return;
    Strings environment = {0};
    strings_add(arena, &environment, "LC_ALL=C");
    strings_add(arena, &environment, FEWER_PAGE_FAULTS);
    batch->process = process_start(
        arena, (Command){.argv = disassembly_command(arena, &shop->machine.toolkit, JOINT),
                         .folder = batch->folder,
                         .environment = environment,
                         .seconds = SECONDS_FOR_A_BATCH,
                         .address_limit = (size_t)6 << 30,
                         .output_limit = LARGEST_LISTING,
                         .output_kept = LARGEST_LISTING,
                         .confinement = confinement_for(batch, shop)});
}

void finish_batch(Batch *batch) {
    Arena *arena = &batch->arena;
    const Process *process = batch->process;
    if (process && process_succeeded(process) &&
        strlen(text_string(&process->output)) == process->output_size) {
        Strings listings =
            split_listing(arena, text_string(&process->output), batch->excerpts, batch->mark);
        for (size_t i = 0; i < listings.count; i++)
            if (listings.items[i])
                replace_file(join_path(arena, batch->members.items[i], LISTING),
                             bytes_of(listings.items[i]));
    }
    if (batch->folder) remove_tree(batch->folder);
    arena_free(arena);
    *batch = (Batch){0};
}

static bool tell_scheduler(const char *path, Bytes bytes) {
    if (!replace_file(path, bytes)) return false;
    (void)!write(STDOUT_FILENO, "\n", 1); // wakes it
    return true;
}

bool offer_cubin(Arena *arena, const void *folder, Bytes cubin) {
    Excerpt excerpt;
    return take_excerpt(arena, cubin, &excerpt) &&
           tell_scheduler(join_path(arena, folder, OFFER), cubin);
}

const char *await_listing(Arena *arena, const void *folder) {
    if (!tell_scheduler(join_path(arena, folder, IDLE), bytes_of(""))) return NULL;
    struct pollfd release = {.fd = WORKER_RELEASE, .events = POLLIN};
    while (poll(&release, 1, 400) <= 0) process_poll();
    return read_text(arena, join_path(arena, folder, LISTING));
}
