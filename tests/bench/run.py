#!/usr/bin/python3
"""Times libterrain beside its peers, back to back, and prints medians, spreads and ratios."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import peers
from cold import cold_seconds
from library import Job, Library, graph

SOURCE = Path(__file__).resolve().parents[2]
OCTAVES = {"op": "noise", "wavelength": 1024, "amplitude": 500, "octaves": 8}
FBM = graph({"hills": OCTAVES}, 8192, 4096)
RANGE = {"noise": {"op": "noise", "wavelength": 12000, "amplitude": 1800, "octaves": 10},
         "raised": {"op": "add", "a": "@noise", "b": 2000}}


def timed(work):
    def seconds():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start
    return seconds


def command(*words):
    return timed(lambda: subprocess.run(list(map(str, words)), check=True, capture_output=True))


def summary(times):
    return f"{1000 * statistics.median(times):9.2f} ms ({1000 * min(times):.2f}-{1000 * max(times):.2f})"


def row(name, ours, peer_name=None, peer=None, runs=9):
    """Each argument returns its own seconds. The two alternate, after one run to warm up."""
    pairs = [(ours(), peer() if peer else 0) for _ in range(runs + 1)][1:]
    mine, theirs = zip(*pairs)
    line = f"{name:42}{summary(mine):32}"
    if peer:
        line += f"{peer_name:12}{summary(theirs):34}{statistics.median(theirs) / statistics.median(mine):6.2f}x"
    elif peer_name:
        line += f"{peer_name}: not found, skipped"
    print(line, flush=True)


class Benchmark:
    def __init__(self, options, folder):
        self.options, self.folder = options, Path(folder)
        self.library = Library(options.build, options.device)
        self.terrainc = [options.build / "bin/terrainc", "--device", options.device]

    def job(self, nodes, size, resolution):
        return Job(self.library, graph(nodes, size, resolution, seed=1))

    def saved(self, document):
        path = self.folder / "graph.json"
        path.write_text(json.dumps(document))
        return path

    def noise(self):
        peer = self.options.fastnoise and peers.FastNoise(self.options.fastnoise)

        def fractal(kind, basis):
            return peer.node(kind, peer.node(basis, FeatureScale=1024.0), Octaves=8)

        shift = {**OCTAVES, "octaves": 1, "amplitude": 200}
        cases = {
            "Perlin fBm": ({"n": OCTAVES}, lambda: fractal("FractalFBm", "Perlin")),
            "simplex fBm": ({"n": {**OCTAVES, "basis": "simplex"}}, lambda: fractal("FractalFBm", "Simplex")),
            "warped ridged": ({"x": shift, "y": {**shift, "seed": 1}, "n": {**OCTAVES, "fractal": "ridged"},
                               "w": {"op": "warp", "input": "@n", "dx": "@x", "dy": "@y"}},
                              lambda: peer.node("DomainWarpGradient", fractal("FractalRidged", "Perlin"))),
            "Voronoi F1": ({"n": {"op": "voronoi"}}, lambda: peer.node("CellularDistance", FeatureScale=600.0)),
        }
        for name, (nodes, make_peer) in cases.items():
            job = self.job(nodes, 8192, 4096)
            row(f"{name}, 4096, into memory", timed(job.run), "FastNoise2",
                peer and timed(peer.filler(make_peer(), 4096, 2)))
            assert job.samples.std() > 10
        job = Job(self.library, FBM)
        row("Perlin fBm, 4096, on the device", lambda: job.seconds_on_device("noise"))

    def png(self):
        heights = Job(self.library, FBM).run().astype(float)
        codes = np.floor((heights - heights.min()) / np.ptp(heights) * 65535 + 0.5).astype(np.uint16)
        ours, theirs = self.folder / "ours.png", self.folder / "theirs.png"
        row("terrainc to a 4096 PNG, whole process", command(*self.terrainc, self.saved(FBM), "-o", ours),
            "libpng", timed(lambda: peers.write_with_libpng(theirs, codes)), runs=3)
        print(f"  our file is {ours.stat().st_size / theirs.stat().st_size:.3f} times the size")

    def start(self):
        words = [*self.terrainc, SOURCE / "examples/atoll.json", "-r", 256, "-o", self.folder / "start.png"]
        row("warm start to a 256 PNG", command(*words), "clinfo -l", shutil.which("clinfo") and command("clinfo", "-l"))
        row("first image, with empty caches", lambda: cold_seconds(words), runs=1)

    def erosion(self):
        heights = self.folder / "heights.npy"
        np.save(heights, self.job(RANGE, 32768, 2048).run())
        python = self.options.richdem
        peer = python and (lambda: peers.richdem_seconds(python, heights))
        drained = {**RANGE, "filled": {"op": "fill", "input": "@raised"}, "flow": {"op": "flow", "input": "@filled"}}
        worn = {**RANGE, "worn": {"op": "erode", "input": "@raised"}}
        for name, nodes, ops in ("fill then flow", drained, ("fill", "flow")), ("erode", worn, ("erode",)):
            for side in self.options.sides:
                job = self.job(nodes, 32768, side)
                row(f"{name}, {side}", lambda: job.seconds_on_device(*ops),
                    *(("RichDEM", peer) if side == 2048 else ()), runs=3)

    def forces(self):
        worn = self.job({"n": OCTAVES, "w": {"op": "erode", "input": "@n"}}, 4096, 1024)
        for op in "gullies", "strata", "snow", "rainfall", "coast", "droplets", "wind", "glacier", "water_flow":
            job = self.job({"n": OCTAVES, "f": {"op": op, "input": "@n"}}, 4096, 1024)
            row(f"{op}, 1024", lambda: job.seconds_on_device(op), "erode",
                lambda: worn.seconds_on_device("erode"), runs=3)

    def filters(self):
        job = self.job({"n": OCTAVES, "d": {"op": "sdf_mask", "input": "@n", "threshold": 0}}, 8192, 4096)
        peer = None
        if find_spec("cv2"):
            import cv2
            mask = (self.job({"n": OCTAVES}, 8192, 4096).run() > 0).astype(np.uint8)
            peer = timed(lambda: cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE))
        row("sdf_mask, 4096", lambda: job.seconds_on_device("sdf_mask"), "OpenCV", peer, runs=3)
        # At 16 cells of reach it runs on one level, for 72 steps.
        talus = self.job({"n": OCTAVES, "t": {"op": "thermal", "input": "@n", "distance": 32}}, 8192, 4096)
        row("thermal, 4096, one step", lambda: talus.seconds_on_device("thermal") / 72,
            "host copy", timed(lambda: np.copyto(job.samples, talus.samples)), runs=3)

    def slope(self):
        dem, result = self.folder / "dem.tif", self.folder / "slope.tif"
        command(*self.terrainc, self.saved(FBM), "-o", dem)()
        document = graph({"dem": {"op": "import", "file": "dem.tif"}, "s": {"op": "slope", "input": "@dem"}}, 0, 0)
        ours = command(*self.terrainc, self.saved({**document, "world": {"from": "@dem"}}), "-o", result)
        row("slope, 4096, GeoTIFF to GeoTIFF", ours, "gdaldem",
            shutil.which("gdaldem") and command("gdaldem", "slope", dem, self.folder / "gdal.tif"), runs=3)


def main():
    groups = ["noise", "png", "start", "erosion", "forces", "filters", "slope"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=groups, default=groups)
    parser.add_argument("--build", type=Path, default=SOURCE / "build")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--fastnoise", help="path of libFastNoise.so")
    parser.add_argument("--richdem", help="a Python that can import richdem")
    parser.add_argument("--sides", type=int, nargs="+", default=[2048], help="resolutions for erosion")
    options = parser.parse_args()
    print(f"device {options.device}, {peers.THREADS} cores; median (least-greatest); ratio is peer over ours")
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(options, folder)
        for group in options.only:
            getattr(benchmark, group)()


if __name__ == "__main__":
    main()
