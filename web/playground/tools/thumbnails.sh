#!/usr/bin/env bash
# Renders the gallery's thumbnails again, with build/mote. They are committed, so that the site
# builds without it.
set -euo pipefail
cd "$(dirname "$0")/../../.."

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# A scene that is not listed is shown at its end.
declare -A moments=([statue]=3 [chase]=10 [dam_break]=1.2 [crossing]=22 [evacuation]=12 [lure]=6.8)

for scene in examples/*.yaml; do
    name=$(basename "$scene" .yaml)
    build/mote run "$scene" --size 880x550 -o "$folder/$name.png" \
        ${moments[$name]:+--seconds "${moments[$name]}"}
    ffmpeg -v error -y -i "$folder/$name.png" -vf scale=440:-1:flags=area -q:v 4 \
        "web/playground/thumbnails/$name.jpg"
done
