"""sculpt and paint, against every stroke tried at every sample, and against mathematics."""

import json

import numpy as np
import pytest

from support.terrain import formula, graph, positions, render, terrainc

X, Y = positions()
SLOPE = formula("0.3 * x - 0.1 * y")
NOISE = {"op": "noise", "wavelength": 300, "amplitude": 60}
LINE = [[-200, 0], [200, 0]]


def sculpt(strokes, ground=SLOPE, **world):
    return render({"ground": ground, "done": {"op": "sculpt", "input": "@ground", "strokes": strokes}}, **world)


def weight(stroke, x=X, y=Y):
    points = np.array([[*point, 1][:3] for point in stroke["points"]], float)
    most = np.zeros(x.shape)
    for start, end in zip(points, points[1:] if len(points) > 1 else points):
        dx, dy, change = end - start
        along = np.clip(((x - start[0]) * dx + (y - start[1]) * dy) / max(dx * dx + dy * dy, 1e-30), 0, 1)
        distance = np.hypot(x - start[0] - along * dx, y - start[1] - along * dy)
        t = np.clip((1 - distance / stroke["radius"]) / (1 - stroke.get("hardness", 0)), 0, 1)
        most = np.maximum(most, t * t * (3 - 2 * t) * (start[2] + along * change))
    return most * stroke.get("strength", 1)


def scribbles(seed, count, **choices):
    random = np.random.default_rng(seed)
    for _ in range(count):
        radius = float(np.exp(random.uniform(2, 6)))
        path = random.uniform(-500, 500, 2) + np.cumsum(random.normal(0, radius, (random.integers(1, 6), 2)), 0)
        yield {"radius": radius, "hardness": random.uniform(0, 0.8), "strength": random.uniform(0.2, 1),
               "points": np.column_stack([path, random.uniform(0, 1, len(path))]).tolist(),
               **{key: values[random.integers(len(values))] for key, values in choices.items()}}


def test_a_stroke_raises_its_middle_by_its_amount_and_nothing_beyond_its_radius():
    x, y = positions(1010, 101)
    world = {"size": 1010, "resolution": 101}
    change = sculpt([{"tool": "raise", "radius": 150, "amount": 40, "points": LINE}], **world) - sculpt([], **world)
    distance = np.hypot(np.maximum(abs(x) - 200, 0), y)
    np.testing.assert_allclose(change[distance < 1e-6], 40, atol=1e-4)
    assert not change[distance >= 150].any() and change[distance < 149].all()


@pytest.mark.parametrize("seed", range(3))
def test_many_strokes_equal_brute_force(seed):
    strokes = list(scribbles(seed, 300, tool=["raise", "lower", "level"], amount=[5, 30]))
    expected = 0.3 * X - 0.1 * Y
    for index, stroke in enumerate(strokes):
        full = {"raise": stroke["amount"], "lower": -stroke["amount"]}.get(stroke["tool"])
        if full is None:
            stroke["height"] = index % 50
            full = np.clip(stroke["height"] - expected, -stroke["amount"], stroke["amount"])
        expected = expected + full * weight(stroke)
    np.testing.assert_allclose(sculpt(strokes), expected, atol=2e-3)


def test_painting_equals_brute_force():
    strokes = list(scribbles(7, 300, value=[0, 0.4, 1]))
    expected = np.full(X.shape, 0.25)
    for stroke in strokes:
        expected += (stroke["value"] - expected) * weight(stroke)
    painted = render({"mask": {"op": "paint", "input": 0.25, "strokes": strokes}})
    np.testing.assert_allclose(painted, expected, atol=2e-5)


def test_a_dab_of_paint_is_1_at_its_middle_and_0_beyond_its_radius():
    painted = render({"mask": {"op": "paint", "strokes": [{"radius": 150, "points": [[0, 0]]}]}}, resolution=5)
    np.testing.assert_array_equal(painted, np.pad([[1]], 2))


def test_levelling_takes_the_ground_at_its_start_as_earlier_strokes_left_it():
    mound = {"tool": "raise", "radius": 50, "amount": 7, "points": [[-200, 0]]}
    level = {"tool": "level", "radius": 100, "hardness": 0.5, "points": LINE}
    np.testing.assert_allclose(sculpt([mound, level])[weight(level) == 1], 0.3 * -200 + 7, atol=1e-4)


