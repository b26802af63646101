"""Flies the example page over a graph in Chromium, from another port, and asks MapLibre for heights."""

import base64
import functools
import http.server
import json
import math
import os
import queue
import shutil
import signal
import subprocess
import threading
from urllib.parse import urlencode

import numpy as np
import pytest
from harness import PATIENCE, SOURCE, built
from support.terrain import graph, positions
from test_tiles import ANCHOR, RADIUS, mercator

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM or not shutil.which("npm"), reason="needs Chromium and npm")

SIZE, SIDE = 8000, 256
# Waits for every tile, then reports the height at each place, any error, and the picture.
PROBE = """<script type="module">
const map = await shown;
const send = (found) => fetch("/", {method: "POST", body: JSON.stringify(
  {...found, error: form.querySelector("output").value})});
if (!map) send({});
await map.once("idle");
const heights = %s.map((place) => map.queryTerrainElevation(place));
map.redraw();
send({heights, picture: map.getCanvas().toDataURL()});
</script>"""


class Site(http.server.SimpleHTTPRequestHandler):
    def do_POST(self):
        self.server.reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copy(SOURCE / "examples/map/package.json", folder)
    subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder, check=True)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Site, directory=folder)) as server:
        server.folder, server.reports = folder, queue.Queue()
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def visit(site, query, places, profile):
    page = (SOURCE / "examples/map/index.html").read_text()
    (site.folder / "index.html").write_text(page + PROBE % json.dumps(places))
    command = [CHROMIUM, "--headless", "--enable-unsafe-swiftshader", "--window-size=900,700", "--no-first-run",
               "--disable-quic", "--disable-background-networking", "--disable-component-update",
               "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
               f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0),
               f"http://127.0.0.1:{site.server_port}/?{urlencode(query)}"]
    with subprocess.Popen(command, start_new_session=True) as browser:
        try:
            return site.reports.get(timeout=PATIENCE)
        finally:
            os.killpg(browser.pid, signal.SIGKILL)


def degrees(east, north):
    x, y = np.array(mercator(*ANCHOR)) + np.array([east, north]) / math.cos(math.radians(ANCHOR[1]))
    return [math.degrees(x / RADIUS), math.degrees(math.atan(math.sinh(y / RADIUS)))]


@pytest.mark.parametrize("encoding", ["mapbox", "terrarium"])
def test_heights_on_the_map_are_those_of_terrainc(daemon, site, tmp_path, encoding):
    document = graph({"hills": {"op": "noise", "wavelength": 2500, "amplitude": 500, "octaves": 3}}, SIZE, SIDE,
                     anchor=ANCHOR)
    document["nodes"]["paint"] = {"op": "colorize", "input": "@hills"}
    document["outputs"]["color"] = "@paint"
    # Every sample of one row and one column near the middle, which cross the edges of tiles.
    chosen = np.zeros((SIDE, SIDE), bool)
    chosen[128, 64:192] = chosen[64:192, 128] = True
    expected = np.frombuffer(built(document, "--format", "f32"), "<f4").reshape(SIDE, SIDE)[chosen]
    places = [degrees(*place) for place in zip(*(axis[chosen] for axis in positions(SIZE, SIDE)))]
    tilejson = daemon.post("/v1/graphs", document, 201).json["tilejson"] + "?encoding=" + encoding

    report = visit(site, {"tilejson": tilejson, "color": "color"}, places, tmp_path / "profile")

    assert not report["error"]
    (tmp_path / "map.png").write_bytes(base64.b64decode(report["picture"].split(",")[1]))
    print("ERR", abs(report["heights"] - expected).max(), np.ptp(expected))
    assert abs(report["heights"] - expected).max() < 0.03 * np.ptp(expected)
