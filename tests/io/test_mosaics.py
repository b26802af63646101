"""Tiles joined by list, pattern, .vrt or zip, and worlds cropped to a box."""

import json
import resource
import subprocess

import numpy as np
import pytest
from osgeo import gdal

from support.rasters import (UTM, around, assert_imports, assert_refused, built, centres, dataset, gdal_reads,
                             hills, importing, moved, run, save, zipped)
from support.terrain import BUILD, graph, terrainc

WHOLE = hills(40, 60)


def tiles(folder, extension="tif", values=WHOLE, side=20):
    folder.mkdir(exist_ok=True)
    return [save(folder / f"{row}_{column}.{extension}", dataset(values), f"-srcwin {column} {row} {side} {side}")
            for row in range(0, values.shape[0], side) for column in range(0, values.shape[1], side)]


@pytest.mark.parametrize("way", ["list", "pattern", "folders", "vrt", "zip", "zips", "zipped vrt"])
@pytest.mark.parametrize("extension", ["tif", "asc"])
def test_tiles_are_one_raster_with_no_seam(tmp_path, way, extension):
    paths = tiles(tmp_path / "tiles", extension)
    (tmp_path / "tiles/README.txt").write_text("Tiles.")
    if "vrt" in way:
        gdal.BuildVRT(str(tmp_path / "tiles/all.vrt"), list(map(str, paths))).FlushCache()
    if way == "zips":
        for path in paths:
            zipped(path.with_suffix(".zip"), *path.parent.glob(path.stem + ".*"))
    elif "zip" in way:
        zipped(tmp_path / "all.zip", *(tmp_path / "tiles").iterdir(), folder="inner/")
    name = {"list": paths[::-1], "pattern": tmp_path / "tiles/*", "folders": tmp_path / f"t*/[02]*_*.{extension}",
            "vrt": tmp_path / "tiles/all.vrt", "zips": tmp_path / "tiles/*.zip"}.get(way, tmp_path / "all.zip")
    result = built(tmp_path, name)
    assert result.GetGeoTransform() == UTM and result.GetSpatialRef().GetAuthorityCode(None) == "32631"
    np.testing.assert_array_equal(result.ReadAsArray(), WHOLE)
    assert run(name, "-r", "4x").stdout == run(save(tmp_path / "whole.tif", WHOLE), "-r", "4x").stdout


def test_gaps_are_voids_and_the_last_tile_with_data_holds(tmp_path):
    patch = np.full((10, 10), 7, "i2")
    patch[:5] = -1
    paths = tiles(tmp_path)[1:] + [save(tmp_path / "patch.tif", dataset(patch, (500900, *UTM[1:]), no_data=-1))]
    expected = WHOLE.copy()
    expected[:20, :20], expected[5:10, 30:40] = np.nan, 7
    assert_imports(paths, expected)


def test_tiles_of_other_cells_and_systems_are_resampled(tmp_path):
    def tile(name, longitude, system, cell):
        x, y = moved(longitude, 45.01, "EPSG:4326", system)
        grid, shape = (x, cell, 0, y, 0, -cell), (1500 // cell, 1800 // cell)
        return save(tmp_path / name, dataset(surface(*centres(grid, shape), system), grid, system))

    def surface(x, y, system):
        longitude, latitude = moved(x, y, system, "EPSG:4326")
        return 1e4 * (longitude - 6) + 2e4 * (latitude - 45)

    result = built(tmp_path, [tile("a.tif", 5.96, "EPSG:32631", 60), tile("b.tif", 5.98, "EPSG:32631", 30),
                              tile("c.tif", 6, "EPSG:32632", 30)])
    heights, grid = result.ReadAsArray(), result.GetGeoTransform()
    error = abs(heights - surface(*centres(grid, heights.shape), "EPSG:32631"))
    assert grid[1] == 30 and np.isfinite(heights[25, 3:-6]).all() and heights.shape[1] > 160
    assert np.nanpercentile(error, 80) < 0.01 and np.nanmax(error) < 10


def test_srtm_tiles_share_their_edges_across_the_antimeridian(tmp_path):
    values = hills(1201, 2401, ">i2")
    values[:, :1201].tofile(tmp_path / "S17E179.hgt")
    values[:, 1200:].tofile(tmp_path / "S17W180.hgt")
    zipped(tmp_path / "S17W180.SRTMGL3.hgt.zip", tmp_path / "S17W180.hgt")
    assert_imports(tmp_path / "S17*", values)


@pytest.mark.parametrize("west", [-180, 0])
@pytest.mark.parametrize("system", ["EPSG:4326", "EPSG:3857"])
@pytest.mark.parametrize("longitude", [-100, 160])
def test_a_tile_lies_on_a_global_grid_and_not_beside_it(tmp_path, west, system, longitude):
    globe = save(tmp_path / "globe.tif", dataset(np.zeros((36, 72), "f4"), (west, 5, 0, 90, 0, -5), "EPSG:4326"))
    grid = around(longitude, 0, system, 5 if system == "EPSG:4326" else 556597, (2, 2))
    tile = save(tmp_path / "tile.tif", dataset(np.ones((2, 2), "f4"), grid, system))
    expected = np.zeros((36, 72))
    expected[17:19, (longitude - west) % 360 // 5 + np.array([-1, 0])] = 1
    assert_imports([globe, tile], expected)


def test_hundreds_of_tiles_need_few_descriptors(tmp_path):
    tiles(tmp_path / "tiles", values=WHOLE, side=2)
    document = {**graph({"dem": importing(tmp_path / "tiles/*.tif")}), "world": {"from": "@dem"}}
    done = subprocess.run([BUILD / "bin/terrainc", "-", "--format", "f32", "-o", "-"], capture_output=True,
                          input=json.dumps(document).encode(),
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200)))
    assert done.stdout == WHOLE.tobytes(), done.stderr


