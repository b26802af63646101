"""drape, scatter, flatten and stamp."""

import json

import numpy as np
import pytest
from drawing import HILLS, plane, refusal, run, steps, vertices, xy
from numpy.testing import assert_allclose, assert_array_equal
from scipy import spatial, stats
from support.terrain import formula, graph, positions, render, terrainc

X, Y = positions()


def test_drape_on_a_plane_within_and_beyond_the_world():
    nodes = {**plane(0.2, -0.1), "line": {"op": "path", "points": [[-400, 33], [250, -7], [20_000, 900]]},
             "draped": {"op": "drape", "input": "@line", "height": "@ground", "offset": 2, "spacing": 25}}
    found = vertices(nodes)
    assert_allclose(found["z"], xy(found) @ [0.2, -0.1] + 2, atol=1e-3)
    assert steps(xy(found)).max() <= 25
    assert [250, -7] in xy(found).tolist()


def test_points_have_heights_up_to_the_edge_of_the_data():
    nodes = {"ground": formula("max(abs(x), abs(y)) > 500 || hypot(x, y) < 100 ? 0 / 0 : 5"),
             "trees": {"op": "scatter", "spacing": 10, "height": "@ground"}}
    found = vertices(nodes)
    distance = np.hypot(found["x"], found["y"])
    assert (found["z"][distance > 112] == 5).all() and np.isnan(found["z"][distance < 88]).all()


def test_scatter_is_even():
    points = xy(vertices({"trees": {"op": "scatter", "spacing": 5}}))
    tree = spatial.cKDTree(points)
    assert tree.query(points, 2)[0][:, 1].min() >= 5 - 1e-9
    assert tree.query(np.dstack([X, Y]))[0].max() < 10
    assert abs(points).max() <= 500


def test_other_seeds_scatter_and_turn_differently():
    first, second = (xy(vertices({"trees": {"op": "scatter", "seed": seed}})) for seed in (0, 1))
    assert spatial.cKDTree(first).query(second)[0].mean() > 20
    nodes = {**plane(1, 0), "site": {"op": "points", "points": [[0, 0]]}}
    stamp = {"op": "stamp", "input": "@ground", "points": "@site"}
    assert abs(render({**nodes, "a": stamp}) - render({**nodes, "a": {**stamp, "seed": 1}})).max() > 10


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


def test_stamps_turn_evenly_over_their_whole_rotation():
    sites = np.column_stack([X[1::4, 1::4].ravel(), Y[1::4, 1::4].ravel()])
    nodes = {**plane(1, 0), "sites": {"op": "points", "points": sites.tolist()},
             "stamps": {"op": "stamp", "input": "@ground", "points": "@sites", "radius": 30, "rotation": 40,
                        "scale": [1, 1], "fade": 0}}
    found = render(nodes)
    angles = np.degrees(np.arctan2(found[0::4, 1::4], found[1::4, 2::4]))
    assert stats.kstest(angles.ravel(), "uniform", (-40, 80)).pvalue > 0.001


@pytest.mark.parametrize("count", [6, 70])
def test_any_number_of_stamps_add_up(count):
    sites = np.random.default_rng(4).uniform(-120, 120, (count, 2))
    nodes = {**plane(0.1, 0.2), "sites": {"op": "points", "points": sites.tolist()},
             "stamps": {"op": "stamp", "input": "@ground", "points": "@sites", "scale": [1, 1], "rotation": 0}}
    east, north = X[..., None] - sites[:, 0], Y[..., None] - sites[:, 1]
    t = np.clip(4 - np.hypot(east, north) / 62.5, 0, 1)
    assert_allclose(render(nodes), ((0.1 * east + 0.2 * north) * (3 * t**2 - 2 * t**3)).sum(2), atol=5e-3)


@pytest.mark.parametrize("resolution", [(256, 256), (203, 97)])
def test_sparse_stamps_evaluate_only_what_they_cover(resolution):
    nodes = {"hills": HILLS, "sites": {"op": "scatter", "spacing": 110, "density": 0.2},
             "stamps": {"op": "stamp", "input": "@hills", "points": "@sites", "radius": 70}}
    found = render(nodes, resolution=resolution)
    # At moved positions the stamps are evaluated in layers.
    layered = {**nodes, "still": formula("0 * x"), "moved": {"op": "warp", "input": "@stamps", "dx": "@still"}}
    assert_array_equal(found, render(layered, resolution=resolution))
    assert 0.05 < np.mean(found != 0) < 0.5
    report = run(nodes, "--format", "f32", "-r", "%dx%d" % resolution, "--profile").stderr.decode()
    samples, = (int(line.split()[1]) for line in report.splitlines() if line.endswith(" hills"))
    assert samples < 0.75 * found.size


def test_a_pile_of_stamps_past_the_limit_is_refused():
    nodes = {"sites": {"op": "scatter", "spacing": 4}, "stamps": {"op": "stamp", "input": 1, "points": "@sites"}}
    assert b"more than 1024 stamps" in run(nodes, "--format", "f32", status=2).stderr


