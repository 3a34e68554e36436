#!/bin/bash
# Measures this machine and writes results/. Run it on a machine that is otherwise idle.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

usage() {
    cat <<'TEXT'
Usage: scripts/results.sh [OPTION...] [SECTION...]

Each section writes the page of its name. All but the last are run, if none is named.

  counts          The counts to n = 22, with times and verdicts
  engines         Each engine and kernel on one thread, and their ratios to the baselines
  scaling         One count on T threads against T separate processes, and bench --scaling
  bench           The benchmark, with more runs while it is noisy. A result with a warning is not kept
  variants        The variants against textbook searches, and their largest counts
  compare         The solvers' race
  estimate        The calibration of queens estimate
  large           The count of n = 24 and its record, in about a core-hour

  --classic PATH  A textbook bitmask search, to time beside the engines
  --slice PATH    A one-thread prototype of the colour split, likewise
                  Each is called with n, and must print Q(n) as one of its words
  --rounds R      Timings of each command, of which the median counts [default: 3]
  --quick         Small boards and few runs, to try the script. Needs --out
  --out DIR       Write into DIR [default: results/]

QUEENS names the program, if it is not to be built. A wrong count from any program stops
the script, and a section that fails leaves its old files alone.
TEXT
}

fail() {
    echo "error: $2" >&2
    exit "$1"
}

root=$(cd "$(dirname "$0")/.." && pwd)
all_sections=(counts engines scaling bench variants compare estimate)
sections=() classic='' slice='' rounds=3 quick='' out=''
while (($#)); do
    case $1 in
    --classic | --slice | --rounds | --out)
        (($# > 1)) || fail 2 "$1 needs a value"
        printf -v "${1#--}" %s "$2"
        shift
        ;;
    --quick) quick=--quick ;;
    -h | --help) usage && exit ;;
    counts | engines | scaling | bench | variants | compare | estimate | large) sections+=("$1") ;;
    *) fail 2 "there is no option or section '$1'; see --help" ;;
    esac
    shift