def test_large_mosaics_are_read_by_window(tmp_path):
    values = hills(1200, 2400, "i2")
    paths = tiles(tmp_path / "tiles", values=values, side=600)
    gdal.BuildVRT(str(tmp_path / "all.vrt"), list(map(str, paths))).FlushCache()
    for name in paths, tmp_path / "all.vrt":
        assert_imports(name, values)
        assert_imports(name, values.reshape(150, 8, 300, 8).mean((1, 3)), "-r", "300x150", tolerance=1e-3)


def test_a_vrt_may_scale_and_warp(tmp_path):
    source = gdal.Open(str(save(tmp_path / "a.tif", WHOLE)))
    scaled = save(tmp_path / "scaled.vrt", source, "-scale 0 10 5 7 -outsize 50% 50% -r average")
    gdal.Warp(str(tmp_path / "warped.vrt"), str(scaled), options="-t_srs EPSG:4326 -r bilinear -dstnodata -1")
    for path in scaled, tmp_path / "warped.vrt":
        assert_imports(path, gdal_reads(path))
    (tmp_path / "a.tif").unlink()
    assert_refused(scaled, "missing, or is not a file that may be read: a.tif")


def test_a_vrt_may_name_members_of_archives(tmp_path):
    paths = tiles(tmp_path)
    zipped(tmp_path / "a.zip", *paths)
    gdal.BuildVRT(str(tmp_path / "a.vrt"), [f"/vsizip/{tmp_path}/a.zip/{path.name}" for path in paths]).FlushCache()
    assert_imports(tmp_path / "a.vrt", WHOLE)


def test_a_member_is_named_after_its_archive(tmp_path):
    preview = save(tmp_path / "preview.png", dataset(hills(dtype="u1"), None))
    archive = zipped(tmp_path / "a.zip", save(tmp_path / "n_dem.tif", WHOLE), save(tmp_path / "n_num.tif", -WHOLE),
                     preview, folder="n/")
    assert_refused(archive, "n_dem.tif and n_num.tif, which cover the same ground")
    assert_imports(archive / "*_dem.tif", WHOLE)
    assert_imports(archive / "n/n_num.tif", -WHOLE)
    assert_imports(archive / "preview.png", hills(dtype="u1"))
    assert_refused(archive / "other.tif", "holds no such file")


def test_bad_sets_name_the_cause(tmp_path):
    paths = tiles(tmp_path)
    assert_refused(tmp_path / "*.hgt", "no file matches")
    image = save(tmp_path / "image.png", dataset(hills(dtype="u2"), None))
    assert b"image.png: has no coordinates" in run([*paths, image], status=2).stderr
    assert b"absent.tif: " in run([*paths, tmp_path / "absent.tif"], status=2).stderr
    far = save(tmp_path / "far.tif", dataset(WHOLE, (9e6, 30, 0, 0, 0, -30)))
    assert b"import_cells" in run([*paths, far], status=2).stderr
    archive = zipped(tmp_path / "a.zip", paths[0])
    archive.write_bytes(archive.read_bytes()[:-40])
    assert_refused(archive, "damaged")


def test_degrees_to_crop_to_are_those_of_the_rasters_own_planet(tmp_path):
    path = save(tmp_path / "mars.tif", dataset(hills(), (10, 0.1, 0, 50, 0, -0.1), "+proj=longlat +R=3396190"))
    assert_imports(path, hills()[10:20, 10:30], world={"crop_degrees": [11, 48, 13, 49]})


