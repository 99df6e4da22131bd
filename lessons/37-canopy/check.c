#include "bank3/lesson.h"

enum { MOST_POINTS = 4000000 };

static void survey(Call *call, int n, int rows, int columns) {
    const float *ground = input_floats(call, "ground", rows * columns, 200, 300);
    array_has_shape(call, rows, columns);
    value_int(call, "rows", rows);
    value_int(call, "columns", columns);
    float *x = input_floats(call, "x", n, 0, (float)columns - 0.01F);
    float *y = input_floats(call, "y", n, 0, (float)rows - 0.01F);
    const float *z = input_floats(call, "z", n, 280, 340);
    float *heights = output_floats(call, "heights", n);
    value_int(call, "n", n);
    if (call_is_timed(call)) return;

    // The last point lies in the map's last square, so that a copy which stops short shows.
    x[n - 1] = (float)columns - 0.5F;
    y[n - 1] = (float)rows - 0.5F;
    for (int i = 0; i < n; i++) {
        float height = z[i] - ground[(int)y[i] * columns + (int)x[i]];
        heights[i] = height > 0 ? height : 0;
    }
}

static void small_map(Call *call, int n) {
    survey(call, n, call_random(call, 20, 50), call_random(call, 60, 90));
    if (n == 1000)
        at_least_needed_lookups(call, MEMORY_ANY, 0.8,
                                "A kernel has to look up the ground under each point.");
}

// Larger than constant memory, and than a block's shared memory on any GPU.
static void large_map(Call *call, int n) {
    survey(call, n, 301, 257);
    count_reads_for_each(call, "point", n);
    at_most_reads(call, MEMORY_ANY, 100.0 * n,
                  "A point needs its three coordinates and one square of the map. Keep all the "
                  "lanes of a warp busy, and copy no more of the map than a block will use.");
    at_most_waste(call, MEMORY_CONSTANT, 0.5 * n,
                  "The lanes of a warp have points all over the map. Keep it in a memory that can "
                  "serve many addresses at once.");
    at_most_waste(call, MEMORY_GLOBAL, 3.0 * n,
                  "The reads of the map have to be scattered, but the rest need not be. Give "
                  "neighbouring threads neighbouring points.");
}

static void whole_forest(Call *call, int n) {
    survey(call, n, 2000, 2000);
}

void describe(Lesson *lesson) {
    lesson_entry_point(lesson, "measure_canopy");
    lesson_usual_cases(lesson, small_map, 5001);
    lesson_case(lesson, large_map, 262145);
    // The timed call's two sizes are checked apart, so that slices of the map do not take too long.
    lesson_case(lesson, whole_forest, 1001);
    lesson_case(lesson, small_map, MOST_POINTS);
    lesson_timed_case(lesson, whole_forest, MOST_POINTS);
    lesson_has_par(lesson);
    lesson_tolerance(lesson, 1e-3, 0);
    require_kernel_work(lesson);
    lesson_starter_fails_with(lesson, "wrong-result");
}
