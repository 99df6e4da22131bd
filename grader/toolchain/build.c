#include "toolchain/build.h"

#include "base/digest.h"
#include "base/fail.h"
#include "base/files.h"
#include "base/scratch.h"
#include "toolchain/compile.h"
#include "toolchain/directives.h"
#include "toolchain/headers.h"
#include "toolchain/inputs.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// nvcc hands file names to a shell, so it only ever sees a copy with a harmless one.
static const char *harmless_name(Arena *arena, const char *path, Language language,
                                 const Strings *taken) {
    static const char *const endings[] = {
        [LANGUAGE_CUDA] = ".cu", [LANGUAGE_C] = ".c", [LANGUAGE_CPP] = ".cpp"};
    char *stem = format(arena, "%.60s", name_of(path));
    const char *ending = endings[language];
    if (ends_with(stem, ending)) stem[strlen(stem) - strlen(ending)] = '\0';
    for (char *c = stem; *c; c++)
        if (!isalnum((unsigned char)*c) && (*c != '-' || c == stem)) *c = '_';
    const char *name = format(arena, "%s%s", *stem ? stem : "_", ending);
    while (strings_have(taken, name)) name = format(arena, "_%s", name);
    return name;
}

static const char *key_of(Arena *arena, const Build *build) {
    const BuildRequest *request = &build->request;
    Strings facts = compile_command(arena, build), settings = compile_settings(arena, build);
    EACH (setting, settings) strings_add(arena, &facts, *setting);
    EACH (source, request->sources) strings_add(arena, &facts, source->text);
    strings_add(arena, &facts, request->appendix);
    strings_add(arena, &facts, request->toolkit->identity);
    strings_add(arena, &facts, "bank3 " BANK3_VERSION " " DISASSEMBLY_FLAGS);
    if (request->confined) strings_add(arena, &facts, "confined");
    if (request->plain) strings_add(arena, &facts, "plain");
    // A member is known by the folder that it was compiled in, which no two may share.
    EACH (member, request->members) strings_add(arena, &facts, member->folder);
    if (request->unit) {
        strings_add(arena, &facts, real_path(arena, request->sources.items->path));
        strings_add(arena, &facts, request->unit->preamble);
        EACH (flag, request->unit->search) strings_add(arena, &facts, *flag);
    }
    return digest_of_all(arena, facts.items, facts.count);
}

Build build_described(Arena *arena, BuildRequest request) {
    Build build = {.request = request};
    Language language = request.unit ? request.unit->language : LANGUAGE_CUDA;
    EACH (source, request.sources) {
        strings_add(arena, &build.origins, folder_of(arena, source->path));
        strings_add(arena, &build.names,
                    harmless_name(arena, source->path, language, &build.names));
    }
    return build;
}

// A project can take gigabytes, which must not push out the lessons' builds.
static const char *cache_of(Arena *arena, const BuildRequest *request) {
    return request->cache && request->may_be_large ? join_path(arena, request->cache, "programs")
                                                   : request->cache;
}

Build build_begin(Arena *arena, BuildRequest request) {
    Build build = build_described(arena, request);
    build.key = key_of(arena, &build);
    const char *cache = cache_of(arena, &request);
    if (cache && request.rebuild) cache_remove(arena, cache, build.key);

    Parts parts;
    if (cache && !request.rebuild && cache_load(arena, cache, build.key, &parts) &&
        inputs_unchanged(arena, &parts, &build.origins)) {
        build.parts = parts;
        build.folder = parts_get(&parts, "folder").data;
        build.cached = build.succeeded = build.is_reusable = true;
    }
    return build;
}

static void lay_out_sources(Arena *arena, const Build *build) {
    for (size_t i = 0; i < build->names.count; i++) {
        const char *text = with_linked_headers(arena, build, i);
        if (build->request.unit && build->request.unit->preamble)
            text = format(arena, "%s#line 1\n%s", build->request.unit->preamble, text);
        if (i == 0 && build->request.appendix)
            text = format(arena, "%s\n\n#line 1 \"" APPENDIX_NAME "\"\n%s", text,
                          build->request.appendix);
        write_file_or_fail(join_path(arena, build->folder, build->names.items[i]), bytes_of(text));
        const char *origin = real_path(arena, build->origins.items[i]);
        if (!origin || symlink(origin, format(arena, "%s/source%zu", build->folder, i)) != 0)
            fail("cannot link to %s: %s", build->origins.items[i], strerror(errno));
    }
}

static Strings own_folders(Arena *arena, const Build *build) {
    Strings folders = {0};
    EACH (origin, build->origins) strings_add(arena, &folders, real_path(arena, *origin));
    if (build->request.own_folder)
        strings_add(arena, &folders, real_path(arena, build->request.own_folder));
    return folders;
}

