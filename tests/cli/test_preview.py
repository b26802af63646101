"""terrainc preview, judged by where known colours land in its picture."""

import json

import numpy as np
import pytest
from osgeo import gdal
from scipy import ndimage
from support.terrain import SOURCE, graph, terrainc

POLE = "250 * clamp(40 - sqrt(x * x + y * y), 0, 1)"


def heights(formula):
    return {"ground": {"op": "expression", "formula": formula}}


def preview(folder, document):
    (folder / "land.json").write_text(json.dumps(document))
    terrainc("preview", "land.json", cwd=folder)
    assert sorted(path.name for path in folder.iterdir()) == ["land-preview.png", "land.json"]
    return gdal.Open(str(folder / "land-preview.png")).ReadAsArray()[:3].astype(int)


def middle_of(mask):
    assert mask.sum() > 500
    rows, columns = np.nonzero(mask)
    return columns.mean(), rows.mean()


def test_colours_lie_as_seen_from_the_south_west(tmp_path):
    # Red in the north-west quarter, and green in the south-west one.
    document = graph({
        "quarter": {"op": "expression", "formula": "clamp(-x, 0, 1) * (1 + clamp(y, 0, 1))"},
        "paint": {"op": "colorize", "input": "@quarter",
                  "gradient": [[0, "#808080"], [1, "#00c000"], [2, "#c00000"]]},
        **heights("0")})
    document["outputs"]["color"] = "@paint"
    red, green, _ = preview(tmp_path, document)
    far, near = middle_of(red > green + 80), middle_of(green > red + 80)
    assert far[0] < near[0] < 640 and far[1] < 360 < near[1]
    assert (green > red + 80).sum() > 1.5 * (red > green + 80).sum()


def test_a_pole_stands_upright_and_casts_its_shadow_to_the_right(tmp_path):
    red, _, blue = preview(tmp_path, graph(heights(POLE), resolution=128))
    # The opening drops the block's edges, which blend with the sky.
    shade = ndimage.binary_opening((blue > red + 8) & (red < 115), np.ones((3, 3)))
    rows, columns = np.nonzero(shade)
    assert columns.min() > 560 and columns.max() > 800
    assert np.ptp(rows[columns < 690]) > 120 > np.ptp(rows[columns > 720])


@pytest.mark.parametrize("level, is_wet", [(0, True), (-200, False)])
def test_water_lies_below_the_sea_level(tmp_path, level, is_wet):
    worn = {"op": "erode", "input": "@ground", "strength": 0, "sea_level": level}
    red, _, blue = preview(tmp_path, graph({**heights("x / 5"), "worn": worn}))
    water = (blue > red + 45) & (red < 90)
    assert middle_of(water)[0] < 600 if is_wet else not water.any()


def test_no_data_is_black(tmp_path):
    document = graph({"ground": {"op": "import", "file": str(SOURCE / "examples/data/butte.asc")}}, 4096)
    assert middle_of(preview(tmp_path, document).sum(axis=0) == 0)[1] < 360


@pytest.mark.parametrize("formula, resolution", [("0", 1), ("x", [3000, 2]), ("1e30 * x", 8), ("sqrt(x)", 8)])
def test_odd_worlds_give_a_picture(tmp_path, formula, resolution):
    assert preview(tmp_path, graph(heights(formula), resolution=resolution)).shape == (3, 720, 1280)


@pytest.mark.parametrize("options, message", [
    (["-o", "a.jpg"], "cannot end in .jpg"), (["--tiles", "2x2"], "one picture"),
    (["--format", "exr"], "always a PNG"), (["--select", "@line"], "needs heights"),
])
def test_refusals(tmp_path, options, message):
    text = json.dumps(graph({"line": {"op": "path"}, **heights("0")})).encode()
    assert message in terrainc("preview", "-", *options, input=text, status=2, cwd=tmp_path).stderr.decode()
    assert not list(tmp_path.iterdir())
