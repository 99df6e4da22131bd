#include "bank3/lesson.h"

#include <math.h>

enum { ISOTOPES = 5 };

static const double HALF_LIFE[ISOTOPES] = {9.97, 20.36, 67.71, 109.77, 360.4};

static void age(Call *call, int n) {
    int isotope = call_number(call) % ISOTOPES;
    value_int(call, "isotope", isotope);
    const float *ages = input_floats(call, "ages", n, 0, 5 * (float)HALF_LIFE[isotope]);
    float *left = output_floats(call, "left", n);
    float *waits = output_floats(call, "waits", n);
    value_int(call, "n", n);

    // One table in bank 3 is enough, and it may serve only one of the two outputs. If its index
    // is looked up too, the second wrong entry is sometimes the right one again.
    if (call_number(call) == 1)
        at_least_needed_reads(call, MEMORY_CONSTANT, 0.25,
                              "What the kernel looks up in bank 3 has to be the isotope's "
                              "half-life or its decay rate.");
    // Well over one output in two. A stray update in place can leave an output right.
    if (call_number(call) == 2)
        at_least_needed_reads(call, MEMORY_NOT_CONSTANT, 0.8,
                              "The kernel has to work out both outputs from the ages.");

    for (int i = 0; i < n; i++) {
        left[i] = (float)exp2(-ages[i] / HALF_LIFE[isotope]);
        waits[i] = (float)(10 * HALF_LIFE[isotope] - ages[i]);
    }
}

void describe(Lesson *lesson) {
    lesson_entry_point(lesson, "age_doses");
    lesson_usual_cases(lesson, age, 70001);
    lesson_tolerance(lesson, 0, 1e-4);
    require_own_constant_table(lesson);
    lesson_starter_fails_with(lesson, "dynamic-initialiser");
}
