#include "bank3/lesson.h"

#include <math.h>

enum { AIR_KEPT, FROM_ROCK, ROCK_KEPT, FROM_AIR, SHARES };
enum { LAYERS = 60, HOTTEST = 70 };

static void simulate(Call *call, int n, int hours) {
    double *layers = input_doubles(call, "layers", LAYERS * SHARES, 0, 1);
    array_has_shape(call, LAYERS, SHARES);
    const double *sun = input_doubles(call, "sun", hours * n, 5, 65);
    array_has_shape(call, hours, n);
    value_int(call, "hours", hours);
    double *warmth = output_doubles(call, "warmth", n);
    value_int(call, "n", n);

    // What the air or the rock keeps and what it takes come to a little under 1: some heat is lost.
    for (int k = 0; k < LAYERS * SHARES; k += SHARES) {
        double *layer = &layers[k];
        layer[FROM_ROCK] = 0.01 + 0.02 * layer[FROM_ROCK];
        layer[AIR_KEPT] = 1 - layer[FROM_ROCK] - 0.002 * layer[AIR_KEPT];
        layer[FROM_AIR] = 0.1 + 0.3 * layer[FROM_AIR];
        layer[ROCK_KEPT] = 1 - layer[FROM_AIR] - 0.01 * layer[ROCK_KEPT];
    }
    if (call_is_timed(call)) return;

    // The rock is still cold in the first hour, so a call of one hour is quick to work out.
    double first_hour = 1;
    for (int k = 0; k < LAYERS; k++) first_hour *= layers[k * SHARES + AIR_KEPT];
    for (int i = 0; i < n; i++) {
        if (hours == 1) {
            warmth[i] = first_hour * sun[i];
            continue;
        }
        double rock[LAYERS] = {0}, air = 0;
        for (int hour = 0; hour < hours; hour++) {
            air = fmin(air + sun[hour * n + i], HOTTEST);
            for (size_t k = 0; k < LAYERS; k++) {
                const double *layer = &layers[k * SHARES];
                double in = air;
                air = layer[AIR_KEPT] * in + layer[FROM_ROCK] * rock[k];
                rock[k] = layer[ROCK_KEPT] * rock[k] + layer[FROM_AIR] * in;
            }
            warmth[i] += air;
        }
    }
}

static void few_hours(Call *call, int n) {
    simulate(call, n, call_random(call, 4, 7));
}

static void half_a_day(Call *call, int n) {
    enum { HOURS = 12 };
    simulate(call, n, HOURS);
    // Of the sun alone, since layers that are passed by value do not count as reads.
    at_least_needed_reads(call, MEMORY_ANY, 4, "A kernel has to take each site through the hours.");
    count_reads_for_each(call, "site and hour", n * HOURS);
    at_most_waste(call, MEMORY_CONSTANT, 50.0 * n * HOURS,
                  "Have all the lanes of a warp work on the same layer at the same time.");
    at_most_waste(call, MEMORY_SHARED, 50.0 * n * HOURS,
                  "If the rock's temperatures are in shared memory, put those of neighbouring "
                  "sites side by side, one layer after another.");
    at_most_waste(call, MEMORY_GLOBAL, 50.0 * n * HOURS,
                  "If the rock's temperatures are in global memory, put those of neighbouring "
                  "sites side by side, one layer after another.");
}

// In one hour, the count does not depend on whether a thread keeps the layers for the next.
static void one_hour(Call *call, int n) {
    simulate(call, n, 1);
    count_reads_for_each(call, "site", n);
    at_most_reads(call, MEMORY_ANY, 2 * 2000.0 * n,
                  "A site needs 241 doubles in an hour, and each counts as two values. Keep all "
                  "the lanes of a warp busy.");
}

static void two_days(Call *call, int n) {
    simulate(call, n, 48);
}

void describe(Lesson *lesson) {
    lesson_entry_point(lesson, "simulate_stores");
    lesson_usual_cases(lesson, few_hours, 2049);
    lesson_case(lesson, half_a_day, 2001);
    lesson_case(lesson, two_days, 129);
    // Over 1,024 blocks of 256, so a launch with its two sizes exchanged fails.
    lesson_case(lesson, one_hour, 262145);
    lesson_timed_case(lesson, two_days, 1 << 18);
    lesson_has_par(lesson);
    lesson_tolerance(lesson, 0, 1e-10);
    require_kernel_work(lesson);
    lesson_starter_fails_with(lesson, "wrong-result");
}
