"""Filters and talus against closed forms and brute force."""

import numpy as np
import pytest
from scipy import ndimage
from support.terrain import formula, positions, render

HILLS = {"hills": {"op": "noise", "wavelength": 300, "amplitude": 100}}
# Falls by 30 degrees towards the bearing 240.
PLANE = {"plane": {"op": "ramp", "direction": 60, "length": 1, "height": 3**-0.5, "ends": "endless"}}


def bell(heights, radius):
    weights = (1 - (np.arange(-int(radius), int(radius) + 1) / radius) ** 2) ** 3
    for axis in (0, 1):
        heights = ndimage.convolve1d(heights, weights / weights.sum(), axis)
    return heights


@pytest.mark.parametrize("radius, tolerance", [(7.5, 0.002), (60, 0.15), (300, 0.15)])
def test_blur_is_a_convolution(radius, tolerance):
    nodes = {**HILLS, "soft": {"op": "blur", "input": "@hills", "radius": radius}}
    expected = bell(render(nodes, "@hills", 664, 664).astype(float), radius)[300:-300, 300:-300]
    assert np.abs(render(nodes, size=64) - expected).max() < tolerance


@pytest.mark.parametrize("op, settings, combine", [
    ("sharpen", {"strength": 2}, lambda h, mean: 3 * h - 2 * mean),
    ("relief", {}, lambda h, mean: h - mean),
    ("smooth_fill", {"smoothness": 0}, np.maximum),
    ("blur", {"mask": 0.25}, lambda h, mean: 0.75 * h + 0.25 * mean),
])
def test_filters_compare_with_the_average(op, settings, combine):
    nodes = {**HILLS, "f": {"op": op, "input": "@hills", "radius": 50, **settings}}
    heights = render(nodes, "@hills", 840, 84).astype(float)
    np.testing.assert_allclose(render(nodes, size=640), combine(heights, bell(heights, 5))[10:-10, 10:-10], atol=0.01)


@pytest.mark.parametrize("op, settings, expected", [
    ("slope", {}, 30), ("aspect", {}, 240),
    ("hillshade", {"azimuth": 240, "altitude": 20}, np.cos(np.radians(40))),
])
def test_a_plane_on_cells_that_are_not_square(op, settings, expected):
    found = render({**PLANE, "f": {"op": op, "input": "@plane", **settings}}, resolution=[40, 13])
    np.testing.assert_allclose(found, expected, rtol=1e-4)


@pytest.mark.parametrize("kind, share", [("total", 1), ("plan", 1), ("profile", 0)])
def test_a_cone_bends_only_across_its_slope(kind, share):
    nodes = {"bowl": {"op": "sdf_circle"}, "f": {"op": "curvature", "input": "@bowl", "kind": kind}}
    radius = np.hypot(*positions())
    assert np.abs(render(nodes) * radius + share)[radius > 200].max() < 0.01


def pillar(radius, height, **talus):
    return {"disc": {"op": "sdf_circle", "radius": radius, "center": [3, -5]},
            "inside": {"op": "select", "input": "@disc", "max": 0},
            "pillar": {"op": "multiply", "a": "@inside", "b": height},
            "scree": {"op": "thermal", "input": "@pillar", **talus}}


def test_a_pillar_falls_into_a_round_cone_of_the_same_volume():
    nodes = pillar(12, 300, angle=35, distance=250)
    # One pass leaves a stump of so thin a needle.
    nodes["settled"] = {**nodes["scree"], "input": "@scree", "distance": 64}
    before, after = (render(nodes, select, 256, 128).astype(float) for select in ("@pillar", "height"))
    assert after.sum() == pytest.approx(before.sum(), rel=1e-5)
    slope = np.tan(np.radians(35))
    height = (3 * before.sum() * 4 * slope**2 / np.pi) ** (1 / 3)
    x, y = positions(256, 128)
    cone = np.maximum(height - slope * np.hypot(x - 3, y + 5), 0)
    # The tip and the foot are rounded.
    assert np.abs(after - cone).max() < 0.09 * height
    assert np.abs(after - cone)[cone > 0].mean() < 0.03 * height


def test_moved_volume_does_not_depend_on_the_spacing():
    nodes = pillar(150, 120, distance=60)
    volumes = [render(nodes, "@scree.debris", 512, side).mean() for side in (64, 256, 512)]
    assert max(volumes) < 1.1 * min(volumes)


def test_debris_stays_within_its_distance():
    debris = render(pillar(100, 400, distance=50), "@scree.debris", 512, 256)
    x, y = positions(512, 256)
    assert debris[np.hypot(x - 3, y + 5) > 150].sum() < 0.002 * debris.sum()


def test_a_slope_below_the_angle_is_untouched():
    nodes = {**PLANE, "scree": {"op": "thermal", "input": "@plane", "angle": 31, "distance": 900}}
    assert np.array_equal(render(nodes), render(nodes, "@plane"))


@pytest.mark.parametrize("resolution", [(64, 64), (128, 48), (48, 128)])
@pytest.mark.parametrize("hardness", [1, "@firm"])
@pytest.mark.parametrize("angle,crumbles", [(29, True), (31, False)])
def test_the_angle_holds_on_oblong_cells_and_under_linked_hardness(resolution, hardness, angle, crumbles):
    nodes = {"cone": formula(f"max(0, 400 - sqrt(x * x + y * y)) * {3**-0.5}"), "firm": formula("1 + 0 * x"),
             "scree": {"op": "thermal", "input": "@cone", "angle": angle, "hardness": hardness, "distance": 120}}
    x, y = positions(1000, resolution)
    wear = render(nodes, "@scree.wear", resolution=resolution)[abs(np.hypot(x, y) - 250) < 30]
    assert (wear > 0).all() if crumbles else not wear.any()


def test_no_debris_falls_into_voids():
    nodes = {"holes": formula("(abs(sin(x * 9) + sin(y * 7)) > 1.9) * 1e30 * 1e30"),
             "cone": formula("max(0, 300 - 2 * sqrt(x * x + y * y)) + (a - a)", a="@holes"),
             "scree": {"op": "thermal", "input": "@cone", "distance": 120}}
    before, wear, debris = (render(nodes, name, resolution=128) for name in ("@cone", "@scree.wear", "@scree.debris"))
    assert np.isnan(before[54:74, 54:74]).any() and np.array_equal(np.isnan(wear), np.isnan(before))
    assert np.nanmax(wear) > 20 and np.nansum(debris) == pytest.approx(np.nansum(wear), rel=1e-4)
