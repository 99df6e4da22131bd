#!/usr/bin/env bash
# Arguments that are bytes, doubles or structs, or that are changed in place.
# shellcheck disable=SC2016 # the backquotes are the report's own
source tests/cli/lib.sh
solution=tests/courses/types/solutions/01-tint.cu
check() {
    try "$BANK3" check 1 --course tests/courses/types --file "$answer" --seed 7 --timeout 100 \
        --backend "${ONLY_BACKEND:-cpu}" "$@"
}

# The names of a struct and its members are the student's, and its padding is not compared.
edit 's/Filter/Lens/g; s/\bshare\b/part/; s/unsigned char/uint8_t/; 1i #include <cstdint>'
check
exits 0

edit 's/^    int index;/&\n    int spare;/'
check
exits 1
prints 'void tint(const Filter *filters, unsigned char *pixels, double *levels,'
prints "Each Change in \`changes\` has to be the starter's 12 bytes."

while IFS='@' read -r change line words; do
    edit -E "$change"
    check
    exits 1
    finds wrong-result "$line"
    says "$words"
done <<'END'
s/index = i;/index = __brev(__popc(i));/@extern "C"@changes[1].index is -2147483648, expected 1
s/floor \+ filter/floor - filter/@floor -@with `+` in place of `-`
s/floor \+ filter.gain/floor + (float)filter.gain/@extern "C"@levels[0] is
/cudaMemcpy\(pixels/d@extern "C"@nothing was written to `pixels`
s/d_pixels, pixels, n,/d_pixels, pixels, n - 1,/@n - 1@only 999 of the 1000 bytes
s/d_levels, n \* sizeof\(double\), cuda/d_levels, n * sizeof(float), cuda/@sizeof(float)@only 4000 of the 8000 bytes of `levels`
END

edit ''
ONLY_BACKEND=cpu check --case 3
prints "filters[0].mask to filters[3].gain, of 8 values = "
prints "floor = 0.1"
holds [ "$(grep -c '^  pixels\(\[0\]\)\? ' "$work/out")" = 2 ]
prints "changes[0].share"

# A table of bytes, an input of structs, and an output of bytes.
solution=tests/courses/types/solutions/02-shade.cu
shade() {
    edit -E "$1"
    try "$BANK3" check 2 --course tests/courses/types --file "$answer" --seed 7 --timeout 100 \
        --backend "${ONLY_BACKEND:-cpu}"
}

# Each value is in its range, and a member that is not listed is 0.
shade 's/^    shades\[i\] =/    if (!spot.unlisted \&\& spot.level <= 7 \&\& spot.glare - 10 <= 40 \&\& table[spot.level] - 130u <= 70)\n&/'
exits 0

shade 's/^    int unlisted;/&\n    int spare;/'
exits 1
says 'void shade(const unsigned char *ramp, const Spot *spots, unsigned char *shades, int n)'
prints "Each Spot in \`spots\` has to be the starter's 12 bytes."

while IFS='@' read -r change kind line words; do
    shade "$change"
    exits 1
    finds "$kind" "$line"
    says "$words"
done <<'END'
s/__constant__/__device__/@not-constant@table[spot@never reads `ramp` from constant memory
s/\+ spot.glare/+ 30/@wrong-result@extern "C"@spots[0].level
s/d_shades, n, cuda/d_shades, n - 1, cuda/@wrong-result@n - 1@only 999 of the 1000 bytes of `shades`
END
