#include "toolchain/compile.h"

#include "base/fail.h"
#include "base/files.h"
#include "toolchain/headers.h"
#include "toolchain/prune.h"
#include "toolchain/replay.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAM_NAME "program.so"

#define OLDER_PTX_NAME "older-ptx"
#define SEARCH_NAME "search-flags"

// glibc then gives the tools their memory in large pieces, and in huge pages where it can.
#define FEWER_PAGE_FAULTS                                                                          \
    "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608:"                          \
    "glibc.malloc.mmap_threshold=33554432"

// Of one output of a tool. A few of Thrust's algorithms make a listing of tens of megabytes.
enum { LARGEST_OF_ANSWER = 12 << 20, LARGEST_OF_FILE = 128 << 20, LARGEST_LINKED = 1 << 30 };
enum { LARGEST_TO_PRUNE = 4 << 20, LARGEST_EMPTY_CUBIN = 64 << 10 };

// Through these, nvcc and its profile take more flags, and the preprocessor more folders.
static const char *const FLAG_VARIABLES[] = {
    "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "INCLUDES", "SYSTEM_INCLUDES",   "LIBRARIES",
    "CUDAFE_FLAGS",       "PTXAS_FLAGS",       "CPATH",    "CPLUS_INCLUDE_PATH"};
static const char *const OTHER_VARIABLES[] = {
    "BANK3_PLAIN_NVCC", "NVCC_CCBIN",    "C_INCLUDE_PATH",  "LIBRARY_PATH",
    "LD_RUN_PATH",      "COMPILER_PATH", "GCC_EXEC_PREFIX", "SOURCE_DATE_EPOCH"};

static void add_words(Arena *arena, Strings *argv, const char *text) {
    Strings words = split(arena, text, ' ');
    EACH (word, words) strings_add(arena, argv, *word);
}

Strings added_flags(Arena *arena, const Build *build) {
    Strings flags = {0};
    EACH (flag, build->request.flags) strings_add(arena, &flags, *flag);
    for (size_t i = 0; i < COUNT_OF(FLAG_VARIABLES); i++)
        if (getenv(FLAG_VARIABLES[i])) add_words(arena, &flags, getenv(FLAG_VARIABLES[i]));
    return flags;
}

Strings compile_settings(Arena *arena, const Build *build) {
    Strings settings = {0};
    for (size_t i = 0; i < COUNT_OF(FLAG_VARIABLES); i++)
        strings_add(arena, &settings, getenv(FLAG_VARIABLES[i]));
    for (size_t i = 0; i < COUNT_OF(OTHER_VARIABLES); i++)
        strings_add(arena, &settings, getenv(OTHER_VARIABLES[i]));
    strings_add(arena, &settings, file_stamp(arena, find_in_path(arena, "as")));
    strings_add(arena, &settings, file_stamp(arena, find_in_path(arena, "ld")));
    strings_add(arena, &settings, file_stamp(arena, build->request.toolkit->gold));
    return settings;
}

bool links_device_code(Arena *arena, const Build *build) {
    Strings flags = added_flags(arena, build);
    bool links = false;
    for (size_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i], *value = after(flag, "=");
        if (!starts_with(flag, "-rdc") && !starts_with(flag, "--relocatable-device-code")) continue;
        links = same(value || i + 1 == flags.count ? value : flags.items[i + 1], "true");
    }
    return links;
}

// What is pruned is known to compile, and to do nothing, only as the toolkit has it. A macro from
// -D, a header from -I, another standard or a warning made an error could each change that. But a
// project's own build shows that it compiles with its macros, folders and standard.
static bool may_prune(Arena *arena, const Build *build) {
    bool is_proven = build->request.unit && build->request.unit->has_own_build;
    Strings flags = added_flags(arena, build);
    EACH (flag, flags) {
        if (is_proven && (starts_with(*flag, "-D") || starts_with(*flag, "-std=") ||
                          starts_with(*flag, "-Xcompiler=-O")))
            continue;
        if (**flag && !starts_with(*flag, "-O") && !starts_with(*flag, "-Xlinker=")) return false;
    }
    return true;
}

// They come last, where the linker wants them. NVRTC's header lies beside its folder, and is
// searched after all others.
static void add_libraries(Arena *arena, const Toolkit *toolkit, Strings *argv) {
    if (toolkit->nvrtc) {
        const char *folder = folder_of(arena, toolkit->nvrtc);
        add_words(arena, argv,
                  format(arena,
                         "-Xcompiler=-idirafter,%s/../include -L%s -lnvrtc -Xlinker=-rpath,%s",
                         folder, folder, folder));
    }
    if (toolkit->driver_stub)
        add_words(arena, argv,
                  format(arena, "-L%s -lcuda", folder_of(arena, toolkit->driver_stub)));
}

