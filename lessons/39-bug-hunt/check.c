#include "bank3/lesson.h"

#include <math.h>

enum { OFFSET, GAIN, BEND, SENSOR_VALUES };
enum { TAPS = 9 };

static void process(Call *call, int n) {
    const float *sensor = table_floats(call, "calibration", SENSOR_VALUES, 0.5F, 1.5F);
    const float *taps = table_floats(call, "weights", TAPS, 0.05F, 0.2F);
    float *limits = table_floats(call, "range", 2, 0.5F, 1);
    const float *volts = input_floats(call, "volts", n + TAPS - 1, -2, 4);
    float *motion = output_floats(call, "motion", n);
    value_int(call, "n", n);

    limits[0] = -limits[0];
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = 0; k < TAPS; k++) {
            double v = volts[i + k] - sensor[OFFSET];
            sum += taps[k] * sensor[GAIN] * v / (1 + sensor[BEND] * fabs(v) / 10);
        }
        motion[i] = (float)fmin(fmax(sum, limits[0]), limits[1]);
    }
}

void describe(Lesson *lesson) {
    lesson_entry_point(lesson, "process_trace");
    lesson_entry_file(lesson, "station.cu");
    lesson_usual_cases(lesson, process, 262145);
    // With the eight extra volts, this is one more than a block of 256 holds.
    lesson_case(lesson, process, 249);
    lesson_tolerance(lesson, 1e-4, 1e-4);
    require_constant_table(lesson);
    forbid_host_access(lesson);
    lesson_starter_fails_with(lesson, "host-access");
    lesson_starter_fails_with(lesson, "shared-race");
    lesson_starter_fails_with(lesson, "private-copy");
    lesson_starter_fails_with(lesson, "partial-copy");
}
