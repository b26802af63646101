"""Arrays go in and come out where they belong: as rasters, windows, points, shapes and pictures."""

from pathlib import Path

import numpy as np
import pandas
import pytest
import terrain
import xarray
from numpy.testing import assert_allclose, assert_array_equal
from osgeo import gdal
from support.terrain import positions, terrainc

WORLD = {"size": 1000, "resolution": 64}
XS, YS = positions()
PLANE = terrain.Graph(terrain.expression("x / 2 - y / 4"), **WORLD)
GROUND = np.random.default_rng(1).normal(0, 50, (20, 30)).astype(np.float32)


@pytest.mark.parametrize("array", [GROUND, GROUND.T, GROUND[::-2, ::3], GROUND.astype(">f8"), GROUND.astype(np.int16),
                                   GROUND > 0, GROUND[:1], GROUND.tolist()])
@pytest.mark.parametrize("world", [{}, {"size": 7000}])
def test_any_array_comes_back_as_it_went_in(array, world):
    assert_array_equal(terrain.add(array, 0).evaluate(**world), np.float32(array))


def test_masked_cells_have_no_data():
    masked = np.ma.masked_less(GROUND.astype(np.int16), -40)
    assert_array_equal(terrain.from_array(masked).evaluate(), masked.astype(float).filled(np.nan))


def test_a_node_keeps_a_copy():
    array = GROUND.copy()
    before = terrain.from_array(array)
    array += 1
    assert_array_equal((terrain.from_array(array) - before).evaluate(), array - GROUND)


def test_an_xarray_is_turned_north_up():
    labelled = xarray.DataArray(GROUND[None], coords={"band": [1], "lat": np.arange(20.0)[::-1], "lon": np.arange(30)})
    assert_array_equal(terrain.from_array(labelled.sortby("lat").transpose()).evaluate(), GROUND)


def test_a_placed_raster_gives_the_world_and_a_bare_one_covers_it():
    ramp = terrain.from_array(np.tile(np.arange(30) * 10, (20, 1)), spacing=10)
    graph = terrain.Graph(terrain.multiply(np.ones((2, 3)), terrain.slope(ramp)))
    assert (graph.world.size, graph.world.columns, graph.world.rows) == ((300, 200), 30, 20)
    assert_allclose(graph.evaluate()[5:-5, 5:-5], 45, rtol=1e-5)
    assert graph.evaluate(resolution="2x").shape == (40, 60)
    assert terrain.noise().evaluate(world={"from": ramp}).shape == (20, 30)


@pytest.mark.parametrize("array", [np.zeros(3), np.zeros((2, 2, 3)), np.zeros((0, 4)), np.zeros((2, 2), complex)])
def test_other_arrays_are_refused(array):
    with pytest.raises(terrain.InputError, match="blur: input: an array needs rows and columns"):
        terrain.blur(array)


def test_windows_lattices_and_points_lie_where_they_say():
    assert_array_equal(np.meshgrid(PLANE.world.x, PLANE.world.y), [XS, YS])
    assert_array_equal(PLANE.evaluate(window=(5, 9, 20, 3)), (XS / 2 - YS / 4)[9:12, 5:25])
    assert_array_equal(PLANE.evaluate(lattice=(100, 40, 2, 8), window=(-1, 1, 2, 2)), [[41, 42], [43, 44]])
    assert_array_equal(PLANE.evaluate(points=np.stack([XS, YS]).T), (XS / 2 - YS / 4).T)
    assert PLANE.evaluate(points=(10, 8)) == 3 and PLANE.evaluate(points=[]).shape == (0,)
    assert terrain.colorize(PLANE["height"]).evaluate(points=[(0, 0)] * 3).shape == (3, 4)


def test_degrees_convert_both_ways():
    """A minute of latitude is 1,842.9 m at the equator, and one of longitude 1,855.3 m."""
    graph, degrees = PLANE.replace(world={"anchor": (8, 0)}), np.array([[8, 1 / 60], [8 - 1 / 60, 0]])
    assert_allclose(graph.from_degrees(degrees), [[0, 1842.9], [-1855.3, 0]], atol=0.1)
    assert_allclose(graph.to_degrees(graph.from_degrees(degrees)), degrees, atol=1e-9)


@pytest.mark.parametrize("area", [{"window": (0, 0, 3, 2)}, {"points": [(1, 2), (3, 4)]}])
def test_normals_are_those_of_the_plane(area):
    normals = PLANE.evaluate(normals=True, **area).reshape(-1, 3)
    assert_allclose(normals, np.broadcast_to(np.array([-2, 1, 4]) / np.sqrt(21), normals.shape), rtol=1e-4)


def test_out_may_be_part_of_a_vertex_buffer():
    buffer = np.full((66, 64, 5), -1, np.float32)
    PLANE.evaluate(out=buffer[1:-1, :, 0])
    PLANE.evaluate(out=buffer[1:-1, :, 1:4], normals=True)
    assert_array_equal(buffer[1:-1, :, :4], np.dstack([PLANE.evaluate(), PLANE.evaluate(normals=True)]))
    assert (buffer[[0, -1]] == -1).all() and (buffer[..., 4] == -1).all()


@pytest.mark.parametrize("out", [np.zeros((64, 64)), np.zeros((64, 63), "f4"), np.zeros((64, 64), "f4")[::-1],
                                 np.zeros((64, 64), "f4").T, np.broadcast_to(np.float32(0), (64, 64))])
def test_an_out_that_cannot_be_filled_is_refused(out):
    with pytest.raises(terrain.InputError):
        PLANE.evaluate(out=out)


