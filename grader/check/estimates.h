// Estimating the time of a lesson's timed case with no GPU. The CPU runs a sample of each large
// launch's blocks, in a runner of its own, and estimate/ scales the counts up. Whatever goes wrong
// in that run only costs the number: it never reaches the judge.
#pragma once

#include "report/outcome.h"
#include "run/launch.h"

typedef struct {
    const Course *course;
    const Machine *machine;
    const Lesson *lesson;
    unsigned seconds; // that a call of the check gets
    bool reuse;       // what the cache holds
} SampleSetup;

typedef struct {
    SampleSetup setup;
    const Build *build;
    const char *key;
    Runner *runner; // NULL when nothing had to run
    Parts parts;
    bool is_repeatable; // known once it has finished
    bool skips_work;    // so no time would mean anything, not even a GPU's
} Sample;

// A program that sizes its grid by them has to be told the profile's. 0 with no usable profile.
double sampled_multiprocessors(Arena *arena, const Course *course);
// Returns at once, so that the sample runs beside the check's own passes.
Sample sample_begin(Arena *arena, SampleSetup setup, const Build *build);
void sample_stop(Sample *sample);
Costs sample_finish(Arena *arena, Sample *sample, const DeviceCode *code);

// Of the starter or the solution, which seldom change, so it gives only what the cache keeps: the
// total, or why there is none.
Costs estimate_version(Arena *arena, SampleSetup setup, const char *file);

bool ran_out_of_time(const Record *run);
// What estimate/ makes of any run on the CPU, sampled or not.
Costs costs_of_run(Arena *arena, const Course *course, int architecture, const DeviceCode *code,
                   const Record *run);
