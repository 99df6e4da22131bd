// For the lessons on speed: a warp's lanes against the addresses that they read, and the times.
#include "report/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 32, MOST_ROWS = 8, LABEL_WIDTH = 14 };

typedef struct {
    uint32_t active;
    uint64_t offsets[LANES];
} Warp;

static Warp read_warp(const char *lanes) {
    Warp warp = {0};
    for (int lane = 0; lane < LANES && lanes && *lanes; lane++, lanes = after(lanes, ",")) {
        if (*lanes != '-') warp.active |= 1U << lane;
        warp.offsets[lane] = strtoull(lanes, NULL, 10);
    }
    return warp;
}

// Those among `lanes` that read the lowest address.
static uint32_t lowest(const Warp *warp, uint32_t lanes, uint64_t *offset) {
    uint32_t readers = 0;
    for (int lane = 0; lane < LANES; lane++) {
        if (!(lanes >> lane & 1) || (readers && warp->offsets[lane] > *offset)) continue;
        if (warp->offsets[lane] != *offset) readers = 0;
        *offset = warp->offsets[lane];
        readers |= 1U << lane;
    }
    return readers;
}

static void put_row(const Page *page, const char *label, const Warp *warp, uint32_t readers,
                    char mark, const char *style) {
    put(page, NULL, "  %-*s", LABEL_WIDTH - 2, label);
    for (int lane = 0; lane < LANES; lane++)
        if (readers >> lane & 1)
            put(page, style, " %c", mark);
        else if (warp->active >> lane)
            put(page, FAINT, " %c", warp->active >> lane & 1 ? '.' : ' ');
    put(page, NULL, "\n");
}

static const char *caption(Arena *arena, const LoadCount *load, const Warp *warp,
                           bool takes_turns) {
    int lanes = __builtin_popcount(warp->active);
    if (load->space == SPACE_LOCAL)
        return "In local memory each lane reads a separate copy of its own";
    if (load->distinct_most > 1)
        return format(arena, "%" PRIu64 " addresses, %s", load->distinct_most,
                      takes_turns ? "which the constant cache serves one after another"
                                  : "in a memory that can serve several at once");
    if (lanes < LANES)
        return format(arena, "One address, with %d of the %d lanes taking part", lanes, LANES);
    return takes_turns ? "One address for the whole warp: a single broadcast"
                       : "One address for the whole warp";
}

void report_warp_lanes(const Page *page, const LoadCount *load) {
    Warp warp = read_warp(load->lanes);
    bool takes_turns =
        !load->generic && (load->space == SPACE_CONSTANT || load->space == SPACE_PARAMETER);
    const char *style = !takes_turns ? CYAN : load->distinct_most > 1 ? RED : GREEN;
    put(page, FAINT, "  %-*s", LABEL_WIDTH - 1, "lane");
    for (int lane = 0; lane < LANES; lane += 4)
        put(page, FAINT, "%-*d", lane + 4 < LANES ? 8 : 0, lane);
    put(page, NULL, "\n");

    uint32_t left = warp.active;
    for (uint64_t row = 0, offset = 0; left; row++) {
        uint32_t readers = lowest(&warp, left, &offset);
        bool is_rest = row + 1 == MOST_ROWS && readers != left;
        put_row(page,
                is_rest ? format(page->arena, "%" PRIu64 " more", load->distinct_most - row)
                        : format(page->arena, "byte %" PRIu64, offset),
                &warp, is_rest ? left : readers, is_rest ? '+' : '#', style);
        left &= is_rest ? 0 : ~readers;
    }
    put(page, NULL, "  %s.\n", caption(page->arena, load, &warp, takes_turns));
}

void report_warp_read(const Page *page, const LoadCount *load) {
    if (!load->lanes) return;
    put(page, NULL, "\nOne of your warps at line %d, reading %s%s memory:\n", load->place.line,
        *load->symbol && load->space != SPACE_PARAMETER
            ? format(page->arena, "`%s` in ", load->symbol)
            : "",
        space_name(load->space));
    report_warp_lanes(page, load);
}

