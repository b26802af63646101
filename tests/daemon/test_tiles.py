import math

import numpy as np
import pytest
from harness import hills, tile_pixels
from support.rasters import around, centres, dataset, moved, save
from support.terrain import graph

RADIUS = 6378137
ANCHOR = [8.0, 46.5]


def mercator(longitude, latitude):
    return RADIUS * math.radians(longitude), RADIUS * math.log(math.tan(math.radians(45 + latitude / 2)))


def tile_at(longitude, latitude, zoom):
    x, y = mercator(longitude, latitude)
    return int((0.5 + x / (math.tau * RADIUS)) * 2**zoom), int((0.5 - y / (math.tau * RADIUS)) * 2**zoom)


def projection(anchor):
    return "+proj=tmerc +datum=WGS84 +lon_0=%r +lat_0=%r" % tuple(anchor)


def pixels_in(system, zoom, x, y, size):
    side = math.tau * RADIUS / 2**zoom
    grid = (x - 2**zoom / 2) * side, side / size, 0, (2**zoom / 2 - y) * side, 0, -side / size
    return moved(*centres(grid, (size, size)), "EPSG:3857", system)


def pixel_positions(zoom, x, y, size, anchor=ANCHOR):
    """Metres east and north of the anchor, in the projection that a GeoTIFF of the world has."""
    return pixels_in(projection(anchor), zoom, x, y, size)


def slack(zoom, size=64):
    """In metres: a thousandth of a pixel, and the rounding of floats."""
    return math.tau * RADIUS / 2**zoom / size / 1000 + 2e-3


def decoded(png, encoding):
    red, green, blue = np.moveaxis(tile_pixels(png).astype(float), 2, 0)
    if encoding == "terrarium":
        return 256 * red + green + blue / 256 - 32768
    return -10000 + 0.1 * (65536 * red + 256 * green + blue)


def cone(size=8000, anchor=ANCHOR, **world):
    """The distance from a point to the north-east, which shows any shift, flip or scaling."""
    return graph({"distance": {"op": "sdf_circle", "center": [700, 300], "radius": 100}}, size, anchor=anchor,
                 **world)


@pytest.mark.parametrize("zoom", [9, 12, 13, 20])
def test_pixels_lie_true_to_scale_around_the_anchor(daemon, zoom):
    url = daemon.store(cone())
    first_x, first_y = tile_at(*ANCHOR, zoom)
    for x, y in np.array([first_x, first_y]) + [(0, 0), (1, 0), (-1, 1), (0, -1)]:
        east, north = pixel_positions(zoom, x, y, 64)
        inside = (abs(east) < 4000) & (abs(north) < 4000)
        expected = np.where(inside, np.hypot(east - 700, north - 300) - 100, -555)
        tile = f"{url}/tiles/{zoom}/{x}/{y}"
        assert np.allclose(daemon.get(f"{tile}.f32?tile_size=64&outside=-555").floats, expected, 0, slack(zoom))
        for encoding, step in ("mapbox", 0.1), ("terrarium", 1 / 256):
            png = daemon.get(f"{tile}.png?tile_size=64&outside=-555&encoding={encoding}").body
            assert np.allclose(decoded(png, encoding), expected, 0, step / 2 + slack(zoom))


def test_four_tiles_are_one_of_twice_the_size(daemon):
    document = hills(size=9000, anchor=ANCHOR)
    document["nodes"]["soft"] = {"op": "blur", "input": "@hills", "radius": 150}
    url, query = daemon.store(document), ".f32?select=@soft&tile_size="
    x, y = tile_at(*ANCHOR, 12)
    quarters = [[daemon.get(f"{url}/tiles/13/{2 * x + i}/{2 * y + j}{query}64").floats for i in (0, 1)]
                for j in (0, 1)]
    assert np.array_equal(np.block(quarters), daemon.get(f"{url}/tiles/12/{x}/{y}{query}128").floats)