static void add_inputs(Arena *arena, const Build *build, Strings *argv) {
    const BuildRequest *request = &build->request;
    if (request->toolkit->names_host_compiler)
        strings_add(arena, argv, format(arena, "-ccbin=%s", request->toolkit->host_compiler));
    if (request->unit) strings_add(arena, argv, "-Xcompiler=@" SEARCH_NAME);
    EACH (member, request->members)
        strings_add(arena, argv, format(arena, "%td.o", member - request->members.items));
    EACH (flag, request->flags) strings_add(arena, argv, *flag);
    for (size_t i = 0; i < build->names.count; i++) {
        if (needs_folder_searched(arena, build, i))
            strings_add(arena, argv, format(arena, "-Xcompiler=-iquote,source%zu", i));
        strings_add(arena, argv, build->names.items[i]);
    }
    if (!request->unit) add_libraries(arena, request->toolkit, argv);
}

Strings compile_command(Arena *arena, const Build *build) {
    Strings argv = {0};
    strings_add(arena, &argv, build->request.toolkit->nvcc);
    // A shared object, so that one build serves both back ends, and so that the runner can start
    // the GPU while we compile. Loaded copies must not share statics or symbols.
    // DWARF 4, because the addr2line of binutils 2.40 can take one file for another in DWARF 5.
    const UnitSettings *unit = build->request.unit;
    strings_add(arena, &argv, unit ? "-c" : "-shared");
    add_words(arena, &argv,
              "-cudart shared -lineinfo --no-compress --keep -Wno-deprecated-gpu-targets "
              "-Xcompiler -fPIC,-gdwarf-4,-g1,-fno-gnu-unique,-fno-optimize-sibling-calls "
              "-Xlinker --no-undefined,-Bsymbolic " TRACE_FLAGS " -o " PROGRAM_NAME);
    strings_add(arena, &argv, format(arena, "-arch=sm_%d", build->request.architecture));
    if (build->request.unoptimised) strings_add(arena, &argv, "-G");
    // --keep does not reach the preprocessed text of a C or C++ file, which shows what it included.
    if (unit && unit->language != LANGUAGE_CUDA) add_words(arena, &argv, "-Xcompiler -save-temps");
    if (!unit && !links_device_code(arena, build))
        add_words(arena, &argv, "--no-device-link --cudadevrt none");
    add_inputs(arena, build, &argv);
    return argv;
}

static size_t largest_output(const Build *build) {
    if (build->request.members.count) return LARGEST_LINKED;
    return build->request.may_be_large ? LARGEST_OF_FILE : LARGEST_OF_ANSWER;
}

Process *start_tool(Arena *arena, const Build *build, const char *const *argv, Strings settings) {
    Strings environment = {0};
    EACH (setting, settings) strings_add(arena, &environment, *setting);
    strings_add(arena, &environment, "LC_ALL=C"); // we read the messages
    strings_add(arena, &environment, FEWER_PAGE_FAULTS);
    strings_add(arena, &environment, format(arena, "TMPDIR=%s", build->folder));
    return process_start(arena, (Command){.argv = argv,
                                          .folder = build->folder,
                                          .environment = environment,
                                          .seconds = build->request.unit ? 600 : 120,
                                          .address_limit = (size_t)6 << 30,
                                          .output_limit = largest_output(build),
                                          .output_kept = largest_output(build),
                                          .confinement = build->confinement});
}

static Process *run_nvcc(Arena *arena, const Build *build, const char *extra_flags) {
    Strings argv = compile_command(arena, build);
    add_words(arena, &argv, extra_flags);
    strings_add(arena, &argv, NULL);
    Process *nvcc = start_tool(arena, build, argv.items, (Strings){0});
    process_wait(nvcc);
    return nvcc;
}

static Strings output_files(Arena *arena, const Build *build, const char *suffix) {
    Strings found = {0}, names = list_folder(arena, build->folder);
    EACH (name, names)
        if (ends_with(*name, suffix)) strings_add(arena, &found, *name);
    return found;
}

Process *start_disassembly(Arena *arena, const Build *build, const char *cubin) {
    // It takes as long to start as a small file takes to compile.
    Arena brief = {0};
    Bytes bytes;
    bool is_empty =
        read_file(&brief, join_path(&brief, build->folder, cubin), LARGEST_EMPTY_CUBIN, &bytes) &&
        !memmem(bytes.data, bytes.size, ".text.", strlen(".text."));
    arena_free(&brief);
    if (is_empty) return NULL;
    Strings argv = split(arena, format(arena, "- " DISASSEMBLY_FLAGS " %s", cubin), ' ');
    argv.items[0] = build->request.toolkit->nvdisasm;
    strings_add(arena, &argv, NULL);
    return start_tool(arena, build, argv.items, (Strings){0});
}

