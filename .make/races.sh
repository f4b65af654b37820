#!/bin/sh
# Usage: races.sh PROGRAM
# Runs each kind of threaded work in a build under ThreadSanitizer, which fails on a data race.
set -eu

program=$1
data=$PWD/data
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The sanitizer's fixed layout of memory clashes with the address randomisation of newer kernels.
emfit() {
    echo "emfit $*" >&2
    TSAN_OPTIONS='halt_on_error=1 atexit_sleep_ms=0' setarch -R "$program" "$@" -j 4 -q
}

emfit "$data/faithful.csv" -m gaussian -k 1-3 --se --save faithful.json >/dev/null
emfit sample faithful.json -n 100000 -f csv >real.csv
emfit real.csv -m gaussian -c eruptions,waiting -k 2 --se --plot real.svg >/dev/null
emfit predict faithful.json real.csv -f json >/dev/null

awk 'BEGIN {
    print "gene,successes,trials"
    for (i = 0; i < 200000; i++) print i % 40 "," int(rand() * 9) + 11 * (i % 3 == 0) "," 20 + i % 7
}' >counts.csv
gzip -c counts.csv >counts.csv.gz
emfit - -k 2 --show rows -f csv <counts.csv.gz >/dev/null
emfit counts.csv --by gene -k 1-2 -f csv >/dev/null
emfit "$data/lirat.csv" "$data/lirat.csv" -m betabinomial -k 2 --successes 1 --trials 2 >/dev/null
emfit "$data/carcinoma.csv" -m categorical -k 2-3 >/dev/null