@pytest.mark.parametrize("zoom", [0, 6, 12])
def test_every_pixel_is_within_the_terrains_range(daemon, zoom):
    document = hills(anchor=ANCHOR)
    document["nodes"]["high"] = {"op": "add", "a": "@hills", "b": 3000}
    document["outputs"]["height"] = "@high"
    url = daemon.store(document)
    for x, y in tile_at(*ANCHOR, zoom), (0, 0):
        heights = decoded(daemon.get(f"{url}/tiles/{zoom}/{x}/{y}.png").body, "mapbox")
        assert heights.shape == (512, 512) and 2600 < heights.min() <= heights.max() < 3400


def test_a_world_continues_across_the_antimeridian(daemon):
    url = daemon.store(cone(anchor=[179.99, 0]))
    east, north = pixel_positions(15, 0, 2**14, 64, [179.99, 0])
    assert np.allclose(daemon.get(f"{url}/tiles/15/0/{2**14}.f32?tile_size=64").floats,
                       np.hypot(east - 700, north - 300) - 100, 0, slack(15))


def test_an_endless_world_covers_the_map(daemon):
    url = daemon.store(cone(endless=True))
    assert np.allclose(daemon.get(url + "/tile.json").json["bounds"], [-180, -85.0511, 180, 85.0511])
    east, north = pixel_positions(3, 1, 6, 64)
    assert np.allclose(daemon.get(url + "/tiles/3/1/6.f32?tile_size=64").floats,
                       np.hypot(east - 700, north - 300), 1e-4)


def test_colour_tiles_are_clear_beyond_the_world(daemon):
    document = cone()
    document["nodes"]["paint"] = {"op": "colorize", "input": "@distance"}
    document["outputs"]["color"] = "@paint"
    url = daemon.store(document)
    for x, y in tile_at(*ANCHOR, 11), (0, 0):
        pixels = tile_pixels(daemon.get(f"{url}/tiles/11/{x}/{y}.png?select=color&tile_size=64").body)
        east, north = pixel_positions(11, x, y, 64)
        assert np.array_equal(pixels[..., 3], 255 * ((abs(east) < 4000) & (abs(north) < 4000)))


def test_tilejson_gives_bounds_and_passes_its_query_on(daemon):
    url = daemon.store(cone())
    described = daemon.get(url + "/tile.json?encoding=terrarium&tile_size=256&select=@distance").json
    assert (described["encoding"], described["tileSize"]) == ("terrarium", 256)
    longitude, latitude = moved([-4000, 4000, 0, 4000], [4000, -4000, 4000, 4000], projection(ANCHOR), "EPSG:4326")
    assert np.allclose(described["bounds"], [longitude[0], latitude[1], longitude[3], latitude[2]], 0, 1e-7)
    assert described["tiles"] == [f"http://127.0.0.1:{daemon.port}{url}/tiles/{{z}}/{{x}}/{{y}}.png"
                                  "?encoding=terrarium&tile_size=256&select=%40distance"]


@pytest.mark.parametrize("tail, status", [
    ("tiles/1/2/0.png", 404), ("tiles/25/0/0.png", 404), ("tiles/1/-1/0.png", 404), ("tiles/0/0/0.jpg", 404),
    ("tiles/0/0/0.png?encoding=x", 400), ("tiles/0/0/0.png?tile_size=100", 400),
    ("tiles/0/0/0.png?outside=low", 400), ("tile.json?select=x", 400)])
def test_bad_tile_requests(daemon, tail, status):
    daemon.get(f"{daemon.store(cone())}/{tail}", status)


