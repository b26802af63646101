"""Flies the example page over a graph in Chromium, from another port, and asks MapLibre for heights."""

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
from harness import PATIENCE, SOURCE, built, wait_until
from support.terrain import graph, positions
from test_tiles import RADIUS, mercator

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM or not shutil.which("npm"), reason="needs Chromium and npm")

SIZE, SIDE = 8000, 1024
# Where four tiles meet, at every zoom from 2 on.
ANCHOR = [90, 66.51326044311186]
# Waits for every tile, then reports the height at each place and any error.
PROBE = """<script type="module">
const map = await shown;
const send = (found) => fetch("/", {method: "POST", body: JSON.stringify(
  {...found, error: form.querySelector("output").value})});
if (!map) send({});
map.jumpTo({zoom: 15, pitch: 0});
// Drawing in software is slow, so no frame is drawn until the tiles that one asked for have come.
const repaint = map.triggerRepaint.bind(map);
map.triggerRepaint = () => {};
setInterval(() => map.areTilesLoaded() && repaint(), 200);
await map.once("idle");
send({heights: %s.map((place) => map.queryTerrainElevation(place))});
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
    handler = functools.partial(Site, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.folder, server.reports = folder, queue.Queue()
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def visit(site, query, places, profile):
    page = (SOURCE / "examples/map/index.html").read_text()
    (site.folder / "index.html").write_text(page + PROBE % json.dumps(places))
    # The page is our own, and Chromium's sandbox starts neither as root nor in a chroot or a container.
    command = [CHROMIUM, "--headless", "--enable-unsafe-swiftshader", "--window-size=500,500",
               "--disable-quic", "--disable-background-networking", "--disable-component-update",
               "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
               "--no-first-run", f"--user-data-dir={profile}", "--no-sandbox",
               f"http://127.0.0.1:{site.server_port}/?{urlencode(query)}"]
    with subprocess.Popen(command, start_new_session=True) as browser:
        try:
            wait_until(lambda: browser.poll() is not None or not site.reports.empty(), 3 * PATIENCE)
            assert browser.returncode is None, "Chromium ended early"
            return site.reports.get()
        finally:
            if browser.returncode is None:
                os.killpg(browser.pid, signal.SIGKILL)


def degrees(east, north):
    x, y = np.array(mercator(*ANCHOR)) + np.array([east, north]) / math.cos(math.radians(ANCHOR[1]))
    return [math.degrees(x / RADIUS), math.degrees(math.atan(math.sinh(y / RADIUS)))]


@pytest.mark.parametrize("encoding", ["mapbox", "terrarium"])
def test_heights_on_the_map_are_those_of_terrainc(daemon, site, tmp_path, encoding):
    document = graph({"hills": {"op": "noise", "wavelength": 2500, "amplitude": 500, "octaves": 3}},
                     SIZE, SIDE, anchor=ANCHOR)
    document["nodes"]["paint"] = {"op": "colorize", "input": "@hills"}
    document["outputs"]["color"] = "@paint"
    middle = slice(SIDE // 2 - 12, SIDE // 2 + 12)
    chosen = middle, middle
    expected = np.frombuffer(built(document, "--format", "f32"), "<f4").reshape(SIDE, SIDE)[chosen].ravel()
    places = [degrees(*place) for place in zip(*(axis[chosen].ravel() for axis in positions(SIZE, SIDE)))]
    tilejson = daemon.post("/v1/graphs", document, 201).json["tilejson"] + "?encoding=" + encoding

    report = visit(site, {"tilejson": tilejson, "color": "color"}, places, tmp_path / "profile")

    assert not report["error"]
    # MapLibre takes a pixel's height to lie at its corner, half a pixel (here 1 m) from its centre.
    assert np.ptp(expected) > 30 and abs(report["heights"] - expected).max() < 1
