#!/usr/bin/env python3
"""Times POST /v1/render of eight-octave noise with a new seed each time, until the PNG is back."""

import argparse
import http.client
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

GRAPH = {
    "version": 1,
    "world": {"size": 8192, "resolution": 4096},
    "nodes": {"hills": {"op": "noise", "basis": "perlin", "fractal": "fbm", "wavelength": 1024,
                        "amplitude": 500, "octaves": 8}},
    "outputs": {"height": "@hills"},
}


def port_of(daemon: subprocess.Popen[str]) -> int:
    assert daemon.stderr
    said = ""
    for line in daemon.stderr:
        if "listening on" in line:
            return int(line.rsplit(":", 1)[1])
        said += line
    raise SystemExit(said)


def time_render(port: int, seed: int, room: bytearray) -> tuple[float, float, int]:
    """Milliseconds to the headers and to the last byte, and the size."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    start = time.perf_counter()
    connection.request("POST", f"/v1/render?seed={seed}", json.dumps(GRAPH).encode())
    response = connection.getresponse()
    answered = time.perf_counter()
    size = response.readinto(room)
    end = time.perf_counter()
    connection.close()
    if response.status != 200 or room[:4] != b"\x89PNG" or room[size - 8:size - 4] != b"IEND":
        raise SystemExit(f"status {response.status}: {bytes(room[:min(size, 500)])!r}")
    return (answered - start) * 1000, (end - start) * 1000, size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--terraind", default=Path(__file__).resolve().parents[2] / "build/bin/terraind")
    parser.add_argument("--device", help="default: the daemon's own choice")
    parser.add_argument("--runs", type=int, default=20, choices=range(1, 201), metavar="1..200")
    options = parser.parse_args()
    device = ["--device", options.device] if options.device else []
    room = bytearray(64 << 20)
    with tempfile.TemporaryDirectory() as data, subprocess.Popen(
            [options.terraind, "--port", "0", "--data", data, *device], stderr=subprocess.PIPE,
            text=True) as daemon:
        try:
            port = port_of(daemon)
            first, *later = (time_render(port, seed, room) for seed in range(options.runs + 1))
        finally:
            daemon.terminate()
    headers, totals, sizes = zip(*later)
    print(f"POST 4096x4096 fBm, {sizes[0] / 1e6:.1f} MB of PNG: median {statistics.median(totals):.1f} ms "
          f"({statistics.median(headers):.1f} to the headers), best {min(totals):.1f}, "
          f"worst {max(totals):.1f}, first {first[1]:.1f}")


if __name__ == "__main__":
    main()
