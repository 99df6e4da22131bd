// Each unit is built by a copy of this process, which leaves the build in a folder. Only its
// symbols stay in memory, so a project of any size fits.
#include "toolchain/objects.h"

#include "base/elf.h"
#include "base/fail.h"
#include "base/files.h"
#include "base/progress.h"
#include "base/scratch.h"
#include "base/usage.h"
#include "toolchain/compile.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define RESULT_NAME "result"

typedef struct {
    Unit *unit;
    BuildRequest like;
    const char *folder;
    Process *worker; // or NULL, once it is done
} Job;

static bool is_for_the_link(const char *flag, const char *previous) {
    if (same(previous, "-Xlinker") || same(previous, "-include")) return false;
    if (*flag == '-')
        return starts_with(flag, "-Xlinker=") ||
               (starts_with(flag, "-l") && flag[2] && !same(flag, "-lineinfo"));
    return language_of(flag) != LANGUAGE_NONE || ends_with(flag, ".o") || ends_with(flag, ".a") ||
           ends_with(flag, ".so");
}

static BuildRequest request_of(Arena *arena, const Unit *unit, BuildRequest like) {
    BuildRequest request = {.toolkit = like.toolkit,
                            .architecture = like.architecture,
                            .cache = like.cache,
                            .rebuild = like.rebuild,
                            .may_be_large = true,
                            .unit = &unit->settings};
    *PUSH(arena, request.sources) = read_source(arena, unit->path);
    EACH (flag, unit->flags) strings_add(arena, &request.flags, *flag);
    // sm_90a and its like have instructions of their own.
    EACH (name, unit->architectures)
        if (atoi(*name) == like.architecture && strpbrk(*name, "af"))
            strings_add(arena, &request.flags, format(arena, "-arch=sm_%s", *name));
    EACH (flag, like.flags)
        if (!is_for_the_link(*flag, flag == like.flags.items ? NULL : flag[-1]))
            strings_add(arena, &request.flags, *flag);
    return request;
}

static void work(void *context) {
    const Job *job = context;
    Arena arena = {0};
    BuildRequest request = request_of(&arena, job->unit, job->like);
    request.folder = join_path(&arena, job->folder, "build");
    if (!make_folders(request.folder)) fail_to_write(request.folder);
    Build build = {.folder = request.folder};
    const char *problem = request.sources.items->problem;
    // Its own build takes the file, so the fault is not the project's.
    if (problem && request.unit->has_own_build) fail("%s", problem);
    if (!problem) {
        build = build_begin(&arena, request);
        build_compile(&arena, &build);
        build_finish(&arena, &build);
    }
    remove_tree(request.folder);
    parts_add(&arena, &build.parts, "folder", bytes_of(build.folder));
    parts_add(&arena, &build.parts, "ending", bytes_of(format(&arena, "%d", build.ending)));
    cache_store_large(job->folder, RESULT_NAME, &build.parts);
}

