"""Gullies, strata, snow, rain, coasts, drops, wind, ice and floods, on shapes with known answers."""

import numpy as np
import pytest

from support.terrain import positions, render

SIZE, SIDE = 1024, 128
CELL = SIZE / SIDE
X, Y = positions(SIZE, SIDE)
R = np.hypot(X, Y)
RADIUS = "sqrt(x * x + y * y)"
# A peak inside a moat, so that nothing leaves the world.
MOAT = f"0.5 * abs({RADIUS} - 300)"


def run(op, ground, port="output", resolution=SIDE, **settings):
    nodes = {"ground": {"op": "expression", "formula": ground}, "a": {"op": op, "input": "@ground", **settings}}
    return render(nodes, f"@a.{port}", SIZE, resolution).astype(float)


def test_gullies_run_down_the_slope_at_their_wavelength():
    change = run("gullies", "0.5 * x", wavelength=64, depth=6, octaves=1) - 0.5 * X
    assert np.ptp(change) == pytest.approx(6, rel=0.01)
    assert np.diff(change, axis=0).std() > 3 * np.diff(change, axis=1).std()
    power = (np.abs(np.fft.rfft(change, axis=0))**2).sum(axis=1)
    assert np.average(np.arange(len(power)), weights=power) == pytest.approx(SIZE / 64, rel=0.1)


def test_gullies_leave_a_plain_alone():
    assert (run("gullies", "7") == 7).all()


def test_strata_make_benches_under_hard_cliffs():
    settings = dict(thickness=64, variation=0, dip=0, strength=1)
    heights, hardness = (run("strata", "0.25 * x", port, **settings)[0] for port in ("output", "hardness"))
    assert heights[32:] - heights[:-32] == pytest.approx(64, abs=1e-3)
    slope = np.gradient(heights, CELL)
    assert 0 <= np.median(slope) < 0.15 and slope.max() > 0.75
    assert hardness[slope > 0.5].mean() > 0.8 and hardness[slope < 0.1] == pytest.approx(0.3)


def test_a_hillside_along_the_dip_stays_in_one_bed():
    assert np.ptp(run("strata", "30 - x", "bed", dip=45, direction=90, variation=0)) == 0
    assert np.ptp(run("strata", "30 - x", "bed", dip=45, direction=270, variation=0)) > 0.5


def test_snow_slides_off_a_peak_and_none_is_lost():
    depth = run("snow", f"max(0, 300 - 1.5 * {RADIUS})", "depth", snow_line=-1000, melt=0, depth=2)
    assert (depth - 2).sum() == pytest.approx(0, abs=1e-3 * np.abs(depth - 2).sum())
    assert depth[R < 60].mean() < 0.5 and depth[abs(R - 200) < 12].mean() > 4


def test_snow_melts_on_the_sunny_side():
    cover = run("snow", f"200 - 0.4 * {RADIUS}", "cover", snow_line=100, transition=20)
    ring = abs(R - 250) < 20
    assert cover[ring & (Y > 150)].min() == 1 and cover[ring & (Y < -150)].max() == 0


def test_rain_behind_a_step_follows_its_halving_distances():
    far = X[0] > 100
    up = run("rainfall", "300 * smoothstep(-10, 10, x)", drift=200)[64]
    assert up[far] == pytest.approx(1 + 0.5**(X[0, far] / 200), rel=0.02)
    assert up[X[0] < -100] == pytest.approx(1, abs=1e-4)
    down = run("rainfall", "300 * smoothstep(10, -10, y)", direction=180, recovery=400)[::-1, 64]
    assert down[far] == pytest.approx(0.5**0.5**(X[0, far] / 400), rel=0.02)


def test_coast_of_a_cone_has_its_profile():
    heights = run("coast", f"200 - 0.8 * {RADIUS}", retreat=40, beach_width=50, beach_height=5, cliff_angle=70,
                  shelf_width=150, shelf_depth=10)
    beach, cliff, shelf = (R > 162) & (R < 210), (R > 135) & (R < 158), (R > 210) & (R < 360)
    assert heights[beach] == pytest.approx((210 - R[beach]) / 10, abs=0.1)
    assert heights[cliff] == pytest.approx(5 + (160 - R[cliff]) * np.tan(np.radians(70)), abs=1)
    assert -10.1 < heights[shelf].min() < -9.9 and heights[shelf].max() < 0.1
    assert heights[R < 100] == pytest.approx(200 - 0.8 * R[R < 100], abs=1e-3)


