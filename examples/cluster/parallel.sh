#!/bin/sh
# Bakes once, then builds a tiled terrain with GNU parallel, one shard on each listed device.
#   parallel.sh "0 1" FOLDER GRAPH.json --tiles CxR [other terrainc options]
# The numbers are those of `terrainc devices`.
# Run it again after a failure: the bake and finished tiles are kept.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 DEVICES FOLDER GRAPH.json --tiles CxR [options]" >&2; exit 2; }
devices=$1 folder=$2
shift 2
count=$(echo "$devices" | wc -w)

"${TERRAINC:-terrainc}" bake "$@" -o "$folder/baked" --resume --device "${devices%% *}"
# shellcheck disable=SC2086
parallel --jobs "$count" --quote "${TERRAINC:-terrainc}" "$@" -o "$folder/" --resume \
    --baked "$folder/baked" --device {} --shard "{= \$_ = seq() - 1 =}/$count" ::: $devices
"${TERRAINC:-terrainc}" merge "$folder"
