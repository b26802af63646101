"""drape, scatter, flatten and stamp."""

import numpy as np
import pytest
from drawing import HILLS, plane, refusal, run, steps, vertices, xy
from numpy.testing import assert_allclose, assert_array_equal
from scipy import spatial
from support.terrain import positions, render

X, Y = positions()


def test_drape_on_a_plane_within_and_beyond_the_world():
    nodes = {**plane(0.2, -0.1), "line": {"op": "path", "points": [[-400, 33], [250, -7], [20_000, 900]]},
             "draped": {"op": "drape", "input": "@line", "height": "@ground", "offset": 2, "spacing": 25}}
    found = vertices(nodes)
    assert_allclose(found["z"], xy(found) @ [0.2, -0.1] + 2, atol=1e-3)
    assert steps(xy(found)).max() <= 25
    assert [250, -7] in xy(found).tolist()


def test_scatter_is_even():
    points = xy(vertices({"trees": {"op": "scatter", "spacing": 5}}))
    tree = spatial.cKDTree(points)
    assert tree.query(points, 2)[0][:, 1].min() >= 5 - 1e-9
    assert tree.query(np.dstack([X, Y]))[0].max() < 10
    assert abs(points).max() <= 500


def test_scatter_in_tiles_equals_the_whole():
    nodes = {"hills": HILLS,
             "trees": {"op": "scatter", "spacing": 4, "density": "@hills", "height": "@hills"}}
    whole = np.sort(vertices(nodes), order="id")
    tiles = np.concatenate([vertices(nodes, "--window", part) for part in ("0,0,23,64", "23,0,41,9",
                                                                           "23,9,41,55")])
    assert len(np.unique(whole["id"])) == len(whole) > 5000
    assert_array_equal(np.sort(tiles, order="id"), whole)


def test_density_thins_without_moving_points():
    nodes = {**plane(0.002, 0), "trees": {"op": "scatter", "spacing": 5, "height": "@ground"}}
    full = vertices(nodes)
    nodes["trees"]["density"] = "@ground"
    thinned = vertices(nodes)
    assert_array_equal(full[np.isin(full["id"], thinned["id"])], thinned)
    assert_allclose(thinned["z"], 0.002 * thinned["x"], atol=1e-6)
    bins = np.linspace(-500, 500, 11)
    assert_allclose(np.histogram(thinned["x"], bins)[0] / np.histogram(full["x"], bins)[0],
                    [0, 0, 0, 0, 0, 0.1, 0.3, 0.5, 0.7, 0.9], atol=0.04)


def test_too_many_points_are_refused():
    nodes = {"trees": {"op": "scatter", "spacing": 2}}
    assert "would pass the limit" in refusal(nodes, size=1e6, resolution=10_000)
    part = vertices(nodes, "--window", "7,9,2,2", size=1e6, resolution=10_000)
    assert len(part) == pytest.approx(0.56 * 100**2, rel=0.05)


def test_pads_at_draped_points():
    sites = np.array([[-250, -100], [230, 180]])
    nodes = {**plane(0.2, 0.1), "sites": {"op": "points", "points": sites.tolist(), "width": 200},
             "pads": {"op": "sdf_points", "points": "@sites"},
             "levels": {"op": "drape", "input": "@sites", "height": "@ground"},
             "flat": {"op": "flatten", "input": "@ground", "shape": "@pads", "at": "@levels", "height": 3,
                      "blend": 80}}
    apart, index = spatial.cKDTree(sites).query(np.dstack([X, Y]))
    t, level = np.clip((apart - 100) / 80, 0, 1), sites[index] @ [0.2, 0.1] + 3
    assert_allclose(render(nodes), level + (0.2 * X + 0.1 * Y - level) * (3 * t**2 - 2 * t**3), atol=1e-3)
    assert_array_equal(render(nodes, "@flat.mask"), apart <= 100)
    nodes["flat"]["at"] = "@sites"
    assert b"point 1 has no height" in run(nodes, "--format", "f32", status=2).stderr
    del nodes["flat"]["at"]
    assert (render(nodes)[apart < 100] == 3).all()


@pytest.mark.parametrize("mode, combine", [("add", np.sum), ("max", np.max), ("min", np.min)])
def test_stamps_overlap_and_scale(mode, combine):
    sites = [(-100, 0, 250), (90, 60, 150), (0, -120, 200)]
    nodes = {**plane(1, 0.5),
             "sites": {"op": "points", "points": [{"x": x, "y": y, "width": 2 * r} for x, y, r in sites]},
             "stamps": {"op": "stamp", "input": "@ground", "points": "@sites", "radius": 100, "rotation": 0,
                        "fade": 0.5, "mode": mode}}
    layers = [np.zeros_like(X)]
    for x, y, radius in sites:
        t = np.clip(2 - 2 * np.hypot(X - x, Y - y) / radius, 0, 1)
        layers.append((X - x + 0.5 * (Y - y)) * (3 * t**2 - 2 * t**3))
    assert_allclose(render(nodes), combine(layers, axis=0), atol=2e-3)


def test_stamps_vary_within_their_limits():
    sites = [[x, y] for x in (-330, 0, 330) for y in (-330, 0, 330)]
    nodes = {**plane(1, 0), "sites": {"op": "points", "points": sites},
             "stamps": {"op": "stamp", "input": "@ground", "points": "@sites", "radius": 100, "rotation": 40,
                        "scale": [0.7, 1.5], "fade": 0}}
    found, angles, radii = render(nodes), [], []
    for x, y in sites:
        apart = np.hypot(X - x, Y - y)
        offsets = np.column_stack([X[apart < 69] - x, Y[apart < 69] - y])
        slope = np.linalg.lstsq(offsets, found[apart < 69], rcond=None)[0] @ [1, 1j]
        assert abs(slope) == pytest.approx(1, abs=1e-4)
        angles.append(np.degrees(np.angle(slope)))
        radii.append(apart[(apart < 160) & (found != 0)].max())
    assert np.abs(angles).max() <= 40 < np.ptp(angles) + 10
    assert 60 < min(radii) < max(radii) - 30 < 120
