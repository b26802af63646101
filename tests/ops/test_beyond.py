"""Beyond the world's edge, no world operator drags that edge out."""

import numpy as np
import pytest

from support.terrain import formula, positions, render

HILLS = {"op": "noise", "basis": "simplex", "wavelength": 2000, "amplitude": 400, "octaves": 4}
WORLD = {"size": 4096, "resolution": 64}
# From four cells east of the world, where the fade has ended.
EAST = ("--window", "68,0,64,64")


def after(op, select="height", options=EAST, world=WORLD, **settings):
    return render({"hills": HILLS, "it": {"op": op, "input": "@hills", **settings}}, select, options=options, **world)


def hills(options=EAST, world=WORLD):
    return render({"hills": HILLS}, options=options, **world)


@pytest.mark.parametrize("op", ["erode", "fill", "rivers", "lakes", "glacier", "coast", "water_flow"])
def test_the_land_is_the_input(op):
    np.testing.assert_array_equal(after(op), hills())


def test_so_it_is_past_the_open_edge_of_a_map_that_wraps_one_way():
    world = {**WORLD, "wrap": "y"}
    for op in "erode", "lakes":
        np.testing.assert_array_equal(after(op, world=world), hills(world=world))


@pytest.mark.parametrize("op, port, value", [
    ("lakes", "mask", 0), ("watersheds", "output", 0), ("glacier", "ice", 0), ("coast", "beach", 0),
    ("water_flow", "depth", 0), ("water_flow", "velocity", 0), ("rainfall", "output", 1)])
def test_other_ports_are_at_rest(op, port, value):
    assert (after(op, "@it." + port) == value).all()


def test_sand_lies_as_it_was_laid():
    assert (after("wind", "@it.sand", sand=3) == 3).all()


def test_the_sea_covers_all_that_is_lower():
    np.testing.assert_array_equal(after("sea", level=20), np.maximum(hills(), 20))
    np.testing.assert_array_equal(after("sea", "@it.mask", level=20), hills() <= 20)


def test_continents_end_in_level_ocean():
    assert (render({"land": {"op": "continents", "depth": 300}}, options=EAST, **WORLD) == -300).all()


def test_a_filter_between_changes_nothing():
    def moved(first):
        return render({"hills": HILLS, "first": first, "soft": {"op": "blur", "input": "@first", "radius": 60},
                       "moved": {"op": "transform", "input": "@soft", "offset": [3000, 0]}}, **WORLD)[:, :32]
    np.testing.assert_allclose(moved({"op": "erode", "input": "@hills"}), moved(formula("a", a="@hills")), atol=1e-3)


@pytest.mark.parametrize("op", ["erode", "sea", "wetness", "sdf_mask", "glacier"])
def test_a_window_across_the_edge_is_its_parts(op):
    across = after(op, options=("--window", "32,0,64,64"))
    np.testing.assert_array_equal(across[:, :32], after(op, options=())[:, 32:])
    np.testing.assert_array_equal(across[:, 33:], after(op, options=("--window", "65,0,64,64"))[:, :31])


@pytest.mark.parametrize("op, world", [("wetness", WORLD), ("fill_voids", WORLD), ("wetness", {**WORLD, "wrap": "y"})])
def test_what_has_nothing_to_fade_into_gets_smooth_and_then_level(op, world):
    nodes = {"hills": HILLS, "cut": formula("x > 2048 ? 0 / 0 : a", a="@hills"), "it": {"op": op, "input": "@cut"}}
    found = render(nodes, options=("--window", "63,0,64,64"), **world)
    roughness = abs(np.diff(found, 2, axis=0)).mean(axis=0)
    assert roughness[10] < roughness[0] / 10
    assert np.ptp(found[:, 62:]) == 0


def test_a_distance_grows():
    nodes = {"band": formula("abs(y) < 512"), "it": {"op": "sdf_mask", "input": "@band"}}
    assert render(nodes, options=("--window", "1600,0,64,64"), **WORLD).min() > 97000


@pytest.mark.parametrize("radius", [60, 1500, 4000])
def test_a_distance_within_a_circle_sees_a_small_shape_and_one_beyond_the_world(radius):
    x, y = positions(4096, 256)
    nodes = {"disc": formula(f"hypot(x - 1900, y) < {radius}"),
             "it": {"op": "sdf_mask", "input": "@disc", "around": [1900, 0], "within": 1.2 * radius}}
    found = render(nodes, size=4096, resolution=256, options=("--window", "128,0,256,256"))
    exact = np.hypot(x + 2048 - 1900, y) - radius
    np.testing.assert_allclose(found[exact < 0.15 * radius], exact[exact < 0.15 * radius], atol=radius / 60)


@pytest.mark.parametrize("world", [{}, {"wrap": "x"}, {"layout": "vertex"}])
def test_a_second_erosion_finds_no_dam_across_the_rivers_that_leave(world):
    nodes = {"hills": {"op": "noise", "basis": "simplex", "wavelength": 9000, "amplitude": 1200},
             "first": {"op": "erode", "input": "@hills"}, "second": {"op": "erode", "input": "@first"}}
    first, flow, second = (render(nodes, name, (17600, 14000), (128, 102), **world)
                           for name in ("@first", "@first.flow", "@second"))
    assert np.median((second - first)[flow > 2e7]) < 0.1 * first.std()
    assert np.isfinite(second).all()
