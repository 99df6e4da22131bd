#include "toolchain/flags.h"

#include "base/fail.h"
#include "base/files.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { MOST_OPTIONS_FILES = 100, LARGEST_OPTIONS_FILE = 1 << 20 };

typedef enum {
    // These take a value.
    FOLDER,
    MACRO,
    FORCED_HEADER,
    LANGUAGE,
    STANDARD,
    ARCHITECTURE,
    HOST_FLAGS,
    ASSEMBLER_FLAGS,
    SETTING,
    IDLE_SETTING,
    // These take none. A * stands for any ending.
    SEPARATE,
    SWITCH,
    IDLE_SWITCH,
    HOST_SWITCH,
} Role;

// The first row that fits decides. Where a row has one flag, its first name is the one passed on.
static const struct {
    Role role;
    const char *names;
} FLAGS[] = {
    {FOLDER, "-I --include-path"},
    {FOLDER, "-isystem --system-include"},
    {FOLDER, "-iquote"},
    {FOLDER, "-idirafter"},
    {MACRO, "-D --define-macro"},
    {MACRO, "-U --undefine-macro"},
    {FORCED_HEADER, "-include --pre-include"},
    {LANGUAGE, "-x --x"},
    {STANDARD, "-std --std"},
    {ARCHITECTURE, "-arch --gpu-architecture -gencode --generate-code -code --gpu-code "
                   "--cuda-gpu-arch --offload-arch"},
    {HOST_FLAGS, "-Xcompiler --compiler-options"},
    {ASSEMBLER_FLAGS, "-Xptxas --ptxas-options"},
    {SETTING, "-rdc --relocatable-device-code"},
    {SETTING, "-ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -fmad --fmad -maxrregcount "
              "--maxrregcount -default-stream --default-stream -dopt --dopt "
              "-static-global-template-stub --static-global-template-stub"},
    {IDLE_SETTING, "-o --output-file -odir -MF -MT -MQ -ccbin --compiler-bindir -Xlinker "
                   "--linker-options -Xcudafe -Xfatbin -Xnvlink -Xclang -t --threads -cudart "
                   "--cudart -L --cuda-path -diag-suppress --diag-suppress -compress-mode"},
    {SEPARATE, "-dc --device-c -fgpu-rdc"},
    {SWITCH, "-G --device-debug -use_fast_math --use_fast_math -expt-relaxed-constexpr "
             "--expt-relaxed-constexpr -extended-lambda --extended-lambda -expt-extended-lambda "
             "--expt-extended-lambda -restrict --restrict -extra-device-vectorization "
             "--extra-device-vectorization"},
    {IDLE_SWITCH, "-c --compile -g* --debug -lineinfo --generate-line-info -W* --W* -w -pedantic* "
                  "-M* -l* -m64 -v -pipe -shared -keep --keep -forward-unknown* -fPI* -fpi* "
                  "-fvisibility* -fdiagnostics* -fstack-* -ptx --ptx -cubin --cubin -fatbin "
                  "--fatbin -res-usage --resource-usage"},
    {HOST_SWITCH, "-O* -march=* -mtune=* -mcpu=* -msse* -mssse3 -mavx* -mfma -mf16c -mbmi* -maes "
                  "-mpopcnt -pthread -ansi -fopenmp -fopenmp-simd -fpermissive -fwrapv -fcommon "
                  "-fno-strict-aliasing -ffast-math -fno-finite-math-only -ffp-contract=* "
                  "-fsigned-char -funsigned-char -fshort-enums -fms-extensions -fgnu89-inline "
                  "-fexceptions -fno-exceptions -fno-rtti -fcoroutines -funroll-loops "
                  "-ftemplate-depth=* -fconstexpr-*"},
};

typedef struct {
    Arena *arena;
    Unit *unit;
    const char *folder, *standard;
    Text preamble;
    Strings *left_out;
} Reader;

const char *path_from(Arena *arena, const char *folder, const char *path) {
    if (*path != '/') path = format(arena, "%s/%s", real_path(arena, folder), path);
    const char *real = real_path(arena, path);
    return real ? real : path;
}

// nvcc's lists have commas between their items, unless those are in quotes or after a backslash.
static Strings split_list(Arena *arena, const char *list) {
    Strings items = {0};
    for (const char *c = list; *c; c += *c == ',') {
        Text item = {.arena = arena};
        for (bool quoted = false; *c && (quoted || *c != ','); c++) {
            quoted ^= *c == '"';
            c += starts_with(c, "\\,");
            text_add_bytes(&item, c, 1);
        }
        strings_add(arena, &items, text_string(&item));
    }
    return items;
}