done
((${#sections[@]})) || sections=("${all_sections[@]}")
[[ $rounds =~ ^[1-9][0-9]*$ ]] || fail 2 "--rounds must be a whole number above 0"
[[ -z $quick || -n $out ]] || fail 2 "--quick gives no figures to keep: name another folder with --out"
for baseline in "$classic" "$slice"; do
    [[ -z $baseline ]] || command -v "$baseline" >/dev/null || fail 2 "cannot run $baseline"
done

if [[ -z ${QUEENS:-} ]]; then
    cargo build --release --quiet --manifest-path "$root/Cargo.toml"
    QUEENS=${CARGO_TARGET_DIR:-$root/target}/release/queens
fi
QUEENS=$(realpath "$(command -v "$QUEENS")")
mkdir -p "${out:=$root/results}"
scratch=$(mktemp -d)
trap 'jobs -pr | xargs -r kill; rm -r "$scratch"' EXIT
# A section writes here, and its files replace the old ones only once it has succeeded.
pages=$scratch/pages
mkdir "$pages"

if [[ $quick ]]; then
    last_n=16 all_n=13 split_n=15 vector_n=16 dfs_scaling_n=14 split_scaling_n=16 large_n=16
else
    last_n=22 all_n=16 split_n=18 vector_n=20 dfs_scaling_n=17 split_scaling_n=20 large_n=24
fi

# info LABEL: one line of `queens info`.
info() {
    "$QUEENS" info | sed -n "s/^$1  *//p"
}

# heading TITLE: the top of a page, which says what made it and where.
heading() {
    local call="scripts/results.sh${quick:+ $quick}"
    [[ $section != engines ]] || call+="${classic:+ --classic PATH}${slice:+ --slice PATH}"
    ((rounds == 3)) || call+=" --rounds $rounds"
    cat <<TEXT
# $1

\`$call $section\` wrote this page on $(date -u +%F), with queens $(info version).
CPU: $(info CPU). Cores: $(info cores). Kernels: $(info 'kernels available'). System: $(uname -sm).

TEXT
}

# shown ARGUMENT...: shows a call of queens in the page, and makes it where the page's files go.
shown() {
    # shellcheck disable=SC2016
    printf '```sh\nqueens %s\n```\n\n' "$*"
    (cd "$pages" && "$QUEENS" "$@") >"$scratch/output"
}

# timed KEY COPIES COMMAND...: notes how long these copies of the command take, side by side.
# Each must print the count in $right.
timed() {
    local key=$1 copies=$2 start=$EPOCHREALTIME pids=() copy
    shift 2
    for ((copy = 0; copy < copies; copy++)); do
        "$@" >"$scratch/count.$copy" &
        pids+=($!)
    done
    for copy in "${!pids[@]}"; do
        wait "${pids[copy]}" || fail 1 "$* failed"
    done
    echo "$((${EPOCHREALTIME/./} - ${start/./}))" >>"$scratch/times.$key"
    for copy in "${!pids[@]}"; do
        grep -qw "$right" "$scratch/count.$copy" || fail 1 "$* did not print $right"
    done
}

# median KEY: of the times noted, in seconds.
median() {
    sort -n "$scratch/times.$1" |
        awk '{ time[NR] = $1 } END { print (time[int((NR + 1) / 2)] + time[int(NR / 2) + 1]) / 2e6 }'
}

# An awk function: a number to three digits or more, without an exponent.
figure='function figure(x,   digits) {
    for (digits = 0; digits < 9 && x * 10 ^ digits < 99.95; digits++) continue
    return sprintf("%." digits "f", x)
}'

# quotient A B
quotient() {
    awk -v a="$1" -v b="$2" "$figure"' BEGIN { print figure(a / b) }'
}

counts() {
    heading "The counts to n = $last_n"
    shown count "1..$last_n" --format csv --plot counts.svg
    cat <<'TEXT'
Each count is made once, and then compared with OEIS A000170. Times leave out the program's start.

![Time against n](counts.svg)

| n | Q(n) | engine | kernel | threads | seconds | verdict |
|--:|--:|---|---|--:|--:|---|
TEXT
    awk -F, "$figure"'
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        {
            printf "| %s | %s | %s | %s | %s | %s | %s |\n", $at["n"], $at["count"], $at["engine"],
                $at["kernel"], $at["threads"], figure($at["seconds"]), $at["published"]
        }' "$scratch/output"
}

# side_by_side N CONTENDER...: a table of times. A contender is ENGINE/KERNEL, classic or slice.
side_by_side() {
    local n=$1 contender baselines=() baseline right row
    shift
    right=$("$QUEENS" count "$n" --quiet)
    for _ in $(seq "$rounds"); do
        for contender; do
            case $contender in
            */*) timed "$n.${contender/\//.}" 1 "$QUEENS" count "$n" --quiet --threads 1 \
                --engine "${contender%/*}" --kernel "${contender#*/}" ;;
            *) timed "$n.$contender" 1 "${!contender}" "$n" ;;
            esac
        done
    done

    printf '\n## n = %s\n\n| engine | kernel | seconds |' "$n"
    row='|---|---|--:|'
    for contender; do
        [[ $contender == */* ]] && continue
        baselines+=("$contender")
        printf ' times as fast as %s |' "$contender"
        row+='--:|'
    done
    printf '\n%s\n' "$row"
    for contender; do
        local seconds name="$contender (baseline) |"
        seconds=$(median "$n.${contender/\//.}")
        [[ $contender == */* ]] && name=${contender/\// | }
        row="| $name | $(quotient "$seconds" 1) |"
        for baseline in "${baselines[@]}"; do
            row+=" $(quotient "$(median "$n.$baseline")" "$seconds") |"
        done
        echo "$row"
    done
}

engines() {
    local kernels vector_kernels=() kernel
    IFS=', ' read -ra kernels <<<"$(info 'kernels available')"
    for kernel in "${kernels[@]}"; do
        [[ $kernel == portable ]] || vector_kernels+=("$kernel")
    done
    heading "The engines and kernels side by side"
    cat <<TEXT
\`\`\`sh
queens count N --quiet --threads 1 --engine ENGINE --kernel KERNEL
\`\`\`

Times are of the whole process, on one thread. The commands take turns, each time is the median of $rounds,
and every count is checked. The slower methods are left out of the larger boards.
TEXT
    [[ -z $classic ]] || echo 'The baseline classic is the textbook bitmask search in C, with mirror symmetry.'
    [[ -z $slice ]] || echo 'The baseline slice is a prototype of the colour split in C++, for AVX-512.'
    side_by_side "$all_n" ${classic:+classic} ${slice:+slice} "${kernels[@]/#/dfs/}" "${kernels[@]/#/split/}"
    side_by_side "$split_n" ${slice:+slice} "${kernels[@]/#/split/}"
    ((${#vector_kernels[@]} == 0)) ||
        side_by_side "$vector_n" ${slice:+slice} "${vector_kernels[@]/#/split/}" "${vector_kernels[@]/#/sweep/}"
}

# against_processes ENGINE N: a table of one count on T threads, and of T counts on one thread each.
against_processes() {
    local engine=$1 n=$2 most thread_counts=() threads right one shared apart
    most=$(info 'default threads')
    for ((threads = 2; threads < 2 * most; threads *= 2)); do
        thread_counts+=($((threads < most ? threads : most)))
    done
    local count=("$QUEENS" count "$n" --quiet --engine "$engine")
    right=$("$QUEENS" count "$n" --quiet)
    for _ in $(seq "$rounds"); do
        timed "$engine" 1 "${count[@]}" --threads 1
        for threads in "${thread_counts[@]}"; do
            timed "$engine.threads.$threads" 1 "${count[@]}" --threads "$threads"
            timed "$engine.processes.$threads" "$threads" "${count[@]}" --threads 1
        done
    done

    one=$(median "$engine")
    cat <<TEXT

## $engine, n = $n

| T | speed-up of T threads | speed-up of T processes | threads / processes |
|--:|--:|--:|--:|
TEXT
    for threads in "${thread_counts[@]}"; do
        shared=$(median "$engine.threads.$threads")
        apart=$(awk "BEGIN { print $(median "$engine.processes.$threads") / $threads }")
        echo "| $threads | $(quotient "$one" "$shared") | $(quotient "$one" "$apart") | $(quotient "$apart" "$shared") |"
    done
}

scaling() {
    heading "Thread scaling"
    cat <<TEXT
\`\`\`sh
queens count N --quiet --engine ENGINE --threads T
\`\`\`

One count on T threads is compared with T separate processes, each of which makes the whole count on one
thread at the same time. The processes share nothing but the machine, so their speed-up is what it has to
give. The last column is the share of that which the threads reach. Times are of whole processes. The
commands take turns, each time is the median of $rounds, and every count is checked.
TEXT
    against_processes dfs "$dfs_scaling_n"
    against_processes split "$split_scaling_n"
    printf '\n## The machine, by the benchmark\n\n'
    shown bench ${quick:+"$quick"} --scaling --format markdown --plot scaling.svg
    printf '![Speed-up against threads](scaling.svg)\n\n'
    cat "$scratch/output"
}

bench() {
    heading "The benchmark"
    # A virtual machine needs many runs before its scores settle.
    local runs run_counts=(20 50 120)
    [[ -z $quick ]] || run_counts=(3)
    for runs in "${run_counts[@]}"; do
        shown bench ${quick:+"$quick"} --runs "$runs" --format markdown --save bench.json --plot bench.svg \
            >"$scratch/call"
        grep -q 'the runs were noisy' "$pages/bench.json" || break
    done
    if [[ -z $quick ]] && ! grep -q '"warnings": \[\]' "$pages/bench.json"; then
        fail 1 "the benchmark gave a warning, so its scores are not kept: try again on an idle machine"
    fi
    cat "$scratch/call"
    # shellcheck disable=SC2016
    printf '`queens bench --compare results/bench.json YOURS.json` puts another machine beside this one.\n\n'
    printf '![The scores](bench.svg)\n\n'
    cat "$scratch/output"
}

variants() {
    QUEENS=$QUEENS "$root/scripts/measure-variants.sh" ${quick:+"$quick"}
}

compare() {
    local sizes=8,12,16,20,24,30,50,100,200,500,1000
    [[ -z $quick ]] || sizes=8,12
    heading "The ways to find one solution"
    shown compare "$sizes" --runs 5 --time-limit 0.5 --format csv --plot compare.svg
    cat <<'TEXT'
![Median time against n](compare.svg)

The table has the median of five seeds in milliseconds, and in brackets how many were solved if not all.
A dash means that most runs gave up after half a second, and a blank that the method does not take the size.

TEXT
    awk -F, "$figure"'
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        {
            method = $at["method"]; n = $at["n"]; median = $at["median_seconds"]
            if (!(method in row)) methods[++count] = method
            if (!seen[n]++) { titles = titles " " n " |"; rule = rule "--:|" }
            cell = $at["runs"] == 0 ? "" : median == "" ? "–" : figure(1000 * median)
            if ($at["solved"] > 0 && $at["solved"] < $at["runs"]) cell = cell " (" $at["solved"] ")"
            row[method] = row[method] " " cell " |"
        }
        END {
            printf "| method |%s\n|---|%s\n", titles, rule
            for (i = 1; i <= count; i++) printf "| %s |%s\n", methods[i], row[methods[i]]
        }' "$scratch/output"
}

estimate() {
    QUEENS=$QUEENS "$root/scripts/calibrate-estimate.sh" ${quick:+"$quick"}
}

large() {
    heading "The count of n = $large_n"
    shown count "$large_n" --checkpoint large.ckpt
    # shellcheck disable=SC2016
    printf '```text\n%s\n```\n\n' "$(<"$scratch/output")"
    echo 'The [checkpoint](large.ckpt) has the value of every unit, so anyone can sum it or audit it.'
    echo
    shown merge large.ckpt
    # shellcheck disable=SC2016
    printf '```text\n%s\n```\n' "$(<"$scratch/output")"
}

for section in "${sections[@]}"; do
    echo "[$SECONDS s] $section" >&2
    "$section" >"$pages/$section.md"
    mv "$pages"/* "$out"
done
echo "[$SECONDS s] done: $out" >&2