static void add_symbols(Arena *arena, ObjectFile *object, Bytes file) {
    Arena brief = {0};
    ElfSymbols symbols = {0};
    read_elf_symbols(&brief, file, SHT_SYMTAB, &symbols);
    EACH (symbol, symbols)
        if (ELF64_ST_BIND(symbol->entry.st_info) != STB_LOCAL)
            strings_add(arena,
                        symbol->entry.st_shndx == SHN_UNDEF ? &object->needed : &object->defined,
                        format(arena, "%s", symbol->name));
    arena_free(&brief);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void collect(Arena *arena, const Job *job) {
    Arena brief = {0};
    Parts parts = {0};
    ObjectFile object = {.architecture = job->like.architecture, .folder = job->folder};
    if (!cache_load(&brief, job->folder, RESULT_NAME, &parts)) {
        scratch_require_room();
        const char *said = between(arena, text_string(&job->worker->output), "error: ", "\n");
        object.trouble = said ? said
                         : process_succeeded(job->worker)
                             ? format(arena, "its code is over %d MB. Inspect its object file.",
                                      LARGEST_ENTRY >> 20)
                             : "its build was stopped.";
    }
    object.succeeded = parts_get(&parts, "program").size > 0;
    EACH (part, parts)
        if (same(part->name, "program") || same(part->name, "cubin"))
            add_symbols(arena, &object, part->bytes);
    if (object.defined.count)
        qsort(object.defined.items, object.defined.count, sizeof(char *), compare_names);
    *PUSH(arena, job->unit->objects) = object;
    arena_free(&brief);
}

const ObjectFile *object_of(const Unit *unit, int architecture) {
    EACH (object, unit->objects)
        if (object->architecture == architecture) return object;
    return NULL;
}

bool defines(const ObjectFile *object, const char *symbol) {
    return object && object->defined.count &&
           bsearch(&symbol, object->defined.items, object->defined.count, sizeof(char *),
                   compare_names);
}

void compile_units(Project *project, const Selection *units, BuildRequest like) {
    Arena *arena = project->arena, brief = {0};
    LIST(Job) jobs = {0};
    EACH (unit, *units)
        if (!object_of(*unit, like.architecture))
            *PUSH(&brief, jobs) = (Job){*unit, like, scratch_folder(arena, "unit"), NULL};
    Progress progress = progress_begin();
    for (size_t started = 0, done = 0, cores = core_count(); done < jobs.count;) {
        for (; started < jobs.count && started - done < cores; started++)
            jobs.items[started].worker =
                process_start(&brief, (Command){.argv = ARGV("a copy of bank3"),
                                                .function = work,
                                                .context = &jobs.items[started]});
        process_poll();
        EACH (job, jobs) {
            if (!job->worker || job->worker->running) continue;
            collect(arena, job);
            job->worker = NULL;
            done++;
            progress_show(&progress, (double)done / (double)jobs.count,
                          format(&brief, "built, %zu of %zu files", done, jobs.count));
        }
    }
    progress_hide(&progress);
    arena_free(&brief);
}

static Build load_build(Arena *arena, const Unit *unit, BuildRequest like) {
    const ObjectFile *object = object_of(unit, like.architecture);
    if (object->trouble) fail("%s could not be built: %s", unit->path, object->trouble);
    Build build = build_described(arena, request_of(arena, unit, like));
    if (!cache_load(arena, object->folder, RESULT_NAME, &build.parts))
        fail("the build of %s is gone from %s. Try again.", unit->path, object->folder);
    build.folder = parts_get(&build.parts, "folder").data;
    build.ending = (Ending)atoi(parts_get(&build.parts, "ending").data);
    build.succeeded = object->succeeded;
    build.cached = true;
    return build;
}

// The cubin of a unit that was compiled for linking gives way to the linked one, which comes last
// and has the name of the first such unit.
static void gather_device_code(Arena *arena, Build *program) {
    Parts parts = {0};
    Bytes first_linked = {0};
    EACH (member, program->request.members) {
        bool is_linked = links_device_code(arena, member);
        EACH (part, member->parts) {
            if (ends_with(part->name, "ptx") ||
                (!is_linked && (same(part->name, "cubin") || same(part->name, "sass"))))
                *PUSH(arena, parts) = *part;
            if (!same(part->name, "module")) continue;
            Bytes name = bytes_of(join_path(arena, member->folder, part->bytes.data));
            if (!is_linked) parts_add(arena, &parts, "module", name);
            if (is_linked && !first_linked.size) first_linked = name;
        }
    }
    EACH (part, program->parts)
        parts_add(arena, &parts, part->name,
                  same(part->name, "module") && first_linked.size ? first_linked : part->bytes);
    program->parts = parts;
}

// A compile database names no libraries, but these are known by their functions' names.
static const char *library_flag(const char *symbol) {
    static const char *const libraries[][2] = {
        {"cublasLt", "-lcublasLt"}, {"cublas", "-lcublas"},
        {"cufft", "-lcufft"},       {"curand", "-lcurand"},
        {"cusolver", "-lcusolver"}, {"cusparse", "-lcusparse"},
        {"nvrtc", "-lnvrtc"},       {"cu", "-lcuda"}};
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (starts_with(symbol, libraries[i][0]) &&
            isupper((unsigned char)symbol[strlen(libraries[i][0])]))
            return libraries[i][1];
    bool is_openmp = starts_with(symbol, "omp_") || starts_with(symbol, "GOMP_") ||
                     starts_with(symbol, "__kmpc_");
    return is_openmp ? "-Xcompiler=-fopenmp" : NULL;
}

Build build_selection(Arena *arena, Project *project, const Selection *units, bool links,
                      BuildRequest like) {
    compile_units(project, units, like);
    EACH (unit, *units)
        if (!links || !object_of(*unit, like.architecture)->succeeded)
            return load_build(arena, *unit, like);

    BuildRequest request = {.toolkit = like.toolkit,
                            .architecture = like.architecture,
                            .cache = like.cache,
                            .rebuild = like.rebuild,
                            .may_be_large = true};
    EACH (unit, *units) {
        Build member = load_build(arena, *unit, like);
        *PUSH(arena, request.members) = member;
        EACH (flag, member.request.flags)
            if (same(*flag, "-rdc=true") || starts_with(*flag, "-arch="))
                strings_add_once(arena, &request.flags, *flag);
        EACH (symbol, object_of(*unit, like.architecture)->needed) {
            const char *library = project->database ? library_flag(*symbol) : NULL;
            EACH (other, *units)
                if (library && defines(object_of(*other, like.architecture), *symbol))
                    library = NULL;
            if (library) strings_add_once(arena, &request.flags, library);
        }
    }
    EACH (flag, like.flags)
        if (!same(*flag, "-x=cu")) strings_add(arena, &request.flags, *flag);
    Build program = build_begin(arena, request);
    build_compile(arena, &program);
    build_finish(arena, &program);
    program.cached = true;
    gather_device_code(arena, &program);
    return program;
}
