#!/bin/sh
# Renders the scoreboard's speech, since a Pi's Chromium has no voices.
# Needs: apt install espeak-ng sox lame
set -eu
static="$(dirname "$0")/rinkside_dashboard/static"
work="$(mktemp -d)"
trap 'rm -r "$work"' EXIT

for words in "a buck and a half" "one minute" "thirty seconds" "ten seconds" "move the puck"; do
    espeak-ng -v en-us -s 150 -w "$work/raw.wav" "$words"
    # Silence at either end would delay the queue. -D leaves out dither, so each run is the same.
    sox -D "$work/raw.wav" "$work/cut.wav" \
        silence 1 0.01 0.2% reverse silence 1 0.01 0.2% reverse norm -2
    lame --quiet -m m -b 32 -t "$work/cut.wav" "$static/say-$(echo "$words" | tr ' ' -).mp3"
done
