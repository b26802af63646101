#!/usr/bin/python3
"""Finds how long a cancellation can take, for each operator that makes a field from noise or from nothing.

A request to cancel waits for the next call of `progress`, then for the evaluation to return, then for the
device to finish what was queued. The worst case is the longest silence of a whole run plus the longest stop.
"""

import argparse
import ctypes as c
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from library import PROGRESS, Job, Library, Request, graph

SOURCE = Path(__file__).resolve().parents[2]
HILLS = {"op": "noise", "wavelength": 6000, "amplitude": 900}
LIMIT_SECONDS = 0.2


def follow(job, seconds):
    """Runs the job, cancelling after `seconds`. Returns when it began and each time that it reported."""
    times = [time.perf_counter()]

    def progress(_user, _activity, _fraction):
        times.append(time.perf_counter())
        return times[-1] - times[0] < seconds

    try:
        job.run(c.byref(Request(c.sizeof(Request), progress=PROGRESS(progress))))
    except RuntimeError as error:
        if "cancelled" not in str(error):
            raise
    return times


def measure(job, speck, seconds):
    """The longest silence, and the longest time from a refusal until the device is free for the tiny job."""
    times = follow(job, seconds)
    speck.run()
    times.append(time.perf_counter())
    stops = []
    for share in 0.2, 0.5:
        refused = follow(job, share * (times[-1] - times[0]))[-1]
        speck.run()
        stops.append(time.perf_counter() - refused)
    return max(np.diff(times)), max(stops)


def subjects(build, wanted):
    listing = subprocess.run([build / "bin/terrainc", "ops", "--json"], check=True, capture_output=True).stdout
    for entry in json.loads(listing):
        inputs = [setting for setting in entry["settings"] if setting.get("required")]
        if (entry["name"] in wanted or not wanted) and entry["ports"][0]["type"] == "field" and all(
                setting["type"] == "field" for setting in inputs):
            yield entry["name"], {"op": entry["name"], **{setting["name"]: "@hills" for setting in inputs}}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operators", nargs="*")
    parser.add_argument("--build", type=Path, default=SOURCE / "build")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--side", type=int, default=4096)
    parser.add_argument("--seconds", type=float, default=30, help="the longest that one run is followed")
    options = parser.parse_args()
    library = Library(options.build, options.device)
    speck = Job(library, graph({"hills": HILLS}, 100, 4))
    worst = 0
    for name, node in subjects(options.build, options.operators):
        nodes = {"hills": HILLS, "subject": node}
        Job(library, graph(nodes, 16384, 64)).run()  # compiles
        job = Job(library, graph(nodes, 16384, options.side))
        silence, stop = measure(job, speck, options.seconds)
        worst = max(worst, silence + stop)
        print(f"{name:16}silence {1000 * silence:5.0f} ms, stop {1000 * stop:5.0f} ms", flush=True)
    print(f"worst case {1000 * worst:.0f} ms")
    sys.exit(int(worst > LIMIT_SECONDS))


if __name__ == "__main__":
    main()
