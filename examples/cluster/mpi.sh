#!/bin/sh
# Bakes once, builds a tiled terrain on MPI ranks, and merges it. The ranks exchange no messages.
#   mpi.sh WORKERS FOLDER GRAPH.json --tiles CxR [other terrainc options]
# Run it again after a failure: the bake and finished tiles are kept.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 WORKERS FOLDER GRAPH.json --tiles CxR [options]" >&2; exit 2; }
workers=$1 folder=$2
shift 2

"${TERRAINC:-terrainc}" bake "$@" -o "$folder/baked" --resume
# Each rank uses every core that it is allowed, so it must not be bound to one.
mpirun -n "$workers" --bind-to none "${TERRAINC:-terrainc}" "$@" -o "$folder/" \
    --baked "$folder/baked" --shard auto --resume
"${TERRAINC:-terrainc}" merge "$folder"
