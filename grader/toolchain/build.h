// From source to a loadable program, its PTX, its machine code and its disassembly.
#pragma once

#include "base/cache.h"
#include "base/process.h"
#include "toolchain/source.h"
#include "toolchain/toolkit.h"
#include "toolchain/trace.h"

// The name under which the compiler reports errors in BuildRequest.appendix.
#define APPENDIX_NAME "bank3-appendix"

typedef enum { LANGUAGE_CUDA, LANGUAGE_C, LANGUAGE_CPP, LANGUAGE_NONE } Language;

// How one file of a project is compiled, besides its flags.
typedef struct {
    Language language;
    Strings search;       // "-I/path", "-isystem/path" and so on, with any characters
    const char *preamble; // directives to put in front of it, or NULL
    bool has_own_build;   // which gave the flags
} UnitSettings;

typedef struct Build Build;

typedef struct {
    const Toolkit *toolkit;
    Sources sources;
    const char *appendix; // code to add after the first source, or NULL
    Strings flags;        // for nvcc
    int architecture;
    const char *cache; // or NULL
    bool rebuild;      // whatever the cache holds for it is thrown away
    bool confined;     // the compiler reads only the toolkit, the sources' folders and own_folder
    const char *own_folder; // or NULL
    bool may_be_large;      // it is a user's own program, and no lesson's answer
    bool plain;             // by nvcc alone, with none of our shortcuts
    bool unoptimised;       // with -G, to be run on the CPU and never disassembled

    // A project is built in two steps. See objects.h.
    const UnitSettings *unit; // with it, the one source's "program" is an object file
    const char *folder;       // to build that in
    struct {
        Build *items;
        size_t count, capacity;
    } members; // objects to link, in place of sources
} BuildRequest;

struct Build {
    BuildRequest request;
    Strings origins; // the folder of each source
    Strings names;   // and the name of its copy
    const char *key;
    bool cached, succeeded;
    bool is_replayed;   // nvcc's steps were run one by one
    bool is_reusable;   // its lists of inputs would show any change
    Ending ending;      // of the step that failed
    const char *folder; // where the compiler ran, as it appears in paths
    // "output" (the compiler's), "program", and for each module "ptx", "cubin" and "sass",
    // and in "module" the name of the source's copy.
    // From sm_100 on, also the "older output" and "older ptx" that sm_90 would have had.
    Parts parts;
    Trace trace;
    Process *disassembly;
    Confinement *confinement; // or NULL
};

// With its names, and nothing yet done.
Build build_described(Arena *arena, BuildRequest request);
// Looks in the cache, and compiles nothing.
Build build_begin(Arena *arena, BuildRequest request);
// Compiles, unless the cache had it. The program can then run while it is being disassembled.
void build_compile(Arena *arena, Build *build);
// Waits for the disassembly, and fills the cache.
void build_finish(Arena *arena, Build *build);

// The same program with PTX that is not optimised, for the CPU alone. It is not cached.
Build build_unoptimised(Arena *arena, const Build *optimised);

// The user's path for a file that the compiler named, or NULL when it is not one of theirs.
const char *build_user_path(Arena *arena, const Build *build, const char *name);
// The student's own headers that the build included.
Strings build_headers(Arena *arena, const Build *build);
// Changes with the sources and with everything that they include and are linked with.
const char *build_identity(Arena *arena, const Build *build);
