"""The pictures of the README, the examples and the guides. A guide's are drawn from its own graphs and code."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal, gdal_array

from drawing import BUILD, IMAGES, SOURCE, Json, mix, save_jpeg, side_by_side, terrainc

# The pictures that are taken from within a world, and the options that take them.
FIRST_PERSON_VIEW = "--camera -46,-62 --look-at 60,40,20 --fov 75 --detail 0.125"
ISLAND_VIEW = "--camera -4600,-5400,250 --look-at 0,0"
GAME_VIEW = "--camera 0,0,1000 --look-at 6000,3000 --detail 4"
BANNER_GRAPH, BANNER_VIEW = "examples/fjords.json", "--camera -8800,-8000,2300 --look-at -1000,-2500 -r 2048 --detail 5"
BANNER_ROWS = slice(130, 610)
LEVEL_COLUMNS = slice(320, 960)
GUIDE_WIDTH = 960


def preview(graph: Json | Path, options: str = "") -> NDArray[np.uint8]:
    with tempfile.TemporaryDirectory() as folder:
        terrainc("preview", graph if isinstance(graph, Path) else "-", *options.split(), "-q", "-o",
                 f"{folder}/preview.png", graph=None if isinstance(graph, Path) else graph)
        return np.asarray(gdal.Open(f"{folder}/preview.png").ReadAsArray())


def draw_preview(name: str, graph: Json | Path, *options: str) -> None:
    """One picture, or with four sets of options a square of four."""
    path = IMAGES / f"{name}.jpg"
    if not path.exists():
        parts = [preview(graph, each) for each in options or [""]]
        whole = np.block([parts[:2], parts[2:]]) if len(parts) == 4 else parts[0]
        save_jpeg(gdal_array.OpenArray(whole), path, 1280)


def draw_examples() -> None:
    for graph in sorted(SOURCE.glob("examples/*.json")):
        draw_preview(f"examples/{graph.stem}", graph)
    draw_preview("examples/first-person-view", SOURCE / "examples/first-person.json", FIRST_PERSON_VIEW)


def blocks(page: str, language: str) -> list[str]:
    return re.findall(f"```{language}\n(.*?)```", (SOURCE / "docs" / page).read_text(), re.DOTALL)


def draw_python_guide() -> None:
    paths = {name: IMAGES / f"guides/python-{name}.jpg" for name in ("island", "ring")}
    if all(map(Path.exists, paths.values())):
        return
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-c", "".join(blocks("for-python.md", "python"))], cwd=folder, check=True,
                       env={**os.environ, "PYTHONPATH": str(BUILD / "python")})
        for name, path in paths.items():
            save_jpeg(gdal.Open(f"{folder}/{name}.png"), path, GUIDE_WIDTH)


def draw_map_layers() -> None:
    path = IMAGES / "guides/layers.jpg"
    if path.exists():
        return
    dem, layers = map(json.loads, blocks("for-maps.md", "json"))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "layers.json").write_text(json.dumps(layers))
        terrainc("-", "-q", "-o", f"{folder}/dem.tif", graph=dem)
        terrainc(f"{folder}/layers.json", "-q", "--format", "tif", "-o", folder)
        shade, slope, flow = (gdal.Open(f"{folder}/layers-{name}.tif").ReadAsArray()[..., None]
                              for name in ("shade", "slope", "flow"))
    white, black, red, blue = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0), (0.6, 0.1, 0.0), (0.0, 0.15, 0.5)
    panels = [mix(black, white, shade), mix(white, red, slope / 50), mix(white, blue, np.log10(flow / 1e4) / 2.5)]
    save_jpeg(side_by_side(panels), path, 1280)


def draw_guides() -> None:
    steps = list(map(json.loads, blocks("first-terrain.md", "json")))
    for number, step in enumerate(steps, 1):
        draw_preview(f"first-terrain/{number}", step)
    draw_preview("first-terrain/view", steps[-1], ISLAND_VIEW)
    draw_preview("first-terrain/4", steps[-1], *(f"--seed {seed} -r 512" for seed in range(1, 5)))
    draw_preview("guides/game", json.loads(blocks("for-games.md", "json")[0]), GAME_VIEW)
    draw_python_guide()
    draw_map_layers()


def draw_refined_level() -> None:
    path = IMAGES / "refine/level.jpg"
    if path.exists():
        return
    graph = json.loads((SOURCE / "examples/dem/level.json").read_text())
    graph["nodes"]["dem"]["file"] = "examples/dem/" + graph["nodes"]["dem"]["file"]
    panels = []
    for strength in 0, 1:
        graph["nodes"]["land"]["strength"] = strength
        panels.append(preview(graph)[:3, :, LEVEL_COLUMNS].transpose(1, 2, 0) / 255)
    save_jpeg(side_by_side(panels), path, 1280)


def draw_styles() -> None:
    path = IMAGES / "refine/styles.jpg"
    if path.exists():
        return
    side, panels = 320, []
    for style in "glaciated", "steep", "dry", "rolling":
        nodes = {"hills": {"op": "noise", "wavelength": 14000, "amplitude": 1800},
                 "land": {"op": "refine", "input": "@hills", "style": style, "cell": 720},
                 "shade": {"op": "hillshade", "input": "@land"}}
        graph = {"version": 1, "world": {"size": 90 * side, "resolution": side}, "nodes": nodes,
                 "outputs": {"shade": "@shade"}}
        shade = np.frombuffer(terrainc("-", "-q", "--format", "f32", "-o", "-", graph=graph), "<f4")
        panels.append(np.repeat(shade.reshape(side, side, 1), 3, 2))
    save_jpeg(side_by_side(panels), path, 1280)


def draw_banner() -> None:
    """A wide strip, which leaves room for the README's commands on its first screen."""
    path = IMAGES / "banner.jpg"
    if not path.exists():
        view = preview(SOURCE / BANNER_GRAPH, BANNER_VIEW)
        save_jpeg(gdal_array.OpenArray(np.ascontiguousarray(view[:, BANNER_ROWS])), path, 1280)


def draw_previews() -> None:
    draw_banner()
    draw_examples()
    draw_guides()
    draw_refined_level()
    draw_styles()
