#!/bin/sh
# Feeds the samples in a folder to the input topic for ever: captions as a live feed, and the rest in bursts.
cd "$1" || exit
while :; do
    evsum-worker feed --live ./*.vtt || sleep 5
done &
while :; do
    set --
    # Each burst has one broken message among 50 or more: enough to see, and too few for EvsumDeadLetterRate.
    for _ in $(seq "$(shuf -i 10-40 -n 1)"); do
        for sample in *; do
            case $sample in *broken* | *.vtt) ;; *) set -- "$@" "$sample" ;; esac
        done
    done
    evsum-worker feed "$@" ./*broken*
    sleep 5
done