static void put_comparison(const Page *page, Timing own, Timing other, const char *name) {
    double ratio = MAX(own.median, other.median) / MIN(own.median, other.median);
    // One slow run can make any two overlap, so that alone is no tie.
    bool is_noise = own.least < other.most && other.least < own.most && ratio < 1.25;
    if (ratio < 1.05)
        put(page, NULL, "  Yours takes as long as the %s.\n", name);
    else if (is_noise)
        put(page, NULL, "  Yours takes as long as the %s, within the spread of the runs.\n", name);
    else if (own.median < other.median)
        put(page, NULL, "  Yours is %.1f times as fast as the %s.\n", ratio, name);
    else
        put(page, NULL, "  Yours is slower than the %s: it takes %.1f times as long.\n", name,
            ratio);
}

// A version with no time has a problem, or else the course does not have it.
static void put_bars(const Page *page, const Outcome *outcome, const Timing times[VERSION_COUNT]) {
    enum { LONGEST_BAR = 40 };
    bool has_par = outcome->evidence->lesson->has_par;
    const char *const names[] = {"starter", "yours", has_par ? "par" : "solution"};
    double longest = 0;
    for (Version i = 0; i < VERSION_COUNT; i++) longest = MAX(longest, times[i].median);
    for (Version i = has_par ? VERSION_YOURS : 0; i < VERSION_COUNT; i++) {
        if (times[i].problem) {
            put(page, NULL, "  %-8s ", names[i]);
            put_wrapped(page, 11, format(page->arena, "has no time: %s", times[i].problem));
        }
        if (times[i].median <= 0) continue;
        size_t length = MAX(1, (size_t)(LONGEST_BAR * (times[i].median / longest)));
        put(page, NULL, "  %-8s %8.3f ms  ", names[i], times[i].median);
        put(page, i == VERSION_YOURS ? CYAN : FAINT, "%s",
            (char *)memset(arena_allocate(page->arena, length), '#', length));
        put(page, NULL, "\n");
    }
    for (Version i = 0; i < VERSION_COUNT; i++)
        if (i != VERSION_YOURS && times[i].median > 0 && times[VERSION_YOURS].median > 0)
            put_comparison(page, times[VERSION_YOURS], times[i], names[i]);
    if (!outcome->best.method) return;
    double best = outcome->best.microseconds;
    if (outcome->time.microseconds < best)
        put(page, GREEN, "  That is your best so far. It was %.3f ms.\n", best / 1000);
    else
        put(page, NULL, "  Your best is %.3f ms.\n", best / 1000);
}

void report_speed(const Page *page, const Outcome *outcome) {
    const Timings *timings = &outcome->timings;
    const Costs *own = &outcome->costs[VERSION_YOURS];
    if (!own->profile) return;
    Timing times[VERSION_COUNT] = {0};
    put(page, NULL, "\n");
    if (timings->problem) put(page, NULL, "Not timed: %s.\n", timings->problem);
    if (timings->each.count) {
        put(page, NULL, "Time in kernels (n = %d, median of %u; it has no say in the verdict):\n",
            timings->n, timings->rounds);
        memcpy(times, timings->each.items, timings->each.count * sizeof *times);
        put_bars(page, outcome, times);
    }
    if (own->no_estimate) {
        put_wrapped(page, 0, format(page->arena, "No estimate of its time: %s.", own->no_estimate));
        return;
    }
    if (outcome->machine.runs != RUNS_ON_GPU) {
        put(page, NULL, "Estimated time in kernels (n = %d; it has no say in the verdict):\n",
            outcome->evidence->lesson->timed_case.smallest);
        for (Version i = 0; i < VERSION_COUNT; i++)
            times[i] = (Timing){outcome->costs[i].microseconds / 1000,
                                .problem = outcome->costs[i].no_estimate};
        put_bars(page, outcome, times);
    } else {
        put(page, NULL, "Where an estimate says that the time goes:\n");
    }
    const KernelCost *kernel = costliest_kernel(own);
    if (kernel) {
        put(page, NULL, "  ");
        put_wrapped(page, 2, format(page->arena, "%s(): %s", kernel->label, kernel->reason));
        report_costly_lines(page, outcome->evidence, kernel);
    }
    put(page, NULL, "  ");
    put_wrapped(page, 2,
                format(page->arena, "This is %s.", estimate_label(page->arena, own->profile)));
}
