// From the options to what the commands work on.
#include "cli/options.h"

#include "base/fail.h"

#include <stdlib.h>
#include <string.h>

enum { SECONDS_FOR_A_CALL = 5 };

Strings split_like_shell(Arena *arena, const char *text) {
    Strings words = {0};
    for (const char *c = text; *(c = skip_spaces(c));) {
        Text word = {.arena = arena};
        char quote = 0;
        for (; *c && (quote || (*c != ' ' && *c != '\t')); c++) {
            if (quote ? *c == quote : *c == '"' || *c == '\'') {
                quote = (char)(quote ? 0 : *c);
                continue;
            }
            if (*c == '\\' && c[1] && (!quote || (quote == '"' && strchr("\"\\$`", c[1])))) c++;
            text_add_bytes(&word, c, 1);
        }
        if (quote) fail("a %c is opened and never closed in: %s", quote, text);
        strings_add(arena, &words, text_string(&word));
    }
    return words;
}

Request request_for(Arena *arena, const Options *options, const Course *course,
                    const LessonFiles *lesson, const char *file) {
    Request request = {.course = course,
                       .wishes = options->wishes,
                       .seconds =
                           options->seconds ? (unsigned)options->seconds : SECONDS_FOR_A_CALL,
                       .lesson = lesson,
                       .seeding = options->has_seed ? SEED_GIVEN : SEED_REMEMBERED,
                       .seed = options->seed,
                       .always_run = options->fresh,
                       .confined = options->confined,
                       .timed = true};
    strings_add(arena, &request.files, file);
    return request;
}

const char *command_words(Arena *arena, const char *command, int lesson) {
    return format(arena, getenv("BANK3_FROM_MAKE") ? "make %s LESSON=%d" : "bank3 %s --lesson %d",
                  command, lesson);
}

const char *lesson_named(const Options *options) {
    size_t allowed = options->lesson ? 0 : 1;
    if (options->words.count > allowed)
        fail("what is '%.60s'? Name one lesson, and give a file with --file.",
             options->words.items[allowed]);
    return options->words.count ? options->words.items[0] : options->lesson;
}

static bool names_lesson(Arena *arena, const Course *course, const char *piece,
                         const LessonFiles *lesson) {
    Strings ends = split(arena, piece, '-');
    uint64_t first, last;
    if (ends.count != 2 || !parse_number(ends.items[0], &first) ||
        !parse_number(ends.items[1], &last))
        return find_lesson(arena, course, piece) == lesson;
    if (first > last) fail("the lessons %s run backwards. Put the smaller number first.", piece);
    return lesson >= find_lesson(arena, course, ends.items[0]) &&
           lesson <= find_lesson(arena, course, ends.items[1]);
}

// A range may have spaces around its dash, and a word processor makes that an en dash.
static Strings pieces_of(Arena *arena, const char *list) {
    Text plain = {.arena = arena};
    while (*list) {
        const char *next = skip_spaces(list);
        size_t dash = *next == '-' ? 1 : starts_with(next, "\u2013") ? strlen("\u2013") : 0;
        text_add_bytes(&plain, dash ? "-" : *list == ',' ? " " : list, 1);
        list = dash ? skip_spaces(next + dash) : list + 1;
    }
    return split(arena, text_string(&plain), ' ');
}

LessonList parse_lessons(Arena *arena, const Course *course, const char *list) {
    Strings pieces = pieces_of(arena, list ? list : "");
    LessonList chosen = {0};
    EACH (lesson, course->lessons) {
        bool named = !list;
        EACH (piece, pieces)
            named = (**piece && names_lesson(arena, course, *piece, lesson)) || named;
        if (named) *PUSH(arena, chosen) = lesson;
    }
    if (!chosen.count) fail("the list of lessons is empty. Write it like this: 1-7,9");
    return chosen;
}
