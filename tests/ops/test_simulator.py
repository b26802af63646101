"""Simulations and drainage on Oclgrind, which reports any access out of bounds.

It makes some ten thousand passes over a sample a second, and these operators' pinned cases take up to a hundred
million. So here each runs on a tiny world, and must give the bits that the usual device does. erode and amplify
are missing: their margins and step counts make even the smallest world take minutes.
"""

import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest

from support.terrain import BUILD, SANITIZED, graph, terrainc

pytestmark = pytest.mark.skipif(SANITIZED or not shutil.which("oclgrind"), reason="needs Oclgrind")

HILLS = {"op": "noise", "wavelength": 500, "amplitude": 150, "octaves": 1}
MINIATURES = {
    "fill": {}, "flow": {}, "lakes": {}, "sea": {}, "watersheds": {}, "wetness": {},
    "rivers": {"width": 100},
    "coast": {"retreat": 60, "smoothing": 0, "shelf_width": 100},
    "droplets": {"grain": 300, "distance": 1200, "density": 6},
    "glacier": {"width": 3000, "snow_line": -100},
    "rainfall": {"grain": 200},
    "snow": {"distance": 100},
    "water_flow": {"grain": 150, "duration": 20},
    "wind": {"wavelength": 6000, "travel": 100},
}


@pytest.mark.parametrize("name", MINIATURES)
def test_same_bits_and_no_stray_access(name):
    nodes = {"hills": HILLS, "subject": {"op": name, "input": "@hills", **MINIATURES[name]}}
    text = json.dumps(graph(nodes, size=[1100, 900], resolution=[11, 9])).encode()
    build = ["-", "--format", "f32", "-o", "-"]
    expected = terrainc(*build, input=text).stdout
    # Small work-groups spend less on padding.
    done = subprocess.run(["oclgrind", "--max-wgsize", "4", BUILD / "bin/terrainc", *build], input=text,
                          capture_output=True, env={**os.environ, "TERRAIN_PROBE": "none"})
    said = done.stderr.decode()
    assert done.returncode == 0 and not re.search("Invalid|FATAL|divergence", said), said
    assert done.stdout == expected and np.ptp(np.frombuffer(expected, "<f4")) > 0
