"""terrainc from start to exit, with its files written, beside its peers."""

import itertools
import json
import shutil
from collections.abc import Iterator

import numpy as np

import peers
from bench import Bench, fbm
from library import SOURCE, Job, graph
from measure import Row, against_limit, alternate, command, require, timed


def codes_of(job: Job) -> peers.Codes:
    heights = job.run().astype(float)
    return np.asarray(np.floor((heights - heights.min()) / np.ptp(heights) * 65535 + 0.5), np.uint16)


def verify_png(bench: Bench, png: bytes, seed: int) -> None:
    require(np.array_equal(peers.read_with_libpng(png), codes_of(Job(bench.library, fbm(seed)))),
            "the PNG does not hold the heights")


def png(bench: Bench) -> Iterator[Row]:
    ours, theirs = bench.folder / "ours.png", bench.folder / "theirs.png"
    codes, path, runs = codes_of(Job(bench.library, fbm())), bench.saved(fbm()), bench.runs or 3
    # No cache can know a new seed. The last is 0, which libpng is given too.
    seeds = itertools.count(runs, -1)
    yield bench.row("terrainc to a PNG, 4096", lambda: bench.terrainc(path, "--seed", next(seeds), "-o", ours)(),
                    "libpng", timed(lambda: peers.write_with_libpng(theirs, codes)), 15, runs=runs)
    verify_png(bench, ours.read_bytes(), 0)
    if theirs.exists():
        size = ours.stat().st_size / theirs.stat().st_size
        yield Row("  the file's size", f"{size:8.3f} times libpng's", "at most 1.05", size <= 1.05)


def slope(bench: Bench) -> Iterator[Row]:
    dem, ours, theirs = (bench.folder / name for name in ("dem.tif", "slope.tif", "gdal.tif"))
    bench.terrainc(bench.saved(fbm()), "-o", dem)()
    document = graph({"dem": {"op": "import", "file": dem.name}, "s": {"op": "slope", "input": "@dem"}}, 0, 0)
    path = bench.saved({**document, "world": {"from": "@dem"}})
    peer = command("gdaldem", "slope", dem, theirs) if shutil.which("gdaldem") else None
    yield bench.row("slope, 4096, GeoTIFF to GeoTIFF", bench.terrainc(path, "-o", ours), "gdaldem", peer, 2, runs=5)
    if theirs.exists():
        from osgeo import gdal_array
        error = gdal_array.LoadFile(str(ours)) - gdal_array.LoadFile(str(theirs))
        require(np.abs(error[1:-1, 1:-1]).max() < 0.01, "the slopes are not gdaldem's")


def start(bench: Bench) -> Iterator[Row]:
    atoll, picture = SOURCE / "examples/atoll.json", bench.folder / "start.png"
    words = atoll, "-r", 256, "-o", picture
    name, runs = "Warm start to a PNG, 256", bench.runs or 15
    if shutil.which("clinfo"):
        ours, theirs = alternate(runs, bench.terrainc(*words), command("clinfo", "-l"))
        more = 1000 * (ours.median - theirs.median)
        yield Row(name, f"{ours}{'clinfo -l':11}{theirs}{more:+4.0f} ms", "at most +100 ms", more <= 100)
    else:
        yield against_limit(name, bench.terrainc(*words), None, runs)
    document = json.loads(atoll.read_text())
    document["world"]["resolution"] = 256
    low, high = document["outputs"]["height"]["range"]
    heights = low + peers.read_with_libpng(picture.read_bytes()) * ((high - low) / 65535)
    require(np.abs(heights - Job(bench.library, document).run().clip(low, high)).max() < 0.01, "it is not the atoll")
