#!/bin/bash
# Compares the CPU time of a count in ranges of equal work with that of one count. Each range has a
# process of its own, as it would on a cluster.
# Usage: scripts/time-ranges.sh PATH_OF_QUEENS [N [RANGES [OPTION...]]]
set -euo pipefail
queens=${1:?Usage: $0 PATH_OF_QUEENS [N [RANGES [OPTION...]]]} n=${2:-21} ranges=${3:-64}
options=("${@:4}")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

count_whole() {
    "$queens" count "$n" "${options[@]}" --quiet >"$folder/whole"
}

count_ranges() {
    "$queens" plan "$n" "${options[@]}" --ranges "$ranges" --quiet | while read -r range; do
        "$queens" count "$n" "${options[@]}" --quiet --units "$range" --checkpoint "$folder/$range.ckpt"
    done
    "$queens" merge "$folder" --quiet >"$folder/merged"
}

# The user and system seconds of a function and all that it starts.
cpu_seconds() {
    local TIMEFORMAT='%U %S' LC_ALL=C
    { time "$1" 2>&3; } 3>&2 2>&1 | awk '{ print $1 + $2 }'
}

whole=$(cpu_seconds count_whole)
parts=$(cpu_seconds count_ranges)
cmp "$folder/whole" "$folder/merged"
awk -v n="$n" -v ranges="$ranges" -v whole="$whole" -v parts="$parts" 'BEGIN {
    printf "n = %d: one count %.2f s, %d ranges %.2f s of CPU time, %.3f times\n", n, whole, ranges, parts, parts / whole
}'
