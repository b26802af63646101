#!/usr/bin/python3
"""Runs a job script, kills one of its workers part-way, runs it again, and compares with one process.

usage: cluster_kills.py slurm|mpi FOLDER

The workers must run on this machine, and Slurm must be running. FOLDER must not exist yet.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
TERRAINC = Path(os.environ.get("TERRAIN_BUILD", SOURCE / "build")) / "bin/terrainc"
GRAPH = {"version": 1, "world": {"size": 8000, "resolution": 1024}, "nodes": {
    "hills": {"op": "noise", "wavelength": 3000, "amplitude": 700},
    "worn": {"op": "erode", "input": "@hills", "cell": 32},
    "scree": {"op": "thermal", "input": "@worn", "distance": 40},
}, "outputs": {"height": {"from": "@scree", "range": [-1000, 1000]}}}
TILES = "--tiles", "32x32"


def wait_until(condition):
    deadline = time.monotonic() + 900
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.25)


def workers_of(output):
    """The processes that write shards into this very folder."""
    for process in Path("/proc").glob("[0-9]*"):
        try:
            words = (process / "cmdline").read_text().split("\0")
        except OSError:
            continue
        if words[0] == str(TERRAINC) and f"{output}/" in words and "--shard" in words:
            yield int(process.name)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("world[._]*")}


def main(launcher, folder):
    folder = Path(folder).resolve()
    folder.mkdir(parents=True)
    graph, one, many = folder / "world.json", folder / "one", folder / "many"
    graph.write_text(json.dumps(GRAPH))
    subprocess.run([TERRAINC, graph, *TILES, "-q", "-o", f"{one}/"], check=True)

    def start():
        return subprocess.Popen([SOURCE / f"examples/cluster/{launcher}.sh", "2", many, graph, *TILES, "-q"],
                                cwd=folder, env={**os.environ, "TERRAINC": str(TERRAINC)}, stdin=subprocess.DEVNULL)

    def finish(script):
        script.wait()
        if launcher == "slurm":
            wait_until(lambda: str(folder) not in subprocess.check_output(["squeue", "-ho", "%Z"], text=True))

    def stamps():
        return {path: path.stat().st_ino for path in (many / "baked/world.baked", *sorted(many.glob("*.png")))}

    script = start()
    wait_until(lambda: len(files(many)) > 50)
    os.kill(next(workers_of(many)), signal.SIGKILL)
    finish(script)
    refusal = subprocess.run([TERRAINC, "merge", many], capture_output=True, text=True)
    assert refusal.returncode == 2 and "is missing" in refusal.stderr, refusal.stderr
    before = stamps()
    finish(start())
    after = stamps()
    # Each worker may have died between a tile and its receipt.
    rewritten = [path.name for path in before if before[path] != after[path]]
    assert len(rewritten) <= 2 and "world.baked" not in rewritten, rewritten
    assert files(many) == files(one)
    print(f"{launcher}: killed with {len(before) - 1} of 1024 tiles left on disk; after resuming, "
          f"all {len(files(one))} files equal one process's")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)
