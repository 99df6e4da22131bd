#!/usr/bin/env bash
# The bound on waste that the blank-page lessons use.
source tests/cli/lib.sh

wasteful() {
    answer=tests/answers/$1/wrong-$2.cu
    try "$BANK3" check "$1" --file "$answer" --backend cpu --timeout 30
    exits 1
}

wasteful 36 by-value
finds divergent-constant "sum += table.odds"
says "turns for each fragment, and this line wastes most. The limit is 40."

wasteful 37 a-run-for-each-thread
says "sectors for each point, and this line wastes most. The limit is 3."
says "Lanes 0 and 1 are 64 bytes apart."

wasteful 38 rock-in-one-bank
says "turns for each site and hour, and this line wastes most. The limit is 50."
says "Lanes 0 and 1 are 512 bytes apart, which puts them in the same bank."

mkdir -p "$work"/any/{lessons,solutions}
cp -R lessons/36-* "$work/any/lessons"
cp solutions/36-*.cu "$work/any/solutions"
sed -i 's/at_most_waste(call, MEMORY_CONSTANT/at_most_waste(call, MEMORY_ANY/' "$work"/any/lessons/36-*/check.c
try "$BANK3" check --course "$work/any" --lesson 36 --solution
exits 2
complains "MEMORY_CONSTANT, MEMORY_SHARED or MEMORY_GLOBAL"
