#!/usr/bin/env bash
# A blank-page lesson shows the solution's time as a par, and keeps the student's best.
source tests/cli/loop-lib.sh
mkdir -p "$course"/{lessons,solutions,exercises}
cp -R lessons/19-broadcast "$course/lessons"
cp solutions/19-broadcast.cu "$course/solutions"
sed -i '/limit_addresses/d; /lesson_timed_case/a lesson_has_par(lesson);' "$course"/lessons/*/check.c
check() {
    cp "$1" "$course/exercises/19-broadcast.cu"
    try "$BANK3" check 19 --course "$course" --backend "${ONLY_BACKEND:-cpu}" --timeout 60
}
list() { try "$BANK3" list --course "$course" "$@"; }
slow=lessons/19-broadcast/starter.cu
# Estimates of the same program are equal, but a GPU's times vary from run to run.
tie="Yours takes as long as the par." near_par='(0\.9|1\.0)[0-9]'
if [ "${ONLY_BACKEND-}" = gpu ]; then tie=${tie%.} near_par='[01]\.[0-9]{2}'; fi

check solutions/rivals/19/global.cu
exits 1
list --format json
prints '"best_times": []'

check $slow
exits 0
omits "starter "
prints "Yours is slower than the par"
omits "best"
list
holds grep -qE 'passed, best [1-9][0-9]+\.[0-9]{2} times par$' "$work/out"

check solutions/19-broadcast.cu
prints "$tie"
prints "That is your best so far. It was"
best=$(awk '$1 == "yours" { print $2 }' "$work/out")

check $slow
prints "Your best is $best ms."
list
holds grep -qE "passed, best $near_par times par\$" "$work/out"
list --format json
prints " at n = 480000\", \"answer_us\": "

# A handout has no solution, so it has only the student's own times.
rm "$course"/solutions/*
check $slow
omits " par"
prints "Your best is $best ms."

# A grid that covers every checked call, but an eighth of the timed one, gets no time.
sed 's/EACH = 8/EACH = 1/; s/i += gridDim.x \* blockDim.x/i = n/; s/<<<blocks/<<<2048/' \
    solutions/36-gene-finder.cu >"$answer"
try "$BANK3" check 36 --file "$answer" --backend "${ONLY_BACKEND:-cpu}" --timeout 60
exits 0
says "its kernels store only about 1"
omits " ms "