def test_tiles_of_a_world_operator_join_and_match_the_render(daemon):
    """With the anchor on a tile's corner and cells the size of its pixels, samples and pixels coincide."""
    size = math.tau * RADIUS / 2**12
    url = daemon.store(graph({"hills": {"op": "noise", "wavelength": 2000},
                              "filled": {"op": "fill", "input": "@hills"}}, size, 128))
    quarters = [[daemon.get(f"{url}/tiles/13/{x}/{y}.f32?tile_size=64").floats for x in (4095, 4096)]
                for y in (4095, 4096)]
    assert np.allclose(np.block(quarters), daemon.get(url + "/render?format=f32").floats, 0, 1e-2)


def stored_import(daemon, path):
    asset = daemon.post("/v1/assets?name=a.tif", path.read_bytes(), 201).json["file"]
    return daemon.store({**graph({"dem": {"op": "import", "file": asset}}), "world": {"from": "@dem"}})


def test_a_dem_of_the_moon_is_as_sharp_as_one_of_the_earth(daemon, tmp_path):
    rough, tiles = np.random.default_rng(1).random((128, 128), "f4"), []
    for system in "EPSG:4326", "IAU_2015:30100":
        url = stored_import(daemon, save(tmp_path / "a.tif", dataset(rough, (0, 0.003, 0, 0.37, 0, -0.003), system)))
        tiles.append(daemon.get(url + "/tiles/10/512/511.f32?tile_size=128").floats)
    assert tiles[0].std() > 0.2 and np.allclose(*tiles, 0, 0.01)


@pytest.mark.parametrize("system, place, cell, zoom", [
    ("EPSG:32631", (5.9, 60), 1000, 8), ("EPSG:3857", (7.66, 45.98), 100, 12), ("EPSG:27572", (2, 46), 100, 12),
    ("EPSG:5514", (15, 50), 100, 12), ("EPSG:2053", (29, -26), 100, 12), ("EPSG:3078", (-85, 44), 100, 12),
    ("EPSG:4326", (179.9, 50), 0.5, 3), ("EPSG:3413", (-45, 89), 5e4, 1)])
def test_an_import_lies_where_gdal_puts_it(daemon, tmp_path, system, place, cell, zoom):
    """Each height tells its own column or row."""
    grid, tile = around(*place, system, cell, (64, 64)), tile_at(place[0], min(place[1], 80), zoom)
    x, y = pixels_in(system, zoom, *tile, 128)
    cells = np.array([(grid[3] - y) / cell, (x - grid[0]) / cell]) - 0.5
    edge = abs(cells - 31.5).max(0)
    for axis in 0, 1:
        url = stored_import(daemon, save(tmp_path / "a.tif", dataset(np.indices((64, 64), "f4")[axis], grid, system)))
        heights = daemon.get(f"{url}/tiles/{zoom}/%d/%d.f32?tile_size=128&outside=-9" % tile).floats
        assert (edge < 28).sum() > 500 and np.allclose(heights[edge < 28], cells[axis][edge < 28], 0, 0.01)
        assert (heights[edge > 32.01] == -9).all() and (heights[edge < 31.99] > -1).all()
    assert np.allclose(daemon.get(url + "/tile.json").json["center"][:2], place, 0, 1e-6)


@pytest.mark.parametrize("encoding, low, high", [("mapbox", -10000, 1667721.5), ("terrarium", -32768, 32768)])
def test_a_tile_warns_of_clipped_heights(daemon, encoding, low, high):
    steep = daemon.store(graph({"steep": {"op": "expression", "formula": "x * 2000"}}, 8000, anchor=ANCHOR))
    tile = "/tiles/11/%d/%d" % tile_at(*ANCHOR, 11)
    heights = daemon.get(f"{steep}{tile}.f32?tile_size=64", 200).floats
    query = f"{tile}.png?tile_size=64&encoding={encoding}"
    warnings = daemon.get(steep + query, 200).headers["Terrain-Warnings"]
    assert f'"{((heights < low) | (heights > high)).sum()} samples lie outside the range' in warnings
    assert "Terrain-Warnings" not in daemon.get(daemon.store(cone()) + query, 200).headers
