#include "bank3/lesson.h"

#include <string.h>

enum { AGES = 16 };

static void project(Call *call, int n, int years) {
    const float *births = table_floats(call, "births", AGES, 0.1F, 0.5F);
    const float *survival = table_floats(call, "survival", AGES - 1, 0.5F, 0.95F);
    const float *fish = input_floats(call, "fish", n * AGES, 10, 1000);
    array_has_shape(call, n, AGES);
    value_int(call, "years", years);
    float *totals = output_floats(call, "totals", n);
    value_int(call, "n", n);
    if (call_is_timed(call)) return;

    for (int lake = 0; lake < n; lake++, fish += AGES) {
        float now[AGES];
        memcpy(now, fish, sizeof now);
        for (int year = 0; year < years; year++) {
            float young = 0;
            for (int age = 0; age < AGES; age++) young += births[age] * now[age];
            for (int age = AGES - 1; age > 0; age--) now[age] = survival[age - 1] * now[age - 1];
            now[0] = young;
        }
        for (int age = 0; age < AGES; age++) totals[lake] += now[age];
    }
}

static void few_years(Call *call, int n) {
    project(call, n, 2 + call_number(call) % 3);
}

static void one_year(Call *call, int n) {
    project(call, n, 1);
}

static void ten_years(Call *call, int n) {
    project(call, n, 10);
}

void describe(Lesson *lesson) {
    lesson_entry_point(lesson, "project_stocks");
    lesson_usual_cases(lesson, few_years, 5001);
    // Over 1,024 blocks of 256, so a launch with its two sizes exchanged fails.
    lesson_case(lesson, one_year, 262145);
    lesson_timed_case(lesson, ten_years, 1 << 20);
    lesson_tolerance(lesson, 0, 1e-4);
    require_constant_table(lesson);
    limit_addresses_per_warp(lesson, 1);
    limit_sectors_per_request(lesson, 6);
    lesson_starter_fails_with(lesson, "uncoalesced");
}