def test_smoothing_keeps_a_plane_all_along_a_long_thin_stroke():
    stroke = {"tool": "smooth", "radius": 23, "hardness": 0.9, "points": [[-480, 470], [490, -300], [-450, -410]]}
    np.testing.assert_allclose(sculpt([stroke], resolution=400), sculpt([], resolution=400), atol=1e-3)


@pytest.mark.parametrize("radius", [100, 130, 190])
def test_smoothing_widens_as_a_blur_does_and_adds_up(radius):
    """Any blur of variance v adds v to x^2. Here a biweight is followed by a spline of variance h^2 / 4."""
    bowl = formula("x * x / 100")
    stroke = {"tool": "smooth", "radius": radius, "hardness": 0.99, "points": [[-300, 0], [300, 0]]}
    spacing = 2 ** np.floor(np.log2(radius / 3))
    offsets = np.arange(-9, 10) * spacing
    biweight = np.maximum(1 - (1.5 * offsets / radius) ** 2, 0) ** 2
    variance = np.average(offsets ** 2, weights=biweight) + spacing ** 2 / 4
    middle = (abs(X) < 100) & (abs(Y) < 10)
    once, twice = (100 * (sculpt([stroke] * times, bowl) - X * X / 100)[middle] for times in (1, 2))
    np.testing.assert_allclose(once, variance, rtol=1e-3)
    np.testing.assert_allclose(twice, 2 * variance, rtol=1e-3)


def test_smoothing_acts_on_earlier_strokes_only_and_within_its_radius():
    spike = {"tool": "raise", "radius": 40, "amount": 100, "points": [[7.8125, 7.8125]]}
    smooth = {"tool": "smooth", "radius": 200, "points": [[0, 0]]}
    flat = {"op": "constant", "value": 500}
    assert sculpt([spike, smooth], flat).max() < 520
    assert sculpt([smooth, spike], flat).max() == 600
    assert not (sculpt([smooth], NOISE) - sculpt([], NOISE))[weight(smooth) == 0].any()


def test_roughening_stays_within_its_amount_around_the_old_ground():
    stroke = {"tool": "roughen", "radius": 120, "amount": 10, "hardness": 0.9, "points": [[-400, -99], [400, 99]]}
    change = sculpt([stroke]) - sculpt([])
    inside = change[weight(stroke) == 1]
    assert abs(inside).max() <= 10.001 and abs(inside.mean()) < 1 and inside.std() > 2
    assert not change[weight(stroke) == 0].any()


def test_the_bumps_of_roughening_grow_with_the_brush():
    def bumps(radius):
        stroke = {"tool": "roughen", "radius": radius, "hardness": 0.9, "points": [[-9 * radius, 0], [9 * radius, 0]]}
        return sculpt([stroke], {"op": "constant"}, size=[16 * radius, radius], resolution=[512, 32])

    small, large = (np.diff(each).std() / each.std() for each in map(bumps, (50, 400)))
    assert small == pytest.approx(large, rel=0.2)


def test_a_mask_scales_each_stroke():
    stroke = {"tool": "raise", "radius": 300, "amount": 40, "points": LINE}
    nodes = {"east": formula("x / 300"), "done": {"op": "sculpt", "input": 0, "mask": "@east", "strokes": [stroke]}}
    np.testing.assert_allclose(render(nodes), 40 * weight(stroke) * np.clip(X / 300, 0, 1), atol=1e-4)


ALL_TOOLS = list(scribbles(11, 80, tool=["raise", "lower", "level", "smooth", "roughen"], amount=[20]))


def test_two_nodes_give_the_bits_of_one_under_a_mask():
    def chain(*parts):
        nodes = {"where": formula("clamp(x / 300, 0, 1)"), "n0": NOISE}
        for index, part in enumerate(parts):
            nodes[f"n{index + 1}"] = {"op": "sculpt", "input": f"@n{index}", "mask": "@where", "strokes": part}
        return render(nodes)

    np.testing.assert_array_equal(chain(ALL_TOOLS[:33], ALL_TOOLS[33:]), chain(ALL_TOOLS))
    np.testing.assert_array_equal(chain(ALL_TOOLS)[X < 0], chain([])[X < 0])


