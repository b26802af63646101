"""The first image ever: the whole of terrainc, with its own caches and every driver's empty."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench import Bench
from library import SOURCE
from measure import Row, Times, command, within_limit

CACHES = "TERRAIN_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME", "HOME"


def cold_seconds(bench: Bench, graph: Path) -> float:
    """No device is named, so all are rated."""
    with tempfile.TemporaryDirectory() as empty:
        return command(bench.library.build / "bin/terrainc", graph, "-o", bench.folder / "first.png",
                       **dict.fromkeys(CACHES, empty))()


def cold(bench: Bench) -> Iterator[Row]:
    for graph in bench.examples() if bench.names else [SOURCE / "examples/atoll.json"]:
        times = Times([cold_seconds(bench, graph) for _ in range(bench.runs or (1 if bench.is_cpu else 3))])
        yield within_limit(f"First image ever, of {graph.stem}", times, None if bench.is_cpu else 3000)
