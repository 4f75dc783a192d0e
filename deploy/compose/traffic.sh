#!/bin/sh
# Feeds the samples in a folder to the input topic for ever, in bursts of varying size.
cd "$1" || exit
while :; do
    set --
    # Each burst has one broken message among 50 or more: enough to see, and too few for EvsumDeadLetterRate.
    for _ in $(seq "$(shuf -i 10-40 -n 1)"); do
        for sample in *; do
            case $sample in *broken*) ;; *) set -- "$@" "$sample" ;; esac
        done
    done
    evsum-worker feed "$@" ./*broken*
    sleep 5
done
