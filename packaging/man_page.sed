# Gives --help the layout that help2man expects.
1s/^[Uu]sage: (terrainc GRAPH.json \[options\]) +(.*)/Usage: \1\n  or:  terrainc COMMAND [options]\n\u\2.\n\nOptions:/
/^  --port /s/^/Options:\n/
/^terrainc preview/s/^/*Commands*\n/
s/(^|\n)terrainc ([a-z].*  )/\1  \2/
/^terrainc --version$/d
# This one is measured on the machine that runs it.
s/^(  memory +)[0-9]+$/\1a share of the machine's/
