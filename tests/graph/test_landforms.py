"""Each landform has the shape and the size that its settings promise."""

import json

import numpy as np
import pytest

from support.terrain import graph, positions, render, terrainc

SIZE, RESOLUTION = 4096, 128
X, Y = positions(SIZE, RESOLUTION)
CENTER = [200, -150]
DISTANCE = np.hypot(X - CENTER[0], Y - CENTER[1])
MERIDIAN = {"op": "path", "points": [[500, -4000], [500, 4000]]}


def heights(op, inputs=None, **settings):
    result = render({**(inputs or {}), "landform": {"op": op, **settings}}, size=SIZE, resolution=RESOLUTION)
    assert np.isfinite(result).all()
    return result


def test_every_end_of_every_range_loads():
    catalogue = json.loads(terrainc("ops", "--json").stdout)
    landforms = [entry for entry in catalogue if entry["family"] == "landforms"]
    assert len(landforms) == 10
    nodes = {f"{entry['name']}-{setting['name']}-{end}": {"op": entry["name"], setting["name"]: setting[end]}
             for entry in landforms for setting in entry["settings"]
             for end in ("min", "max") if end in setting}
    nodes["flat"] = {"op": "constant"}
    terrainc("check", "-", input=json.dumps(graph(nodes)).encode())


@pytest.mark.parametrize("op, settings", [
    *((op, settings) for op in ("mountain", "mountain_range", "island", "volcano", "badlands", "mesa")
      for settings in ({"seed": 1}, {"seed": 2, "erosion": 2}, {"seed": 3, "erosion": 0})),
    ("dunes", {"spacing": 300}), ("dunes", {"spacing": 300, "seed": 1})])
def test_a_height_is_the_height(op, settings):
    assert heights(op, height=500, **settings).max() == pytest.approx(500, rel=0.1 if op == "dunes" else 0.04)


def test_a_mountain_outside_the_world_keeps_its_foot_low():
    assert 0 < heights("mountain", center=[3300, 0], height=1000).max() < 300


def test_mountain():
    ground = heights("mountain", center=CENTER, radius=1200, height=700)
    assert ground.max() == pytest.approx(700, rel=0.04)
    assert DISTANCE.flat[ground.argmax()] < 300
    assert abs(ground[DISTANCE > 1700]).max() < 15


def test_volcano():
    ground = heights("volcano", center=CENTER, radius=1500, height=600, crater=0.3)
    assert ground.max() == pytest.approx(600, rel=0.02)
    assert DISTANCE.flat[ground.argmax()] == pytest.approx(450, rel=0.2)
    assert ground[DISTANCE < 100].max() < ground.max() - 150


def test_crater():
    ground = heights("crater", center=CENTER, radius=600, depth=200, peak=0, roughness=0)
    assert np.ptp(ground) == pytest.approx(200, rel=0.05)
    assert DISTANCE.flat[ground.argmax()] == pytest.approx(600, abs=32)
    assert not ground[DISTANCE > 1800].any()


def test_mesa():
    ground = heights("mesa", center=CENTER, radius=800, height=200, roughness=0)
    np.testing.assert_allclose(ground[DISTANCE < 650], 200, rtol=0.03)
    assert ground[DISTANCE > 860].max() < 120


def test_island_follows_a_coast():
    square = {"op": "path", "closed": True,
              "points": [[-1024, -1024], [1024, -1024], [1024, 1024], [-1024, 1024]]}
    ground = heights("island", {"coast": square}, path="@coast", radius=1000, bays=0, depth=80)
    inside = np.maximum(abs(X), abs(Y))
    assert (ground[inside < 950] > 0).all() and (ground[inside > 1024] < 0).all()
    assert ground.min() == pytest.approx(-80)


def test_range_follows_a_path():
    ground = heights("mountain_range", {"crest": MERIDIAN}, path="@crest", width=2000, height=600)
    assert abs(np.median(X[0, ground.argmax(axis=1)]) - 500) < 200
    assert abs(ground[X < -1000]).max() < 15


def test_canyon_follows_a_path():
    ground = heights("canyon", {"river": MERIDIAN}, path="@river", width=1200, depth=300)
    assert abs(ground[abs(X - 500) < 16]).max() < 10
    assert np.median(ground[X < -500]) == pytest.approx(300, rel=0.03)


def test_dunes_have_their_spacing_and_steep_lee_sides():
    ground = heights("dunes", spacing=512, direction=270, winding=0)
    assert abs(np.fft.rfft(ground.mean(axis=0)))[1:].argmax() + 1 == SIZE // 512
    rise = np.diff(ground, axis=1)
    assert -rise.min() > 1.5 * rise.max()


def test_badlands():
    ground = heights("badlands", height=100)
    assert ground.min() > -5 and 0.1 < (ground < 30).mean() < 0.8


def test_a_mesa_at_the_edge_ends_where_it_should():
    nodes = {"mesa": {"op": "mesa", "center": [2000, 0], "radius": 800, "height": 200, "roughness": 0}}
    ground = render(nodes, size=SIZE, resolution=RESOLUTION, options=("--window", "64,0,128,128"))
    distance = np.hypot(X + 48, Y)
    np.testing.assert_allclose(ground[distance < 650], 200, rtol=0.03)
    assert abs(ground[distance > 1500]).max() < 1


def on_planet(op, center, **settings):
    """A landform that is a few of the planet's cells wide, as a region shows it."""
    world = {"radius": 50000, "resolution": [256, 128],
             "region": {"center": center, "size": SIZE, "resolution": RESOLUTION}}
    source = {**graph({"landform": {"op": op, "center": center, **settings}}), "world": world}
    done = terrainc("-", "--format", "f32", "-o", "-", input=json.dumps(source).encode())
    return np.frombuffer(done.stdout, "<f4").reshape(RESOLUTION, RESOLUTION)


@pytest.mark.parametrize("center", [[20, 10], [180, -55], [0, 90]])
@pytest.mark.parametrize("op", ["island", "volcano", "mountain"])
def test_a_height_is_the_height_on_a_planet(op, center):
    assert on_planet(op, center, height=500).max() == pytest.approx(500, rel=0.04)


@pytest.mark.parametrize("center", [[20, 10], [180, -45], [0, 80], [0, -90]])
def test_a_small_mesa_is_round_on_a_planet(center):
    ground = on_planet("mesa", center, radius=800, height=200, roughness=0)
    np.testing.assert_allclose(ground[np.hypot(X, Y) < 650], 200, rtol=0.03)
    assert ground[np.hypot(X, Y) > 860].max() < 120
