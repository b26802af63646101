# shellcheck shell=bash
# Completes terrainc and terraind from what they print, and otherwise file names.
_terrain_words() {
  local program=$1 current=$2 previous=$3
  if [[ $current == -* ]]; then
    "$program" --help | grep -oE -- '--[a-z][a-z-]*'
  elif [[ $previous == --format || $previous == --preset ]]; then
    "$program" --help | sed -nE "/^  $previous /,/^  -/{/^  $previous /s/^ +[^ ]+ [A-Z]+//; /^  -/!p}" |
      sed -E 's/ (or|for [a-z]+)\b//g' | grep -oE '[a-z0-9-]+'
  elif [[ $previous == ops ]]; then
    "$program" ops | awk '/^  [a-z]/ { print $1 }'
  elif ((COMP_CWORD == 1)); then
    "$program" --help | awk '$1 == "terrainc" && $2 ~ /^[a-z]/ { print $2 }'
    compgen -f -- "$current"
  fi
}

_terrain_complete() {
  local word
  COMPREPLY=()
  while read -r word; do
    [[ $word != "$2"* ]] || COMPREPLY+=("$word")
  done < <(_terrain_words "$@" 2>/dev/null | awk '!seen[$0]++')
}

complete -o default -o filenames -F _terrain_complete terrainc terraind