def test_a_bake_knows_the_tiles_of_a_vrt(tmp_path):
    paths = tiles(tmp_path)
    gdal.BuildVRT(str(tmp_path / "all.vrt"), list(map(str, paths))).FlushCache()
    nodes = {"dem": importing("all.vrt"), "filled": {"op": "fill", "input": "@dem"}}
    (tmp_path / "g.json").write_text(json.dumps({**graph(nodes), "world": {"from": "@dem"}}))
    terrainc("bake", "g.json", "-o", "baked", cwd=tmp_path)
    terrainc("g.json", "--baked", "baked", "-o", "a.f32", cwd=tmp_path)
    save(paths[3], dataset(WHOLE + 1), "-srcwin 0 20 20 20")
    terrainc("g.json", "--baked", "baked", "-o", "a.f32", cwd=tmp_path, status=2)


def test_a_crop_is_the_world_of_the_cropped_file(tmp_path):
    paths, box = tiles(tmp_path), [500310, 4599100, 501200, 4599850]
    cut = save(tmp_path / "cut.tif", dataset(WHOLE), "-srcwin 10 5 30 25")
    nodes = {"at": {"op": "position"}, "sum": {"op": "add", "a": "@dem", "b": "@at.x"}}
    assert run(paths, nodes=nodes, world={"crop": box}).stdout == run(cut, nodes=nodes).stdout
    assert built(tmp_path, paths, world={"crop": box}).GetGeoTransform() == (500300, 30, 0, 4599850, 0, -30)
    x, y = moved([500310, 501190], [4599110, 4599840], "EPSG:32631", "EPSG:4326")
    assert_imports(paths, WHOLE[5:30, 10:40], world={"crop_degrees": [x[0], y[0], x[1], y[1]]})
    assert_imports(paths, WHOLE[:10, :10], world={"crop": [0, 4599700, 500300, 9e6]})


@pytest.mark.parametrize("west", [-180, 0])
def test_a_crop_of_the_globe_may_cross_its_ends(tmp_path, west):
    values = hills(90, 180)
    path = save(tmp_path / "a.tif", dataset(np.roll(values, -(west + 180) // 2, 1), (west, 2, 0, 90, 0, -2),
                                            "EPSG:4326"))
    assert_imports(path, values[10:20, 85:100], world={"crop": [-10, 50, 20, 70]})
    assert_imports(path, np.roll(values, 5, 1)[10:20, :15], world={"crop_degrees": [170, 50, -160, 70]})


@pytest.mark.parametrize("box, columns", [([150, -40, 180, 10], slice(66, 72)), ([-180, -40, -150, 10], slice(0, 6)),
                                          ([0, -40, 360, 10], slice(0, 72)), ([150, -40, -150, 10], None)])
def test_a_crop_of_a_projected_globe_may_reach_its_ends_but_not_cross_them(tmp_path, box, columns):
    values, cell = hills(36, 72), np.pi * 6378137 / 36
    path = save(tmp_path / "a.tif", dataset(values, (-36 * cell, cell, 0, 18 * cell, 0, -cell), "EPSG:4087"))
    if columns:
        assert_imports(path, values[16:26, columns], world={"crop_degrees": box})
    else:
        assert "crosses the ends of its map" in run(path, world={"crop_degrees": box}, status=2).stderr.decode()


@pytest.mark.parametrize("world, cause", [
    ({"crop": [3, 41, 4, 42]}, 'covers [500000, 4598800, 501800, 4600000]; for longitude and latitude use'),
    ({"crop": [1, 2, 3]}, "[west, south, east, north]"), ({"crop": [1, 4, 3, 2]}, "[west, south, east, north]"),
    ({"crop_degrees": [5e5, 0, 6e5, 1]}, "in degrees"), ({"crop": [0, 0, 1, 1], "crop_degrees": [0, 0, 1, 1]}, "both")])
def test_bad_crops(tmp_path, world, cause):
    assert cause in run(save(tmp_path / "a.tif", WHOLE), world=world, status=2).stderr.decode()


@pytest.mark.parametrize("kind, no_data", [("u2", -9999), ("u1", 256), ("i2", 0.5), ("i4", 1e12)])
def test_gaps_stay_voids_if_the_type_cannot_hold_the_no_data_value(tmp_path, kind, no_data):
    values = hills(20, 60, kind, top=200)
    expected = values.astype("f4")
    expected[:, 20:40] = np.nan
    built(tmp_path, tiles(tmp_path, values=values)[::2], no_data=no_data)
    np.testing.assert_array_equal(gdal_reads(tmp_path / "built.tif"), expected)


def test_a_linked_vrt_finds_its_tiles_beside_its_target(tmp_path):
    gdal.BuildVRT(str(tmp_path / "data/all.vrt"), list(map(str, tiles(tmp_path / "data", "asc")))).FlushCache()
    link = tmp_path / "dem.vrt"
    link.symlink_to("data/all.vrt")
    assert_imports(link, WHOLE)
    tiles(tmp_path, "asc", WHOLE * 0)
    assert_imports(link, gdal_reads(link))