// The value of the flag `name` at words[*at], which moves on if that is a word of its own. Or NULL.
static const char *value_of(const Strings *words, size_t *at, const char *name) {
    if (!starts_with(words->items[*at], name)) return NULL;
    const char *rest = words->items[*at] + strlen(name);
    if (!*rest) return *at + 1 < words->count ? words->items[++*at] : "";
    if (*rest == '=') return rest + 1;
    bool joins = (strlen(name) == 2 && strchr("IDULx", name[1])) || same(name, "-isystem") ||
                 same(name, "-iquote") || same(name, "-idirafter");
    return joins ? rest : NULL;
}

static void expand(Arena *arena, const char *folder, Strings words, Strings *to, int *files) {
    for (size_t i = 0; i < words.count; i++) {
        const char *list = *words.items[i] == '@' ? words.items[i] + 1 : NULL;
        if (!list) list = value_of(&words, &i, "--options-file");
        if (!list) list = value_of(&words, &i, "-optf");
        if (!list) strings_add(arena, to, words.items[i]);
        Strings names = split(arena, list ? list : "", ',');
        EACH (name, names) {
            const char *path = path_from(arena, folder, *name);
            Bytes text;
            Strings more = {0};
            if (!read_file(arena, path, LARGEST_OPTIONS_FILE, &text))
                fail("cannot read the options file %s: %s. Configure the project again.", path,
                     strerror(errno));
            if (++*files > MOST_OPTIONS_FILES) fail("the options file %s includes itself.", path);
            if (!split_quoted(arena, text.data, &more))
                fail("a quotation mark is never closed in the options file %s.", path);
            expand(arena, folder, more, to, files);
        }
    }
}

Strings with_options_files(Arena *arena, const char *folder, Strings words) {
    Strings all = {0};
    expand(arena, folder, words, &all, &(int){0});
    return all;
}

static bool is_harmless(const char *text) {
    for (const char *c = text; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("_.=+-", *c)) return false;
    return true;
}

static void pass_on(Reader *reader, const char *prefix, const char *flag) {
    Arena *arena = reader->arena;
    if (is_harmless(flag))
        strings_add(arena, &reader->unit->flags, format(arena, "%s%s", prefix, flag));
    else
        strings_add_once(arena, reader->left_out, flag);
}

// The headers of the project's toolkit would not go with our nvcc, which finds its own.
static void take_folder(Reader *reader, const char *flag, const char *name) {
    Arena *arena = reader->arena;
    const char *path = path_from(arena, reader->folder, name);
    const char *top = same(name_of(path), "cccl") ? folder_of(arena, path) : path;
    if (is_file(join_path(arena, top, "crt/host_config.h")))
        reader->unit->uses_toolkit = true;
    else
        strings_add_once(arena, &reader->unit->settings.search, format(arena, "%s%s", flag, path));
}

static void take_macro(Reader *reader, const char *flag, const char *macro) {
    if (!*macro) return;
    if (is_harmless(macro) && (isalpha((unsigned char)*macro) || *macro == '_')) {
        pass_on(reader, flag, macro);
        return;
    }
    const char *line = arena_copy(reader->arena, macro, strcspn(macro, "\r\n"));
    const char *value = after(line, "=");
    text_add(&reader->preamble, "#undef %.*s\n\n", (int)strcspn(line, "(="), line);
    if (same(flag, "-D"))
        text_add(&reader->preamble, "#define %.*s %s\n\n", (int)strcspn(line, "="), line,
                 value ? value : "1");
}

static void take_header(Reader *reader, const char *name) {
    const char *path = path_from(reader->arena, reader->folder, name);
    text_add(&reader->preamble, "#include \"%s\"\n", is_file(path) ? path : name);
}

static void take_architectures(Reader *reader, const char *value) {
    for (const char *at = value; (at = after(at, "_"));) {
        const char *name = arena_copy(reader->arena, at, strspn(at, "0123456789af"));
        strings_add_once(reader->arena, &reader->unit->architectures, name);
    }
}

static void take_words(Reader *reader, Strings words, bool splits_lists);

