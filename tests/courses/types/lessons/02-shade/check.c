#include "bank3/lesson.h"

typedef struct {
    uint8_t level;
    int unlisted;
    unsigned glare;
} Spot;

static void shade(Call *call, int n) {
    const uint8_t *ramp = table_uint8s(call, "ramp", 8, 130, 200);
    const Spot *spots = input_structs(
        call, "spots", n,
        LESSON_STRUCT(Spot, LESSON_MEMBER(Spot, level, 0, 7), LESSON_MEMBER(Spot, glare, 10, 50)));
    uint8_t *shades = output_uint8s(call, "shades", n);
    value_int(call, "n", n);
    for (int i = 0; i < n; i++) shades[i] = (uint8_t)(ramp[spots[i].level] + spots[i].glare);
}

void describe(Lesson *lesson) {
    lesson_entry_point(lesson, "shade");
    lesson_usual_cases(lesson, shade, 5001);
    require_constant_table(lesson);
    lesson_starter_fails_with(lesson, "wrong-result");
}
