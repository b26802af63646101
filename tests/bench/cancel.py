"""How long a cancellation can take, for each operator that makes a field from noise or from nothing.

A request to cancel waits for the next call of `progress`, then for the evaluation to return, then for the
device to finish what was queued. The worst case is the longest silence of a whole run plus the longest stop.
"""

import time
from collections.abc import Iterator

import numpy as np

from bench import Bench
from library import PROGRESS, Job
from measure import Row

HILLS = {"op": "noise", "wavelength": 6000, "amplitude": 900}
LIMIT_MS, MOST_SECONDS_FOLLOWED = 200, 30


def follow(job: Job, seconds: float) -> list[float]:
    """Runs the job, cancelling after `seconds`. Returns when it began and each time that it reported."""
    times = [time.perf_counter()]

    def progress(*_: object) -> bool:
        times.append(time.perf_counter())
        return times[-1] - times[0] < seconds

    try:
        job.evaluate(job.samples, progress=PROGRESS(progress))
    except RuntimeError as error:
        if "cancelled" not in str(error):
            raise
    return times


def silence_and_stop(job: Job, speck: Job) -> tuple[float, float]:
    """The longest silence, and the longest time from a refusal until the device is free for the tiny job, in ms."""
    times = follow(job, MOST_SECONDS_FOLLOWED)
    speck.run()
    times.append(time.perf_counter())
    stops = []
    for share in 0.2, 0.5:
        refused = follow(job, share * (times[-1] - times[0]))[-1]
        speck.run()
        stops.append(time.perf_counter() - refused)
    return 1000 * max(np.diff(times)), 1000 * max(stops)


def cancel(bench: Bench) -> Iterator[Row]:
    speck, side = bench.job({"hills": HILLS}, 100, 4), bench.side or 4096
    for op in bench.operators():
        inputs = [setting for setting in op["settings"] if setting.get("required")]
        if op["ports"][0]["type"] != "field" or any(setting["type"] != "field" for setting in inputs):
            continue
        nodes = {"hills": HILLS, "subject": {"op": op["name"], **{setting["name"]: "@hills" for setting in inputs}}}
        bench.job(nodes, 16384, 64).run()  # compiles
        silence, stop = silence_and_stop(bench.job(nodes, 16384, side), speck)
        yield Row(f"Cancelling {op['name']}, {side}", f"silence {silence:5.0f} ms, stop {stop:5.0f} ms",
                  f"at most {LIMIT_MS} ms", silence + stop <= LIMIT_MS)
