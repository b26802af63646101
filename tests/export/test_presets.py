"""Each preset, decoded by its tool's own rule from the sidecar's numbers."""

import csv
import json
import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from support.exports import PLANE, floats, plane_height, read, read_glb, save
from support.terrain import terrainc

ONE_CODE = 400 / 65535
DRESSED = {
    **PLANE,
    "high": {"op": "select", "input": "@plane", "min": 100, "softness": 80},
    "splat": {"op": "channels", "red": 0.2, "green": 0.4, "blue": 0.4, "alpha": 0},
    "bumps": {"op": "normal_map", "input": "@plane"},
    "huts": {"op": "points", "points": [[100, 200]]},
}
OUTPUTS = {
    "height": "@plane",
    "rock": {"from": "@high", "role": "weight"},
    "splat": {"from": "@splat", "role": "weight"},
    "normal": {"from": "@plane", "role": "normal"},
    "bumps": {"from": "@bumps", "role": "normal"},
    "huts": "@huts",
}


def export(tmp_path, preset, resolution, *options, outputs=None):
    graph = save(tmp_path, DRESSED, outputs or {"height": "@plane"}, center=[200, -70])
    done = terrainc(graph, "--preset", preset, "-r", resolution, "-o", tmp_path / "out", *options)
    sidecar = json.loads((tmp_path / f"out/land.{preset}.json").read_text())
    assert sidecar["instructions"] in done.stderr.decode()
    assert all((tmp_path / "out" / file["file"]).stat().st_size == file["bytes"] for file in sidecar["files"])
    return tmp_path / "out", sidecar["settings"]


def assert_is_the_world(x, y, heights):
    assert (x.min(), x.max(), y.min(), y.max()) == pytest.approx((-300, 700, -570, 430), abs=1e-3)
    assert np.abs(heights - plane_height(x, y)).max() < ONE_CODE


def hut(folder):
    with open(folder / "land-huts.csv") as stream:
        return {key: float(value or "nan") for key, value in next(csv.DictReader(stream)).items()}


def green(path):
    return np.unique(read(path)[1]).tolist()


def test_unreal(tmp_path):
    folder, settings = export(tmp_path, "unreal", 253, "--tiles", "2x2", outputs=OUTPUTS)
    tiles = [[read(folder / f"land_x{x}_y{y}.png") for x in range(2)] for y in range(2)]
    whole = np.block([[tiles[0][0][:-1, :-1], tiles[0][1][:-1]], [tiles[1][0][:, :-1], tiles[1][1]]])
    (scale_x, scale_y, scale_z), (left, top, z) = settings["scale"], settings["location"]
    rows, columns = np.indices(whole.shape)
    assert_is_the_world((left + columns * scale_x) / 100, -(top + rows * scale_y) / 100,
                        ((whole - 32768.0) * scale_z / 128 + z) / 100)
    assert read(folder / "land-rock_x0_y0.png").dtype == np.uint8
    assert [read(folder / f"land-splat-{c}_x1_y1.png").max() for c in "rgba"] == [51, 102, 102, 0]
    # The ground faces south, which is down the image.
    assert green(folder / "land-normal_x0_y1.png") == green(folder / "land-bumps_x0_y1.png") == [164]
    assert (hut(folder)["x"], hut(folder)["y"]) == (10000, -20000)


def test_unity(tmp_path):
    folder, settings = export(tmp_path, "unity", 257, "--tiles", "2x2", "--memory", "1M", outputs=OUTPUTS)
    (width, height, length), (left, bottom, near) = settings["size"], settings["position"]
    side = settings["resolution"]
    tile_z, tile_x, rows, columns = np.indices((2, 2, side, side))
    stored = np.array([[np.fromfile(folder / f"land_{x}_{z}.raw",
                                    "<u2") for x in range(2)] for z in range(2)])
    assert_is_the_world(left + (tile_x + columns / (side - 1)) * width,
                        near + (tile_z + rows / (side - 1)) * length,
                        bottom + stored.reshape(rows.shape) / 65536 * height)
    assert green(folder / "land-normal_0_0.png") == green(folder / "land-bumps_0_0.png") == [91]
    assert (hut(folder)["x"], hut(folder)["z"]) == (100, 200)


