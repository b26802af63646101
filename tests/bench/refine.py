"""`refine` from an eighth of the resolution, as a DEM or as eroded land would be."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench import Bench
from in_memory import RANGE
from library import SOURCE, Job, Library, graph
from measure import Row, Timer, against_peer, alternate, require, within_limit
from peers import THREADS

SPACING = 32
# Of the three networks, for each sample of the result, without their margins.
PRODUCTS = 511_488 / 64 + 230_400 / 16 + 60_000 / 4


def onnxruntime(python: str, side: int) -> Timer:
    words = [python, str(SOURCE / "tests/bench/refine_onnx.py"), str(side), str(THREADS)]
    return lambda: float(subprocess.run(words, capture_output=True, check=True).stdout)


def released_erode(checkout: Path, side: int) -> Timer:
    document = graph({**RANGE, "worn": {"op": "erode", "input": "@raised"}}, SPACING * side, side)
    job = Job(Library(checkout / "build", "cpu"), document)
    return lambda: job.seconds_on_device("erode")


def against_others(bench: Bench, ours: Timer, side: int) -> Iterator[Row]:
    peer = onnxruntime(bench.onnxruntime, side) if bench.onnxruntime else None
    yield against_peer("  beside its networks alone", ours, "onnxruntime", peer, 1, bench.runs or 5)
    peer = released_erode(bench.released, side) if bench.released else None
    yield against_peer("  beside erode of 0.1.0", ours, "0.1.0", peer, 0.5, bench.runs or 5)


def refine(bench: Bench) -> Iterator[Row]:
    side = bench.side or (1024 if bench.is_cpu else 4096)
    fine = {"op": "refine", "input": "@raised", "eroded": "@raised", "cell": 8 * SPACING}
    job = bench.job({**RANGE, "fine": fine}, SPACING * side, side)
    times = alternate(bench.runs or 5, lambda: job.seconds_on_device("refine"))[0]
    yield within_limit(f"refine, {side}", times, None if bench.is_cpu else 100)
    rate = PRODUCTS * side * side / times.median
    share = rate / (bench.library.fresh_rating()["flops"] / 2)
    yield Row("  its multiply-adds", f"{rate / 1e9:8.0f} G a second, {share:.0%} of the device's rating",
              "at least 60%" * bench.is_cpu, share >= 0.6 or not bench.is_cpu)
    if bench.is_cpu:
        yield from against_others(bench, lambda: job.seconds_on_device("refine"), side)
    require(np.std(job.samples - bench.job(RANGE, SPACING * side, side).run()) > 0.1, "refine changed nothing")
    job.verify()
