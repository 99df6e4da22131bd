// NVRTC is the real library on both back ends. It is asked for line numbers, and told where each
// line of its source is written in the student's files, so that findings can point there.
#include "runner/runner.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name; // as the grader knows it
    const char *text;
    Strings lines;
} File;

typedef struct {
    const File *file; // NULL when the line is in none
    size_t line;      // from 0
} Origin;

static LIST(File) files;
static const char *own_folder; // of the first file, as the grader knows it

void nvrtc_add_source(const Fields *line) {
    const char *text = read_text(&program.arena, field_text(line, "path"));
    if (!own_folder) own_folder = field_text(line, "folder");
    if (text)
        *PUSH(&program.arena, files) =
            (File){field_text(line, "name"), text, split(&program.arena, text, '\n')};
}

// A source that is one raw string is there word for word.
static Origin origin_of_whole(const char *source) {
    EACH (file, files) {
        const char *found = strstr(file->text, source);
        size_t line = 0;
        for (const char *c = file->text; found && c < found; c++) line += *c == '\n';
        if (found) return (Origin){file, line};
    }
    return (Origin){0};
}

// Any other has been put together. A line is looked for from where the last one was, up to its
// first character that a string would have to escape. One too short to tell apart has to be right
// there.
static Origin origin_of_line(Arena *arena, const char *line, Origin next) {
    enum { SHORTEST_DISTINCT = 8 };
    line = skip_spaces(line);
    line = arena_copy(arena, line, strcspn(line, "\"\\"));
    if (next.file && next.line < next.file->lines.count &&
        strstr(next.file->lines.items[next.line], line))
        return next;
    EACH (file, files) {
        for (size_t i = 0; strlen(line) >= SHORTEST_DISTINCT && i < file->lines.count; i++) {
            size_t at = (next.line + i) % file->lines.count;
            if (strstr(file->lines.items[at], line)) return (Origin){file, at};
        }
    }
    return (Origin){0};
}

// What is in none of the files keeps its own line, in a file of the program's name beside them.
static const char *with_origins(Arena *arena, const char *source, const char *name) {
    Text text = {.arena = arena};
    Strings lines = split(arena, source, '\n');
    Origin next = origin_of_whole(source);
    bool is_continued = false;
    for (size_t i = 0; i < lines.count; i++) {
        Origin origin = origin_of_line(arena, lines.items[i], next);
        bool moves = !is_continued && (!i || origin.file != next.file || origin.line != next.line);
        if (moves && origin.file)
            text_add(&text, "#line %zu \"%s\"\n", origin.line + 1, origin.file->name);
        if (moves && !origin.file)
            text_add(&text, "#line %zu \"%s/%s\"\n", i + 1, own_folder, name);
        text_add(&text, "%s\n", lines.items[i]);
        is_continued = ends_with(lines.items[i], "\\");
        next = origin.file ? (Origin){origin.file, origin.line + 1} : origin;
    }
    return text_string(&text);
}

EXPORT int nvrtcCreateProgram(void **made, const char *source, const char *name, int count,
                              const char *const *headers, const char *const *names) {
    Arena brief = {0};
    if (source && own_folder)
        source = with_origins(&brief, source,
                              name && *name && is_plain_path(name) ? name : "default_program");
    int result = REAL(nvrtcCreateProgram)(made, source, name, count, headers, names);
    arena_free(&brief);
    return record_failure(__func__, OP_OTHER, result);
}

// The "PTX", the "CUBIN" or the "ProgramLog". Empty when there is none.
static Bytes product_of(Arena *arena, void *compiled, const char *what) {
    size_t size = 0;
    ((int (*)(void *, size_t *))backend_function(format(arena, "nvrtcGet%sSize", what)))(compiled,
                                                                                         &size);
    char *bytes = arena_allocate(arena, size + 1);
    if (size)
        ((int (*)(void *, char *))backend_function(format(arena, "nvrtcGet%s", what)))(compiled,
                                                                                       bytes);
    return (Bytes){bytes, size};
}

// From "file(12): error: words", or from a line with no place.
static void add_first_error(Arena *arena, Line *line, const char *log) {
    Strings lines = split(arena, log, '\n');
    EACH (each, lines) {
        const char *words = after(*each, "error"), *place = strstr(*each, "): ");
        if (!words || !after(words, ": ")) continue;
        line_add(line, "string=%.1000s", after(words, ": "));
        while (place && place > *each && *place != '(') place--;
        if (!place || place > words) return;
        line_add(line, "file=%.*s", (int)(place - *each), *each);
        line_add(line, "line=%d", atoi(place + 1));
        return;
    }
}

EXPORT int nvrtcCompileProgram(void *compiled, int count, const char *const *options) {
    Arena brief = {0};
    Strings all = {0};
    for (int i = 0; options && i < count; i++) strings_add(&brief, &all, options[i]);
    if (!strings_have(&all, "-G") && !strings_have(&all, "--device-debug"))
        strings_add(&brief, &all, is_traced_or_experimental() ? "-G" : "-lineinfo");
    ApiCall call;
    call_begin(&call, __func__, OP_OTHER);
    int result = REAL(nvrtcCompileProgram)(compiled, (int)all.count, all.items);
    Bytes cubin = result ? (Bytes){0} : product_of(&brief, compiled, "CUBIN");
    if (cubin.size) modules_note_cubin(cubin, product_of(&brief, compiled, "PTX").data);
    if (result)
        add_first_error(&brief, &call.line, product_of(&brief, compiled, "ProgramLog").data);
    arena_free(&brief);
    return call_end(&call, result);
}

EXPORT int nvrtcGetLoweredName(void *compiled, const char *expression, const char **name) {
    ApiCall call;
    call_begin(&call, __func__, OP_OTHER);
    int result = REAL(nvrtcGetLoweredName)(compiled, expression, name);
    call_add_name(&call, result ? expression : *name);
    return call_end(&call, result);
}