def test_terrain3d(tmp_path):
    folder, settings = export(tmp_path, "terrain3d", 64, outputs=OUTPUTS)
    header = subprocess.check_output(["exrheader", folder / "land.exr"], text=True)
    assert re.findall(r"(\w+), 32-bit floating", header) == ["B", "G", "R"]
    back = save(tmp_path, {"back": {"op": "import", "file": "out/land.exr", "size": 1000}}, name="back")
    heights, spacing = floats(back), settings["vertex_spacing"]
    assert spacing == 1000 / 64
    assert settings["position"][0] % spacing == settings["position"][2] % spacing == 0
    column = (hut(folder)["x"] - settings["position"][0]) / spacing
    row = (hut(folder)["z"] - settings["position"][2]) / spacing
    rows, columns = np.indices(heights.shape)
    expected = plane_height(100 + (columns - column) * spacing, 200 - (rows - row) * spacing)
    assert np.abs(heights - expected).max() < ONE_CODE


def grid(center, size, shape):
    return np.meshgrid(center[0] + np.linspace(-0.5, 0.5, shape[1]) * size[0],
                       center[1] + np.linspace(0.5, -0.5, shape[0]) * size[1])


def test_blender(tmp_path):
    folder, settings = export(tmp_path, "blender", "40x30")
    x, up, south = read_glb(folder / "land.glb")[1][:, :3].T
    assert_is_the_world(x, -south, up)
    stored = read(folder / "land.png")
    assert_is_the_world(*grid(settings["location"], settings["size"], stored.shape),
                        settings["location"][2] + stored / 65535 * settings["strength"])


def numbers(text):
    return np.array(text.split(), float)


def test_mujoco(tmp_path):
    folder, _ = export(tmp_path, "mujoco", "40x30",
                       outputs={"height": {"from": "@plane", "range": [-900, 900]}})
    model = ElementTree.parse(folder / "land.xml")
    size, position = numbers(model.find(".//hfield").get("size")), numbers(model.find(".//geom").get("pos"))
    data = (folder / model.find(".//hfield").get("file")).read_bytes()
    stored = np.frombuffer(data, "<f4", offset=8).reshape(np.frombuffer(data[:8], "<i4"))[::-1]
    assert_is_the_world(*grid(position, 2 * size, stored.shape),
                        position[2] + (stored - stored.min()) / np.ptp(stored) * size[2])


def test_gazebo(tmp_path):
    folder, _ = export(tmp_path, "gazebo", 65)
    heightmap = ElementTree.parse(folder / "land.sdf").find(".//collision//heightmap")
    size, position = numbers(heightmap.findtext("size")), numbers(heightmap.findtext("pos"))
    stored = read(folder / heightmap.findtext("uri"))
    assert_is_the_world(*grid(position, size, stored.shape), position[2] + stored / stored.max() * size[2])


def test_a_name_stays_text_in_xml(tmp_path):
    name = 'a&b "<ü>"'
    terrainc(save(tmp_path, PLANE, name=name), "--preset", "mujoco", "-o", tmp_path)
    assert ElementTree.parse(tmp_path / f"{name}.xml").find(".//hfield").get("file") == f"{name}.bin"


@pytest.mark.parametrize("options, remedy", [
    ("unreal -r 1024", "is 1009 "), ("unreal -r 2048 --tiles 2x2", "is 2017 "), ("unity -r 1000", "is 1025 "),
    ("unity -r 513x257", "is 513 "), ("terrain3d -r 1009", "is 1024 "), ("gazebo -r 100", "is 128 "),
    ("mujoco --tiles 2x2", "neither tiles"), ("unreal -r 127 --format tif", "png or r16"),
    ("cryengine", "gazebo")])
def test_what_a_tool_cannot_take_is_refused(tmp_path, options, remedy):
    done = terrainc(save(tmp_path, PLANE), "-o", tmp_path / "out", "--preset", *options.split(), status=2)
    assert remedy in done.stderr.decode() and not (tmp_path / "out").exists()