def test_land_without_a_sea_has_no_coast():
    assert (run("coast", "5") == 5).all()


@pytest.mark.parametrize("op", ["droplets", "water_flow"])
def test_water_moves_the_slopes_into_the_moat_and_loses_nothing(op):
    ground = f"min({MOAT}, 80)"
    change = run(op, ground, grain=CELL) - np.minimum(0.5 * abs(R - 300), 80)
    assert change.sum() == pytest.approx(0, abs=1e-3 * np.maximum(-change, 0).sum())
    assert change[abs(R - 300) < 8].mean() > 1 and change[abs(R - 190) < 30].mean() < -0.05


def test_a_flood_in_a_bowl_keeps_its_water_and_lies_level():
    nodes = {"bowl": {"op": "expression", "formula": "(x * x + y * y) / 5000"},
             "rain": {"op": "expression", "formula": f"smoothstep(300, 200, {RADIUS})"},
             "a": {"op": "water_flow", "input": "@bowl", "rain": "@rain", "strength": 0, "grain": 16, "duration": 4}}
    bowl, rain, bed, depth = (render(nodes, name, SIZE, 64) for name in ("@bowl", "@rain", "@a", "@a.depth"))
    assert (bed == bowl).all()
    assert depth.sum() == pytest.approx(rain.sum(), rel=1e-3)
    # A paraboloid r^2 / c filled to H holds pi c H^2 / 2.
    level = np.sqrt(2 * rain.sum() * 16**2 / (np.pi * 5000))
    assert (bowl + depth)[depth > 1] == pytest.approx(level, rel=0.05)


@pytest.mark.parametrize("depth,least_bare,most_bare", [(3, 0.4, 0.95), (40, 0, 0.05)])
def test_wind_keeps_its_sand_in_dunes_with_steep_lee_sides(depth, least_bare, most_bare):
    sand = run("wind", "0", "sand", wavelength=24 * CELL, sand=depth, direction=270)
    assert sand.mean() == pytest.approx(depth, rel=1e-3)
    assert least_bare <= (sand < 0.5).mean() <= most_bare
    slope = np.diff(sand, axis=1) / CELL
    assert 0.55 < -slope.min() < 0.8 and (slope < -0.5).sum() > 2 * (slope > 0.5).sum()


def test_glacier_turns_a_v_into_a_u():
    valley = "0.6 * abs(y) + 0.05 * x"
    heights = run("glacier", valley, snow_line=-500, width=300, depth=20)
    section = heights[:, 32] - heights[:, 32].min()
    near = abs(Y[:, 0]) < 70
    exponent = np.polyfit(np.log(abs(Y[near, 0])[[0, 1, 2, 3]]), np.log(section[near][[0, 1, 2, 3]]), 1)[0]
    assert exponent == pytest.approx(2, abs=0.4)
    assert heights[64, 32] == pytest.approx(0.05 * X[0, 32] - 20, abs=8)
    assert run("glacier", valley, "ice", snow_line=-500, width=300)[64, 32] > 20
    assert (run("glacier", valley, "wear", snow_line=500, width=300) == 0).all()


SETTINGS = {"gullies": {}, "strata": {}, "snow": {}, "coast": {"sea_level": 50}, "droplets": {"grain": 16},
            "water_flow": {"grain": 16}, "wind": {"wavelength": 384}, "glacier": {"width": 300, "snow_line": -100}}


@pytest.mark.parametrize("op", SETTINGS)
def test_a_mask_of_zero_changes_nothing(op):
    assert (run(op, "x", mask=0, **SETTINGS[op]) == X).all()


@pytest.mark.parametrize("op", SETTINGS)
def test_the_change_is_the_same_at_a_third_of_the_spacing(op):
    ground = "0.6 * abs(y - 30) + 0.2 * x"
    coarse = run(op, ground, **SETTINGS[op])
    fine = run(op, ground, resolution=3 * SIDE, **SETTINGS[op])[1::3, 1::3]
    assert (fine - coarse).std() < 0.25 * (coarse - (0.6 * abs(Y - 30) + 0.2 * X)).std()


@pytest.mark.parametrize("op,settings", [("droplets", {"drops": 10}), ("water_flow", {"rain": 20})])
def test_the_strongest_water_leaves_no_spikes_at_a_cliff(op, settings):
    heights = run(op, "300 * smoothstep(-4, 4, x)", grain=16, strength=4, **settings)
    assert -40 < heights.min() and heights.max() < 320
