#include "bank3/lesson.h"

enum { LAYERS = 6, CODES = 1 << 14 };

static void measure(Call *call, int n) {
    const float *weights = table_floats(call, "weights", LAYERS, 0.5F, 2);
    const float *curve = input_floats(call, "curve", CODES, 1, 100);
    int *readings = input_ints(call, "readings", LAYERS * n, 0, CODES - 1);
    float *energies = output_floats(call, "energies", n);
    value_int(call, "n", n);
    if (n == 1000)
        at_least_needed_lookups(call, MEMORY_ANY, LAYERS,
                                "The kernel has to look each reading up in the curve itself.");

    // Both ends of the curve are read in every call.
    readings[0] = 0;
    readings[LAYERS * n - 1] = CODES - 1;
    for (int i = 0; i < n; i++) {
        double energy = 0;
        for (int layer = 0; layer < LAYERS; layer++)
            energy += (double)weights[layer] * curve[readings[layer * n + i]];
        energies[i] = (float)energy;
    }
}

void describe(Lesson *lesson) {
    lesson_entry_point(lesson, "measure_energies");
    lesson_usual_cases(lesson, measure, 70001);
    lesson_tolerance(lesson, 0, 1e-5);
    require_constant_table(lesson);
    limit_constant_footprint(lesson, 2048);
    lesson_starter_fails_with(lesson, "constant-overflow");
}