// Steps that run one after another.
typedef struct {
    const Steps *steps;
    size_t started;
    Process *current;
    Text output;
    bool done, failed;
} Chain;

static void prune_file(const Build *build, const char *name) {
    Arena brief = {0};
    const char *path = join_path(&brief, build->folder, name);
    Bytes text;
    if (read_file(&brief, path, LARGEST_TO_PRUNE, &text))
        write_file_or_fail(path, prune_prelude(&brief, text));
    arena_free(&brief);
}

static void advance(Arena *arena, const Build *build, const Replay *replay, Chain *chain) {
    if (chain->done || (chain->current && chain->current->running)) return;
    if (chain->current) {
        text_add(&chain->output, "%s", text_string(&chain->current->output));
        chain->failed = !process_succeeded(chain->current);
        const char *preprocessed = preprocessed_file(&chain->steps->items[chain->started - 1]);
        if (preprocessed && !chain->failed && may_prune(arena, build))
            prune_file(build, preprocessed);
    }
    chain->done = chain->failed || chain->started == chain->steps->count;
    if (!chain->done)
        chain->current = start_tool(arena, build, chain->steps->items[chain->started++].items,
                                    replay->environment);
}

static bool module_ids_match(Arena *arena, const Build *build) {
    Strings files = output_files(arena, build, ".module_id");
    return files.count == 2 &&
           same(read_text(arena, join_path(arena, build->folder, files.items[0])),
                read_text(arena, join_path(arena, build->folder, files.items[1])));
}

// Gives false when plain nvcc has to compile the file instead, so that nvcc reports every error.
static bool compile_in_parallel(Arena *arena, Build *build) {
    Replay replay;
    bool links = !build->request.unit;
    Process *dry_run = run_nvcc(arena, build, "--dryrun");
    if (!process_succeeded(dry_run) ||
        !parse_replay(arena, text_string(&dry_run->output), links, &replay))
        return false;
    if (links && build->request.toolkit->gold) link_with_gold(arena, &replay);

    Chain chains[] = {
        {.steps = &replay.host}, {.steps = &replay.device}, {.steps = &replay.joined}};
    Chain *host = &chains[0], *device = &chains[1], *joined = &chains[2], *failed = NULL;
    for (size_t i = 0; i < COUNT_OF(chains); i++) chains[i].output.arena = arena;
    for (bool has_cubin = false;; process_poll()) {
        advance(arena, build, &replay, host);
        advance(arena, build, &replay, device);
        failed = host->failed ? host : device->failed ? device : NULL;
        if (!failed && device->done && !has_cubin && !build->request.unoptimised) {
            has_cubin = true;
            Strings cubins = output_files(arena, build, ".cubin");
            if (cubins.count == 1)
                build->disassembly = start_disassembly(arena, build, cubins.items[0]);
        }
        if (!failed && host->done && device->done) advance(arena, build, &replay, joined);
        if (joined->failed) failed = joined;
        if (failed || joined->done) break;
    }

    build->succeeded = !failed && module_ids_match(arena, build);
    Text output = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        process_stop(chains[i].current);
        text_add(&output, "%s", text_string(&chains[i].output));
    }
    if (!build->succeeded) {
        process_stop(build->disassembly);
        build->disassembly = NULL;
        // A limit that was reached would only be reached again.
        build->ending = failed ? failed->current->ending : ENDED_BY_EXIT;
        if (build->ending <= ENDED_BY_SIGNAL) return false;
    }
    build->trace = read_trace(arena, text_string(&output));
    return true;
}

static bool is_one_cuda_file(const Build *build) {
    return build->names.count == 1 && ends_with(build->names.items[0], ".cu");
}

// For newer GPUs nvcc silently drops a store to constant memory. For older ones it warns and leaves
// a trap, so compiling to PTX for an older GPU shows where the store was.
static Process *start_older_ptx(Arena *arena, const Build *build) {
    if (build->request.architecture < FIRST_TO_DROP_STORES || !is_one_cuda_file(build) ||
        build->request.unoptimised)
        return NULL;
    Strings argv = {0};
    strings_add(arena, &argv, build->request.toolkit->nvcc);
    add_words(arena, &argv, "-ptx -lineinfo -arch=compute_90 -o " OLDER_PTX_NAME);
    add_inputs(arena, build, &argv);
    strings_add(arena, &argv, NULL);
    return start_tool(arena, build, argv.items, (Strings){0});
}