READERS_OF_SCATTER = {
    "stamp": {"input": "@hills", "points": "@sites", "radius": 150},
    "sdf_points": {"points": "@sites"},
    "flatten": {"input": "@hills", "shape": "@plots", "at": "@sites", "blend": 40},
}


@pytest.mark.parametrize("op", READERS_OF_SCATTER)
def test_scatter_fills_an_endless_world(op):
    nodes = {"hills": HILLS, "sites": {"op": "scatter", "spacing": 120, "density": 0.8, "height": "@hills"},
             "near": {"op": "sdf_points", "points": "@sites"}, "plots": {"op": "subtract", "a": "@near", "b": 30},
             "result": {"op": op, **READERS_OF_SCATTER[op]}}

    def samples(window, **world):
        done = run(nodes, "--format", "f32", "--window", window, **world)
        return np.frombuffer(done.stdout, "<f4").reshape(-1, int(window.split(",")[2]))

    far = samples("6400,0,64,64", endless=True)
    assert_array_equal(np.hstack([samples("6400,0,23,64", endless=True), samples("6423,0,41,64", endless=True)]), far)
    assert_allclose(far, samples("64,64,64,64", size=3000, resolution=192, center=[100000, 0]), atol=1e-3)


def test_poses():
    nodes = {**plane(0.3, -0.4), "size": {"op": "expression", "formula": "x > 0 ? 2 : 1"},
             "trees": {"op": "scatter", "spacing": 10, "height": "@ground", "scale": [0.5, 0.9], "size": "@size",
                       "rotation": 30, "variants": 3}}
    found = vertices(nodes)
    found = found[abs(found["x"]) > 16]
    normals = np.column_stack([found[f"normal_{axis}"] for axis in "xyz"])
    assert_allclose(normals, np.broadcast_to(np.array([-0.3, 0.4, 1]) / 1.25**0.5, normals.shape), atol=1e-4)
    scales = found["scale"] / np.where(found["x"] > 0, 2, 1)
    assert stats.kstest(scales, "uniform", (0.5, 0.4)).pvalue > 0.001
    assert stats.kstest(found["rotation"], "uniform", (-30, 60)).pvalue > 0.001
    assert_allclose(np.bincount(found["variant"].astype(int)) / len(found), [1 / 3] * 3, atol=0.03)
    assert abs(np.corrcoef([scales, found["rotation"], found["variant"]]) - np.eye(3)).max() < 0.06

    first = json.loads(run(nodes, "--format", "geojson").stdout)["features"][0]["properties"]
    row = vertices(nodes)[0]
    assert [first["scale"], first["rotation"], *first["normal"], first["variant"]] == list(row)[5:]


def test_drape_keeps_poses_and_gives_new_normals():
    nodes = {**plane(0.75, 0), "trees": {"op": "scatter", "variants": 5}}
    before, after = vertices(nodes), vertices({**nodes, "new": {"op": "drape", "input": "@trees", "height": "@ground"}})
    assert_array_equal(before[["scale", "rotation", "variant"]], after[["scale", "rotation", "variant"]])
    assert (before["normal_z"] == 1).all() and (after["normal_x"] == -0.6).all()


@pytest.mark.parametrize("preset, side, up, sense", [("unreal", 127, 2, 1), ("unity", 65, 1, 1),
                                                     ("terrain3d", 64, 1, -1), ("blender", 65, 2, -1)])
def test_poses_in_a_tools_axes(tmp_path, preset, side, up, sense):
    nodes = {**plane(0.3, -0.4), "trees": {"op": "scatter", "height": "@ground"}}
    document = {**graph(nodes, resolution=side), "outputs": {"height": "@ground", "trees": "@trees"}}
    terrainc("-", "--preset", preset, "-o", f"{tmp_path}/", input=json.dumps(document).encode())
    found = np.genfromtxt(next(tmp_path.glob("*.csv")), delimiter=",", names=True)
    places, normals = (np.column_stack([found[prefix + axis] for axis in "xyz"]) for prefix in ("", "normal_"))
    assert abs((places - places[0]) @ normals[0]).max() < 1e-3 * np.ptp(places) and (normals[:, up] > 0.8).all()
    own = vertices(nodes, resolution=side)
    _, theirs, ours = np.intersect1d(found["id"], own["id"], return_indices=True)
    assert len(ours) > 40
    assert_array_equal(found["rotation"][theirs], sense * own["rotation"][ours])


@pytest.mark.parametrize("apart", [150, 200, 230])
def test_pads_that_touch_are_joined_by_a_ramp(apart):
    nodes = {"sites": {"op": "points", "points": [[-apart / 2, 0, 0], [apart / 2, 0, 10]], "width": 200},
             "pads": {"op": "sdf_points", "points": "@sites"},
             "flat": {"op": "flatten", "input": 5, "shape": "@pads", "at": "@sites"}}
    found = render(nodes, resolution=500)
    assert abs(np.diff(found)).max() < 2 * 0.4
    assert (found[250, 180:225] == 0).all() and (found[250, 275:320] == 10).all()
