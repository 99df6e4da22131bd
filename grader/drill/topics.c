// Which drills go with a lesson, or with the name of a kind.
#include "drill/drill.h"

#include "base/fail.h"

#include <strings.h>

enum {
    ADDRESSES = DRILL_BIT(DRILL_ADDRESSES),
    MEMORY = DRILL_BIT(DRILL_MEMORY),
    UPLOAD = DRILL_BIT(DRILL_UPLOAD),
    BANK_TURNS = DRILL_BIT(DRILL_BANKS),
    TURNS = DRILL_BIT(DRILL_TURNS) | DRILL_BIT(DRILL_FASTER_TURNS),
    SECTORS = DRILL_BIT(DRILL_SECTORS) | DRILL_BIT(DRILL_FASTER_SECTORS),
};

static unsigned topics_of_finding(Kind kind) {
    switch (kind) {
    case KIND_COUNT: return 0;
    case KIND_DIVERGENT_CONSTANT: return TURNS;
    case KIND_LARGE_FOOTPRINT:
    case KIND_TOO_MANY_READS: return DRILL_BIT(DRILL_FASTER_CACHE);
    case KIND_UNCOALESCED: return SECTORS;
    case KIND_BANK_CONFLICT: return BANK_TURNS;
    case KIND_LOCAL_COPY: return MEMORY | DRILL_BIT(DRILL_FASTER_LOCAL);
    case KIND_SHARED_RACE: return MEMORY | TURNS;
    case KIND_INVALID_SYMBOL:
    case KIND_COPY_OUT_OF_RANGE: return UPLOAD;
    default: break;
    }
    unsigned symptoms = KINDS[kind].symptom | KINDS[kind].explains;
    return (symptoms & SYMPTOM_UNREAD ? MEMORY : 0) | (symptoms & SYMPTOM_UNSET ? UPLOAD : 0);
}

unsigned topics_of_lesson(const Lesson *lesson) {
    const Rules *rules = &lesson->rules;
    unsigned topics = 0;
    EACH (name, lesson->starter_findings) topics |= topics_of_finding(kind_named(*name));
    if (rules->most_addresses) topics |= TURNS;
    if (rules->most_sectors > 0) topics |= SECTORS;
    if (rules->most_turns > 0) topics |= BANK_TURNS;
    if (topics) return topics;
    if (rules->constant_table || rules->own_constant_table) return MEMORY | UPLOAD;
    // With no rule on memory, it is about choosing one if it is timed, and else about indices.
    return lesson->timed_case.function
               ? TURNS | SECTORS | BANK_TURNS | DRILL_BIT(DRILL_FASTER_LOCAL)
               : ADDRESSES;
}

static unsigned topics_of_kind(Arena *arena, const char *kind) {
    unsigned topics = 0;
    Strings kinds = {0};
    for (DrillTopic topic = 0; topic < DRILL_TOPIC_COUNT; topic++) {
        if (strcasecmp(kind, drill_kind(topic)) == 0) topics |= DRILL_BIT(topic);
        strings_add_once(arena, &kinds, drill_kind(topic));
    }
    if (topics) return topics;
    Text names = {.arena = arena};
    EACH (each, kinds) text_add(&names, " %s", *each);
    fail("KIND (--kind) cannot be '%.60s'. It takes one or more, with commas between, of:%s", kind,
         text_string(&names));
}

unsigned topics_of_kinds(Arena *arena, const char *list) {
    Strings kinds = split(arena, list, ',');
    unsigned topics = kinds.count ? 0 : topics_of_kind(arena, list);
    EACH (kind, kinds) topics |= topics_of_kind(arena, skip_spaces(*kind));
    return topics;
}