Bytes read_output(Arena *arena, const Build *build, const char *name) {
    Bytes bytes;
    if (!read_file(arena, join_path(arena, build->folder, name), largest_output(build), &bytes))
        fail("cannot read the compiler's %s: %s", name,
             errno == EFBIG
                 ? format(arena, "it is over %zu MB. Is a large table initialised in the source?",
                          largest_output(build) >> 20)
                 : strerror(errno));
    return bytes;
}

static void add_part(Arena *arena, Build *build, const char *part, const char *name) {
    parts_add(arena, &build->parts, part, read_output(arena, build, name));
}

// The host's compiler reads a unit's folders from a file, so that no shell sees their names.
static void write_inputs(Arena *arena, const Build *build) {
    const BuildRequest *request = &build->request;
    EACH (member, request->members)
        write_file_or_fail(
            format(arena, "%s/%td.o", build->folder, member - request->members.items),
            parts_get(&member->parts, "program"));
    if (!request->unit) return;
    Text text = {.arena = arena};
    EACH (flag, request->unit->search) {
        for (const char *c = *flag; *c; c++) text_add(&text, "\\%c", *c);
        text_add(&text, "\n");
    }
    write_file_or_fail(join_path(arena, build->folder, SEARCH_NAME), text_bytes(&text));
}

void compile(Arena *arena, Build *build) {
    write_inputs(arena, build);
    Process *older = start_older_ptx(arena, build);
    bool simple =
        !build->request.plain && is_one_cuda_file(build) && !links_device_code(arena, build);
    build->is_replayed = simple && !getenv("BANK3_PLAIN_NVCC") && compile_in_parallel(arena, build);
    if (!build->is_replayed) {
        Process *nvcc = run_nvcc(arena, build, "");
        build->succeeded = process_succeeded(nvcc);
        build->ending = nvcc->ending;
        build->trace = read_trace(arena, text_string(&nvcc->output));
    }
    parts_add(arena, &build->parts, "output", build->trace.messages);
    if (!build->succeeded) {
        process_stop(older);
        return;
    }
    add_part(arena, build, "program", PROGRAM_NAME);
    Strings ptx = output_files(arena, build, ".ptx");
    EACH (name, ptx) add_part(arena, build, "ptx", *name);
    if (older) process_wait(older);
    if (older && process_succeeded(older)) {
        parts_add(arena, &build->parts, "older output", text_bytes(&older->output));
        add_part(arena, build, "older ptx", OLDER_PTX_NAME);
    }
}

bool compile_ptx_again(Arena *arena, Build *build) {
    Replay replay;
    if (build->cached || !build->is_replayed) return false;
    Process *dry_run = run_nvcc(arena, build, "--dryrun");
    if (!process_succeeded(dry_run) ||
        !parse_replay(arena, text_string(&dry_run->output), true, &replay))
        return false;
    Process *cicc = start_tool(arena, build, replay.device.items[1].items, replay.environment);
    process_wait(cicc);
    Strings ptx = output_files(arena, build, ".ptx");
    if (!process_succeeded(cicc) || ptx.count != 1) return false;
    Parts old = build->parts;
    build->parts = (Parts){0};
    EACH (part, old)
        if (!same(part->name, "ptx")) *PUSH(arena, build->parts) = *part;
    add_part(arena, build, "ptx", ptx.items[0]);
    return true;
}

Bytes finish_disassembly(const Build *build, Process *disassembly) {
    if (!disassembly) return bytes_of("");
    process_wait(disassembly);
    if (disassembly->ending == ENDED_BY_OUTPUT)
        fail("the listing of the machine code is over %zu MB. Inspect the object file, which "
             "is read a piece at a time.",
             largest_output(build) >> 20);
    if (!process_succeeded(disassembly))
        fail("%s could not read the machine code that nvcc made. Try `make doctor`.\n%.600s",
             build->request.toolkit->nvdisasm, text_string(&disassembly->output));
    return text_bytes(&disassembly->output);
}

void disassemble(Arena *arena, Build *build) {
    Strings cubins = output_files(arena, build, ".cubin");
    EACH (name, cubins) {
        // Until they are linked, the files' constants have no addresses.
        if (!build->request.unit && links_device_code(arena, build) && !strstr(*name, "_dlink."))
            continue;
        add_part(arena, build, "cubin", *name);
        parts_add(arena, &build->parts, "module",
                  bytes_of(format(arena, "%.*s.cu", (int)strcspn(*name, "."), *name)));
        Process *disassembly =
            build->disassembly ? build->disassembly : start_disassembly(arena, build, *name);
        build->disassembly = NULL;
        parts_add(arena, &build->parts, "sass", finish_disassembly(build, disassembly));
    }
}
