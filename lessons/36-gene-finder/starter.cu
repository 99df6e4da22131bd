// Lesson 36: Which fragments are genes?
//
// Some runs of six DNA bases, or hexamers, are commoner inside genes than outside. A gene finder
// scores a fragment by adding up the odds of every hexamer in it.
//
// A base is a number from 0 to 3. A fragment has 64 of them, packed 16 to a word with the first in
// the lowest bits, so base p of fragment i is
//
//     fragments[4 * i + p / 16] >> 2 * (p % 16) & 3
//
// A hexamer starts at each p from 0 to 58, and may cross from one word into the next. Its number,
// from 0 to 4,095, is base(p) + 4 * base(p + 1) + 16 * base(p + 2) + ... + 1024 * base(p + 5).
// scores[i] is the sum of odds[number] over the 59 hexamers of fragment i.
//
// Your task: write the kernel and the host code, with the table in the memory that you think best.

#include <cuda_runtime.h>

constexpr int HEXAMERS = 4096, WORDS = 4, WINDOWS = 59;

// The check calls this several times, with new values each time. The arrays are in host memory.
// There are n fragments, from one to about 260,000, and their bases are as good as random. A call
// with four million is timed, but has no say in the verdict.
extern "C" void score_fragments(const float *odds, const unsigned *fragments, float *scores,
                                int n) {
    // Your code goes here.
}