static void take_value(Reader *reader, Role role, const char *flag, const char *value) {
    if (role == FOLDER) take_folder(reader, flag, value);
    if (role == MACRO) take_macro(reader, flag, value);
    if (role == FORCED_HEADER) take_header(reader, value);
    if (role == ARCHITECTURE) take_architectures(reader, value);
    if (role == STANDARD) reader->standard = value;
    if (role == LANGUAGE)
        reader->unit->settings.language = starts_with(value, "cu") ? LANGUAGE_CUDA
                                          : same(value, "c++")     ? LANGUAGE_CPP
                                          : same(value, "c")       ? LANGUAGE_C
                                                                   : LANGUAGE_NONE;
}

// What nvcc would hand to the host's compiler or to ptxas.
static void take_inner_flags(Reader *reader, Role role, const char *list) {
    Arena *arena = reader->arena;
    Strings items = split_list(arena, list), words = {0};
    EACH (item, items) split_quoted(arena, *item, &words);
    if (role == HOST_FLAGS) {
        take_words(reader, with_options_files(arena, reader->folder, words), false);
        return;
    }
    EACH (word, words) {
        if (starts_with(*word, "-O") || starts_with(*word, "-dlcm=") ||
            starts_with(*word, "-dscm=") || starts_with(*word, "-maxrregcount="))
            pass_on(reader, "-Xptxas=", *word);
        else if (!same(*word, "-v"))
            strings_add_once(arena, reader->left_out, format(arena, "-Xptxas=%s", *word));
    }
}

static bool take_switch(Reader *reader, Role role, const char *name, const char *word) {
    if (ends_with(name, "*") ? strncmp(word, name, strlen(name) - 1) != 0 : !same(word, name))
        return false;
    if (role == SEPARATE) pass_on(reader, "", "-rdc=true");
    if (role == SWITCH) pass_on(reader, "", word);
    if (role == HOST_SWITCH) pass_on(reader, "-Xcompiler=", word);
    return true;
}

static bool take_flag(Reader *reader, const Strings *words, size_t *at, bool splits_lists) {
    static Arena lasting;
    static Strings rows[COUNT_OF(FLAGS)];
    Arena *arena = reader->arena;
    for (size_t row = 0; row < COUNT_OF(FLAGS); row++) {
        Role role = FLAGS[row].role;
        if (!rows[row].count) rows[row] = split(&lasting, FLAGS[row].names, ' ');
        const char *first = rows[row].items[0];
        EACH (name, rows[row]) {
            if (role >= SEPARATE && take_switch(reader, role, *name, words->items[*at]))
                return true;
            const char *value = role < SEPARATE ? value_of(words, at, *name) : NULL;
            if (!value) continue;
            if (role == HOST_FLAGS || role == ASSEMBLER_FLAGS) {
                take_inner_flags(reader, role, value);
            } else if (role == SETTING) {
                const char *flag = same(first, "-rdc") ? first : *name;
                pass_on(reader, "", format(arena, "%s=%s", flag, value));
            } else {
                Strings items = splits_lists ? split_list(arena, value) : (Strings){&value, 1, 1};
                EACH (item, items) take_value(reader, role, first, *item);
            }
            return true;
        }
    }
    return false;
}

// Any other word is the compiler, a wrapper or an input.
static void take_words(Reader *reader, Strings words, bool splits_lists) {
    for (size_t i = 0; i < words.count; i++)
        if (*words.items[i] == '-' && !take_flag(reader, &words, &i, splits_lists))
            strings_add_once(reader->arena, reader->left_out, words.items[i]);
}

void take_flags(Arena *arena, Unit *unit, const char *folder, Strings command, Strings *left_out) {
    Reader reader = {arena, unit, folder, .preamble.arena = arena, .left_out = left_out};
    bool is_nvcc = false;
    EACH (word, command) is_nvcc |= same(name_of(*word), "nvcc");
    unit->uses_toolkit = is_nvcc;
    if (unit->settings.language == LANGUAGE_C && strstr(name_of(command.items[0]), "++"))
        unit->settings.language = LANGUAGE_CPP;
    take_words(&reader, with_options_files(arena, folder, command), is_nvcc);
    if (reader.preamble.size) unit->settings.preamble = text_string(&reader.preamble);
    if (!reader.standard) return;
    const char *year = after(reader.standard, "++");
    if (unit->settings.language == LANGUAGE_CUDA && year)
        pass_on(&reader, "", format(arena, "-std=c++%s", year));
    else if ((unit->settings.language == LANGUAGE_CPP) == (year != NULL))
        pass_on(&reader, "-Xcompiler=", format(arena, "-std=%s", reader.standard));
}
