#!/usr/bin/python3
"""Times the first image ever: the whole of terrainc, with its own caches and every driver's empty."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
CACHES = "TERRAIN_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME", "HOME"


def cold_seconds(command):
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True,
                       env={**os.environ, **dict.fromkeys(CACHES, empty)})
        return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="*", type=Path, default=[SOURCE / "examples/atoll.json"])
    parser.add_argument("--build", type=Path, default=SOURCE / "build")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for graph in options.graphs:
            command = [options.build / "bin/terrainc", graph, "-o", f"{folder}/first.png"]
            times = [cold_seconds(command) for _ in range(options.runs)]
            print(f"{graph.name:24}{statistics.median(times):6.2f} s ({min(times):.2f}-{max(times):.2f})", flush=True)


if __name__ == "__main__":
    main()
