// A program or library of several files, each of which is compiled by itself: the files that the
// user names, those of a source folder, or those of a compile database.
#pragma once

#include "toolchain/build.h"

// What came of compiling a unit for one architecture.
typedef struct {
    int architecture;
    const char *folder; // that holds the build
    bool succeeded;
    const char *trouble;     // why there is no build, not even a failed one; or NULL
    Strings defined, needed; // symbols, of host and device. The first are sorted
} ObjectFile;

typedef struct {
    const char *path;
    UnitSettings settings;
    Strings flags;         // for nvcc. None has a character that means anything to a shell
    Strings architectures; // of its own build: "75", "90a"
    const char *target;    // CMake's name for what it is part of, or NULL
    bool is_spare;         // it is built only if the others need more
    bool uses_toolkit;     // its own build gives it to nvcc, or gives it CUDA's headers
    LIST(ObjectFile) objects;
} Unit;

typedef LIST(Unit) Units;

typedef struct {
    Arena *arena;
    const char *database; // or NULL
    Units units;
} Project;

// A path is a source, a folder of them, a compile database or a folder that has one.
Project *open_project(Arena *arena, Strings paths, bool all_are_cuda);
// Makes every unit spare but those of the target or the file of this name.
void narrow_project(Project *project, const char *name);
// Its target's name, or else its path.
const char *program_name(const Unit *unit);
// Of the architectures that the project's own build makes, the one to show on this machine.
int nearest_architecture(const Project *project, const Toolkit *toolkit, int machine);

// By its ending. LANGUAGE_NONE for any other file.
Language language_of(const char *path);
bool mentions_main(const char *path);
