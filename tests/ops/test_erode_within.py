"""erode on a circle of the world."""

import json

import numpy as np
import pytest

from support.terrain import graph, positions, render, terrainc

SIZE, SIDE = 16000, 160
GROUND = {"noise": {"op": "noise", "wavelength": 6000, "amplitude": 900, "octaves": 9},
          "ground": {"op": "add", "a": "@noise", "b": 1500}}


def eroded(select="@worn", world=None, **settings):
    return render({**GROUND, "worn": {"op": "erode", "input": "@ground", **settings}}, select, SIZE, SIDE,
                  **(world or {}))


def assert_changes_only(away, radius, changed):
    assert not changed[away > 1.1 * radius].any()
    assert changed[away < 0.8 * radius].mean() > 0.9


@pytest.mark.parametrize("around", [(2000, -3000), (-7500, 7000), (9000, 0)])
@pytest.mark.parametrize("cell", [0, 130])
def test_only_the_circle_changes(around, cell):
    x, y = positions(SIZE, SIDE)
    away, circle = np.hypot(x - around[0], y - around[1]), {"around": around, "within": 3500, "cell": cell}
    assert_changes_only(away, 3500, eroded(**circle) != eroded("@ground"))
    assert_changes_only(away, 3500, eroded("@worn.flow", **circle) != 0)
    for port in "wear", "sediment":
        assert not eroded("@worn." + port, **circle)[away > 3850].any()


def test_a_circle_that_holds_the_world_is_no_limit():
    np.testing.assert_array_equal(eroded(within=SIZE), eroded())


@pytest.mark.parametrize("circle", [{"around": [1e6, 0], "within": 3000}, {"within": 1e-3}])
def test_a_circle_without_samples_changes_nothing(circle):
    np.testing.assert_array_equal(eroded(**circle), eroded("@ground"))


def test_it_crosses_the_edge_of_a_wrapping_map():
    x, y = positions(SIZE, SIDE)
    wrap = {"wrap": "both"}
    changed = eroded(world=wrap, around=[7000, 0], within=3500) != eroded("@ground", wrap)
    assert_changes_only(np.hypot((x - 7000 + SIZE / 2) % SIZE - SIZE / 2, y), 3500, changed)


def test_it_is_a_cap_of_a_planet():
    def planet(select):
        document = graph({**GROUND, "worn": {"op": "erode", "input": "@ground", "around": [170, 40], "within": 4000}})
        document["world"] = {"radius": 6000, "resolution": [256, 128]}
        done = terrainc("-", "--select", select, "--format", "f32", "-o", "-", input=json.dumps(document).encode())
        return np.frombuffer(done.stdout, "<f4").reshape(128, 256)

    east, north = np.radians(positions((360, 180), (256, 128)))
    own = np.radians(40)
    away = 6000 * np.arccos(np.sin(north) * np.sin(own) + np.cos(north) * np.cos(own) * np.cos(east - np.radians(170)))
    assert_changes_only(away, 4000, np.abs(planet("@worn") - planet("@ground")) > 0.01)


def test_a_landform_is_worn_alike_in_any_world():
    def cone(size, **settings):
        node = {"op": "volcano", "radius": 1000, "height": 400, **settings}
        return render({"cone": node}, "height", size, size // 20)

    near, far = cone(4000), cone(40000)[900:1100, 900:1100]
    assert np.std(near - far) < 0.2 * np.std(near - cone(4000, erosion=0))
