#include "report/report.h"

#include "base/fail.h"

#include <stdlib.h>

static Bytes report_of(Arena *arena, const Outcome *outcome, bool as_json) {
    char *data = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&data, &size);
    if (stream && as_json) report_json(arena, stream, outcome);
    if (stream && !as_json) report_text(arena, stream, outcome, NULL);
    if (!stream || fclose(stream) != 0) fail("there is no memory left for the report");
    Bytes report = {arena_copy(arena, data, size), size};
    free(data);
    return report;
}

Bytes text_report_of(Arena *arena, const Outcome *outcome) {
    return report_of(arena, outcome, false);
}

Bytes json_report_of(Arena *arena, const Outcome *outcome) {
    return report_of(arena, outcome, true);
}