void build_compile(Arena *arena, Build *build) {
    if (build->cached) return;
    build->folder = build->request.folder ? build->request.folder : scratch_folder(arena, "build");
    const char *refusal = refuse_special_header(arena, build);
    if (refusal) {
        parts_add(arena, &build->parts, "output", bytes_of(refusal));
        return;
    }
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now); // the clock that stamps files
    lay_out_sources(arena, build);
    if (build->request.confined) {
        build->confinement = confine_tools(arena, build->request.toolkit, build->folder);
        Strings folders = own_folders(arena, build);
        EACH (folder, folders) strings_add(arena, &build->confinement->readable, *folder);
    }
    compile(arena, build);
    scratch_require_room();
    if (!build->succeeded) return;

    double started = (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
    build->is_reusable = list_inputs(arena, build, started);
    parts_add(arena, &build->parts, "folder", bytes_of(build->folder));
}

void build_finish(Arena *arena, Build *build) {
    if (build->cached || !build->succeeded) return;
    disassemble(arena, build);
    const char *cache = cache_of(arena, &build->request);
    if (!cache || !build->is_reusable) return;
    if (build->request.may_be_large)
        cache_store_large(cache, build->key, &build->parts);
    else
        cache_store(cache, build->key, &build->parts);
}

Build build_unoptimised(Arena *arena, const Build *optimised) {
    Build build = *optimised;
    build.request.unoptimised = true;
    build.request.cache = NULL;
    if (compile_ptx_again(arena, &build)) return build;
    build = build_begin(arena, build.request);
    build_compile(arena, &build);
    return build;
}

// We go on to read and quote such a file, and with #line a source can name any file at all.
static const char *own_path(Arena *arena, const Build *build, const char *name) {
    // A folder given with -I is the user's too, unless it is the toolkit's.
    Strings searched = user_folders(arena, build);
    EACH (folder, searched)
        if (!build->request.confined && starts_with(name, *folder) &&
            name[strlen(*folder)] == '/' && !is_file(join_path(arena, *folder, "cuda_runtime.h")))
            return format(arena, "%s", short_path(arena, name));
    const char *path = origin_path(arena, &build->origins, name);
    if (!path || !build->request.confined) return path;
    const char *real = real_path(arena, path);
    Strings folders = own_folders(arena, build);
    EACH (folder, folders)
        if (real && starts_with(real, format(arena, "%s/", *folder))) return path;
    return NULL;
}

const char *build_user_path(Arena *arena, const Build *build, const char *name) {
    EACH (member, build->request.members) {
        const char *path = *name == '/' ? build_user_path(arena, member, name) : NULL;
        if (path) return path;
    }
    if (starts_with(name, build->folder) && name[strlen(build->folder)] == '/')
        name += strlen(build->folder) + 1;
    while (starts_with(name, "./")) name += 2;
    for (size_t i = 0; i < build->names.count; i++)
        if (same(name, build->names.items[i])) return build->request.sources.items[i].path;
    return own_path(arena, build, name);
}

// A build that failed has listed none, and the linker's errors name no file.
static Strings guess_headers(Arena *arena, const Build *build) {
    Strings headers = {0};
    for (size_t i = 0; i < build->names.count; i++) {
        Mentions mentions = read_mentions(arena, build->request.sources.items[i].text);
        EACH (mention, mentions) {
            if (!mention->is_quoted) continue;
            const char *path =
                own_path(arena, build, format(arena, "source%zu/%s", i, mention->name));
            if (path && headers.count < 64) strings_add_once(arena, &headers, path);
        }
    }
    return headers;
}

Strings build_headers(Arena *arena, const Build *build) {
    if (!build->succeeded && build->names.count) return guess_headers(arena, build);
    Strings headers = {0}, lines = split(arena, parts_get(&build->parts, "includes").data, '\n');
    EACH (member, build->request.members) {
        Strings more = build_headers(arena, member);
        EACH (header, more) strings_add_once(arena, &headers, *header);
    }
    EACH (line, lines) {
        const char *path = after(*line, " ") ? own_path(arena, build, after(*line, " ")) : NULL;
        if (path) strings_add(arena, &headers, path);
    }
    return headers;
}

const char *build_identity(Arena *arena, const Build *build) {
    // With no lists to vouch for it, the build is identified by its folder, which never recurs.
    const char *facts[] = {build->key, parts_get(&build->parts, "includes").data,
                           parts_get(&build->parts, "other inputs").data,
                           build->is_reusable ? NULL : build->folder};
    return digest_of_all(arena, facts, COUNT_OF(facts));
}
