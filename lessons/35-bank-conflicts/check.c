#include "bank3/lesson.h"

enum { CRYSTALS = 32, TERMS = 32 };

static void calibrate(Call *call, int n) {
    const float *curves = input_floats(call, "curves", CRYSTALS * TERMS, -1, 1);
    array_has_shape(call, CRYSTALS, TERMS);
    const int *crystals = input_ints(call, "crystals", n, 0, CRYSTALS - 1);
    const float *pulses = input_floats(call, "pulses", n, -1, 1);
    float *energies = output_floats(call, "energies", n);
    value_int(call, "n", n);
    if (call_is_timed(call)) return;

    count_reads_for_each(call, "hit", n);
    at_least_reads(call, MEMORY_SHARED, (double)TERMS * n,
                   "Each hit needs the 32 terms of its crystal's curve, and each term has to come "
                   "from the block's copy in shared memory.");
    if (n == 1000)
        at_least_needed_reads(call, MEMORY_SHARED, TERMS / 2.0,
                              "The energies have to come from the terms in shared memory.");
    if (n == 5001)
        at_most_reads(call, MEMORY_SHARED, 3.0 * TERMS * n,
                      "Lanes that are idle have no conflicts, but they do no work either. Give "
                      "all 32 lanes of a warp a hit each.");

    for (int i = 0; i < n; i++) {
        double t = pulses[i], last = 0, before = 0;
        for (int k = TERMS - 1; k > 0; k--) {
            double next = 2 * t * last - before + curves[crystals[i] * TERMS + k];
            before = last;
            last = next;
        }
        energies[i] = (float)(t * last - before + curves[(size_t)crystals[i] * TERMS]);
    }
}

void describe(Lesson *lesson) {
    lesson_entry_point(lesson, "calibrate_hits");
    lesson_usual_cases(lesson, calibrate, 5001);
    // Over 1,024 blocks of 256, so a launch with its two sizes exchanged fails.
    lesson_case(lesson, calibrate, 262145);
    lesson_timed_case(lesson, calibrate, 1 << 22);
    lesson_tolerance(lesson, 2e-3, 1e-4);
    require_kernel_work(lesson);
    limit_turns_per_shared_request(lesson, 2);
    lesson_starter_fails_with(lesson, "bank-conflict");
}
