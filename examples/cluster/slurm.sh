#!/bin/sh
# Submits three Slurm jobs, each waiting for the last: a bake, an array that builds tiles, a merge.
#   slurm.sh WORKERS FOLDER GRAPH.json --tiles CxR [other terrainc options]
# Run it again after a failure: the bake and finished tiles are kept. Set SBATCH_PARTITION,
# SBATCH_GRES and sbatch's other variables to choose the nodes.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 WORKERS FOLDER GRAPH.json --tiles CxR [options]" >&2; exit 2; }
workers=$1 folder=$2
shift 2

# Submits `terrainc ARGUMENTS` after the job $1, if any, with one more option for sbatch. Prints
# the job's number.
submit() {
    after=${1%%;*} option=$2
    shift 2
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nexec "$@"\n' |
        sbatch --parsable --job-name=terrain --kill-on-invalid-dep=yes "$option" \
            ${after:+"--dependency=afterok:$after"} /dev/stdin "${TERRAINC:-terrainc}" "$@"
}

bake=$(submit "" --ntasks=1 bake "$@" -o "$folder/baked" --resume)
tiles=$(submit "$bake" --array="0-$((workers - 1))" "$@" -o "$folder/" --baked "$folder/baked" \
    --shard auto --resume)
merge=$(submit "$tiles" --ntasks=1 merge "$folder")
echo "bake: job $bake; tiles: job $tiles; merge: job $merge"