def test_strokes_are_free_of_resolution():
    ground = formula("40 * sin(x / 31) * cos(y / 17)")
    coarse, fine = (sculpt(ALL_TOOLS, ground, size=1024, resolution=n, layout="vertex") for n in (33, 129))
    np.testing.assert_array_equal(coarse, fine[::4, ::4])


def test_strokes_far_apart_on_an_endless_world_stay_precise():
    far = 3e8
    near = [{"radius": 90, "amount": 9, "points": LINE}, {"tool": "smooth", "radius": 48, "points": LINE}]
    moved = [{**stroke, "points": [[x + far, y - far] for x, y in LINE]} for stroke in near]
    flat = {"op": "constant"}
    np.testing.assert_allclose(sculpt(near + moved, flat, center=[far, -far], endless=True), sculpt(near, flat),
                               atol=1e-4)


def test_a_level_stroke_from_a_void_takes_its_first_point_with_ground():
    holed = formula("hypot(x, y) < 60 ? sqrt(-1) : x / 10")
    stroke = {"tool": "level", "radius": 100, "points": [[0, 0], [30, 0], [200, 0], [400, 0]]}
    np.testing.assert_array_equal(sculpt([stroke], holed), sculpt([{**stroke, "height": 20}], holed))


def test_voids_stay_and_do_not_spread():
    holed = formula("hypot(x, y) < 60 ? sqrt(-1) : x / 10")
    np.testing.assert_array_equal(np.isnan(sculpt(ALL_TOOLS, holed)), np.isnan(sculpt([], holed)))
    assert np.isnan(sculpt([], holed)).any()


@pytest.mark.parametrize("stroke, message", [
    (3, "/strokes/0: must be an object"),
    ({"tool": "dig", "points": LINE}, "/strokes/0/tool: must be one of raise"),
    ({"radus": 5, "points": LINE}, 'but no "radus"'),
    ({"radius": 0, "points": LINE}, "/strokes/0/radius: must be a number from 0.01"),
    ({"height": 5, "points": LINE}, "/strokes/0/height: only the tool"),
    ({}, "/strokes/0/points: must be a list"),
    ({"points": [[0, 0], [1, 1, 2]]}, "/strokes/0/points/1: must be [x, y]"),
    ({"tool": "smooth", "radius": 0.01, "points": [[0, 0], [1e8, 0]]}, "use a wider brush"),
])
def test_a_bad_stroke_is_named(stroke, message):
    text = json.dumps(graph({"s": {"op": "sculpt", "input": 0, "strokes": [stroke]}})).encode()
    assert message in terrainc("check", "-", input=text, status=2).stderr.decode()


@pytest.mark.parametrize("world", [{}, {"wrap": "both"}])
def test_strokes_in_a_file_come_before_the_others(tmp_path, world):
    strokes = list(scribbles(5, 30, tool=["raise", "level", "smooth", "roughen"]))
    path = tmp_path / "strokes.json"
    path.write_text("\ufeff" + json.dumps(strokes[:20], indent=1), "utf-8")
    filed = {"op": "sculpt", "input": "@ground", "file": str(path)}
    assert np.array_equal(render({"ground": NOISE, "s": {**filed, "strokes": strokes[20:]}}, **world),
                          sculpt(strokes, NOISE, **world))
    assert np.array_equal(render({"ground": NOISE, "s": filed, "again": {**filed, "input": "@s"}}, **world),
                          sculpt(strokes[:20] * 2, NOISE, **world))


@pytest.mark.parametrize("text, message", [
    ("[{}", "line 1, column 3"),
    ("{}", "must hold a list of strokes"),
    ('[{"points": [[0, 0]]}, {"radius": "$wide"}]', "strokes.json: /1/radius: must be a number"),
])
def test_a_bad_file_of_strokes_is_named(tmp_path, text, message):
    (tmp_path / "strokes.json").write_text(text)
    document = json.dumps(graph({"s": {"op": "paint", "file": "strokes.json"}})).encode()
    said = terrainc("check", "-", input=document, status=2, cwd=tmp_path).stderr.decode()
    assert "/nodes/s/file" in said and message in said