def test_arrays_serve_as_paths_and_points():
    corners = np.array([[-2000, 100], [2000, 100]])
    assert_allclose(terrain.sdf_path(corners).evaluate(**WORLD), abs(YS - 100), atol=1e-3)
    assert_allclose(terrain.sdf_points([(0, 0)]).evaluate(**WORLD), np.hypot(XS, YS), atol=1e-3)


@pytest.mark.parametrize("world", [{}, {"anchor": (8, 46)}])
def test_shapes_come_back_in_metres_and_go_in_again(world):
    rows = np.array([[1.5, 2, 30, 4], [-100, 50, np.nan, 0]])
    table = terrain.points(rows).evaluate(world=world)
    assert_array_equal([table[name] for name in ("x", "y", "z", "width")], rows.T)
    assert terrain.points(table).evaluate(world=world).tobytes() == table.tobytes()
    line, = terrain.path([(0, 0, 1), (9, 0, 2), (0, 9, 3)], closed=True).lines(world=world)
    assert_array_equal(line, [(0, 0, 1), (9, 0, 2), (0, 9, 3), (0, 0, 1)])


def test_scattered_points_stand_on_the_ground():
    trees = terrain.scatter(spacing=50, height=PLANE["height"]).evaluate()
    assert len(set(trees["id"])) == len(trees) > 100
    assert_allclose(trees["z"], trees["x"] / 2 - trees["y"] / 4, atol=1e-3)
    assert len(terrain.scatter(density=0).evaluate(**WORLD)) == 0


def test_lines_are_told_apart():
    Path("roads.csv").write_text("x,y,path\n0,0,a\n1,0,a\n5,5,b\n6,5,b\n7,7,b\n")
    roads = terrain.path(file="roads.csv")
    assert [line[:, 0].tolist() for line in roads.lines()] == [[0, 1], [5, 6, 7]]
    with pytest.raises(terrain.InputError, match="several paths"):
        terrain.path(roads.evaluate())


def pixels(png):
    Path("picture.png").write_bytes(png)
    return np.moveaxis(gdal.Open("picture.png").ReadAsArray(), 0, -1).astype(int)


def test_a_cone_is_lit_from_the_north_west():
    picture = pixels(terrain.expression("1000 - hypot(x, y) / 2")._repr_png_())
    assert picture.shape == (512, 512, 4) and picture[156, 156, :3].sum() > 1.5 * picture[355, 355, :3].sum()


def test_a_picture_has_the_shape_of_the_ground_and_shows_its_voids():
    holed = np.where(np.arange(30) < 10, np.nan, GROUND)
    alpha = pixels(terrain.from_array(holed, spacing=(10, 30)).picture())[..., 3]
    assert alpha.shape == (512, 256) and not alpha[:, :70].any() and alpha[:, 100:].all()


@pytest.mark.filterwarnings("error")
def test_colours_shapes_and_plain_fields_have_pictures():
    assert (pixels(terrain.color_adjust("#204080").picture()) == (0x20, 0x40, 0x80, 255)).all()
    ink = pixels(terrain.path([(-1020, 1020), (1020, 1020)]).picture())[..., 0] < 100
    assert_array_equal(np.argwhere(ink), [(128, column) for column in range(128, 384)])
    assert pixels(terrain.points([(4, -4)]).picture())[256, 256, 0] < 100
    assert pixels(terrain.constant(0).picture())[..., 3].all()
    assert not pixels(terrain.from_array([[np.nan] * 2] * 2).picture())[..., 3].any()


def test_a_preview_is_that_of_terrainc():
    PLANE.save("plane.json")
    ours = PLANE.preview(camera=(-400, 9, 50), look_at=(0, 100), field_of_view=40)._repr_png_()
    assert ours == terrainc("preview", "plane.json", "--camera", "-400,9,50", "--look-at", "0,100", "--fov", 40,
                            "-o", "-").stdout


@pytest.mark.parametrize("y, x", [("Y", "X"), ("Latitude", "Longitude"), ("rlat", "rlon"), ("j", "i"), ("y", None)])
def test_coordinates_of_any_usual_name_turn_an_array_north_up(y, x):
    coordinates = {y: (y, np.arange(20), {"axis": "Y"} if y == "j" else {})}
    coordinates |= {x: (x, np.arange(30), {"standard_name": "longitude"} if x == "i" else {})} if x else {}
    labelled = xarray.DataArray(GROUND.T, dims=(x or "across", y), coords=coordinates)
    assert_array_equal(terrain.from_array(labelled).evaluate(), GROUND[::-1])


def test_a_data_frame_is_read_by_the_names_of_its_columns():
    frame = pandas.DataFrame({"id": [7, 8], "Y": [300, 400], "X": [100, 200], "name": ["a", "b"], "Elev": [5, 6]})
    rows = frame[["X", "Y", "Elev"]].to_numpy()
    for table in frame, frame.to_records(), pandas.DataFrame(rows):
        assert_array_equal(terrain.points(table).evaluate()[["x", "y", "z"]].tolist(), rows)
    assert_allclose(PLANE.evaluate(points=frame[["Y", "X"]]), frame.X / 2 - frame.Y / 4)


def test_a_subgraph_takes_arrays():
    twice = terrain.multiply(terrain.param("input", 0, type="field"), 2)
    terrain.Graph(twice).save("twice.json")
    assert_array_equal(terrain.subgraph("twice.json", input=GROUND).evaluate(), GROUND * 2)
