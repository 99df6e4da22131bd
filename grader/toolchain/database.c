#include "toolchain/database.h"

#include "base/fail.h"
#include "base/files.h"
#include "base/json_reader.h"
#include "toolchain/flags.h"

#include <errno.h>
#include <string.h>

#define MAKE_IT_AGAIN "Have CMake or bear write it again, on this machine."

enum { LARGEST_DATABASE = 256 << 20 };

typedef struct {
    Arena *arena;
    const char *path;
    size_t number; // of the entry being read
    Units units;
    Strings left_out;
} Database;

static _Noreturn void refuse_entry(const Database *database, const char *fault) {
    fail("%s is not a compile database, or is damaged: entry %zu %s. " MAKE_IT_AGAIN,
         database->path, database->number, fault);
}

static const char *string_of(const Database *database, const JsonValue *entry, const char *key) {
    const JsonValue *value = json_member(entry, key);
    if (!value || value->type != JSON_STRING)
        refuse_entry(database, format(database->arena, "has no \"%s\" string", key));
    return value->text;
}

static Strings words_of(const Database *database, const JsonValue *entry) {
    Strings words = {0};
    const JsonValue *arguments = json_member(entry, "arguments");
    if (arguments) {
        EACH (word, arguments->members) {
            if (word->type != JSON_STRING)
                refuse_entry(database, "has an argument that is not a string");
            strings_add(database->arena, &words, word->text);
        }
    } else if (!split_quoted(database->arena, string_of(database, entry, "command"), &words)) {
        refuse_entry(database, "has a quotation mark that is never closed");
    }
    if (!words.count) refuse_entry(database, "has an empty command");
    return words;
}

// CMake writes a target's objects to CMakeFiles/NAME.dir.
static const char *target_of(Arena *arena, const Strings *words) {
    for (size_t i = 1; i < words->count; i++)
        if (same(words->items[i - 1], "-o"))
            return between(arena, words->items[i], "CMakeFiles/", ".dir/");
    return NULL;
}

static bool is_blank(const char *path) {
    Arena brief = {0};
    const char *text = read_text(&brief, path);
    bool blank = text && !text[strspn(text, " \t\r\n")];
    arena_free(&brief);
    return blank;
}

static void read_entry(Database *database, const JsonValue *entry) {
    Arena *arena = database->arena;
    const char *file = string_of(database, entry, "file");
    const char *folder =
        path_from(arena, folder_of(arena, database->path), string_of(database, entry, "directory"));
    Strings words = words_of(database, entry);
    // bear also records the steps that nvcc starts, and the tests of a configure script.
    if (strstr(file, "tmpxft_") || strings_have(&words, "-D__NVCC__") ||
        strings_have(&words, "-E") || starts_with(name_of(file), "conftest."))
        return;
    if (!is_folder(folder))
        fail("%s was written on another machine, or its project has moved: there is no folder "
             "%.300s. " MAKE_IT_AGAIN,
             database->path, string_of(database, entry, "directory"));
    Unit unit = {.path = short_path(arena, path_from(arena, folder, file)),
                 .settings = {.language = language_of(file), .has_own_build = true},
                 .target = target_of(arena, &words)};
    EACH (known, database->units)
        if (same(known->path, unit.path) && same(known->target, unit.target)) return;
    if (unit.settings.language == LANGUAGE_NONE && !strings_have(&words, "-x")) return;
    take_flags(arena, &unit, folder, words, &database->left_out);
    if (unit.settings.language != LANGUAGE_NONE && !is_blank(unit.path))
        *PUSH(arena, database->units) = unit;
}

Units read_database(Arena *arena, const char *path) {
    Bytes text;
    JsonValue entries;
    if (!read_file(arena, path, LARGEST_DATABASE, &text))
        fail("cannot read %s: %s", path, strerror(errno));
    int line = read_json(arena, text, &entries);
    if (line) fail("%s is damaged: it stops being JSON on line %d. " MAKE_IT_AGAIN, path, line);
    if (entries.type != JSON_ARRAY)
        fail("%s is not a compile database, which is a list of commands. Name the "
             "project's " DATABASE_NAME ".",
             path);
    Database database = {.arena = arena, .path = path};
    EACH (entry, entries.members) {
        database.number++;
        read_entry(&database, entry);
    }

    const char *missing = NULL;
    bool has_cuda = false;
    EACH (unit, database.units) {
        // A program that loads its kernels, or leaves them to a library, has no .cu file.
        if (unit->settings.language != LANGUAGE_CUDA && !unit->uses_toolkit) continue;
        has_cuda |= is_file(unit->path);
        missing = unit->path;
    }
    if (!has_cuda && missing)
        fail("none of the CUDA files that %s lists is here, such as %.300s. " MAKE_IT_AGAIN, path,
             missing);
    if (!has_cuda)
        fail("%s lists no CUDA file. Turn CUDA on in the project's build, or name the .cu files. "
             "bear lists only what it sees compiled, so clean the build first.",
             path);
    Text flags = {.arena = arena};
    EACH (flag, database.left_out) text_add(&flags, " %.60s", *flag);
    if (flags.size)
        tell("these flags of %s are left out, and NVCCFLAGS can add them:%.600s", path,
             text_string(&flags));
    return database.units;
}
