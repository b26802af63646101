#!/bin/sh
# Builds a tiled terrain as a Slurm job array, and merges it once every task has succeeded.
#   slurm.sh WORKERS FOLDER GRAPH.json --tiles CxR [other terrainc options]
# Run it again after a failure: finished tiles are kept. Set SBATCH_PARTITION, SBATCH_GRES and
# sbatch's other variables to choose the nodes.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 WORKERS FOLDER GRAPH.json --tiles CxR [options]" >&2; exit 2; }
workers=$1 folder=$2
shift 2

# Submits `terrainc ARGUMENTS` with one option for sbatch, and prints the job's number.
submit() {
    option=$1
    shift
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nexec "$@"\n' |
        sbatch --parsable --job-name=terrain --kill-on-invalid-dep=yes "$option" \
            /dev/stdin "${TERRAINC:-terrainc}" "$@"
}

tiles=$(submit --array="0-$((workers - 1))" "$@" -o "$folder/" --shard auto --resume)
merge=$(submit --dependency="afterok:${tiles%%;*}" merge "$folder")
echo "tiles: job $tiles; merge: job $merge"
