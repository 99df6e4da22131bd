#include "bank3/lesson.h"

enum { HEXAMERS = 4096, WORDS = 4, WINDOWS = 59, LARGEST = 262145 };

static void score(Call *call, int n) {
    const float *odds = input_floats(call, "odds", HEXAMERS, -1, 1);
    const unsigned *word = input_unsigneds(call, "fragments", WORDS * n, 0, 0xffffffffU);
    array_has_shape(call, n, WORDS);
    float *scores = output_floats(call, "scores", n);
    value_int(call, "n", n);
    if (call_is_timed(call)) return;

    // Far fewer than 59, so that a table of longer runs of bases will do too.
    if (n == 1000)
        at_least_needed_reads(call, MEMORY_ANY, 12,
                              "A kernel has to look the hexamers up and add their odds.");
    // Only here is a block's copy of the table a small part of the work, whatever the grid.
    if (n == LARGEST) {
        count_reads_for_each(call, "fragment", n);
        at_most_reads(call, MEMORY_ANY, 1000.0 * n,
                      "A fragment needs its four words and 59 lookups. Keep all the lanes of a "
                      "warp busy, and let any copy of the table serve many fragments.");
        at_most_waste(call, MEMORY_CONSTANT, 40.0 * n,
                      "Lanes that want different entries take turns there, in a lookup or in a "
                      "copy. Put the table in a memory that can serve many at once.");
    }

    for (int i = 0; i < n; i++, word += WORDS) {
        for (int first = 0; first < WINDOWS; first++) {
            int k = first / 16;
            uint64_t bases = word[k] | (k + 1 < WORDS ? (uint64_t)word[k + 1] << 32 : 0);
            scores[i] += odds[bases >> 2 * (first % 16) & (HEXAMERS - 1)];
        }
    }
}

void describe(Lesson *lesson) {
    lesson_entry_point(lesson, "score_fragments");
    lesson_usual_cases(lesson, score, LARGEST);
    lesson_timed_case(lesson, score, 1 << 22);
    lesson_has_par(lesson);
    lesson_tolerance(lesson, 1e-3, 1e-4);
    require_kernel_work(lesson);
    lesson_starter_fails_with(lesson, "wrong-result");
}
