"""A build over an earlier one leaves nothing stale, loses nothing, and keeps permissions."""

import os
import signal
import subprocess
import time

import numpy as np
import pytest
from osgeo import gdal

from support.exports import HILLS, floats, read_heights, save, save_dem, save_import, spatial_reference
from support.terrain import BUILD, terrainc

TWO = {"height": "@hills", "rock": "@hills"}


def names(folder):
    return {path.name for path in folder.iterdir()} - {".terrain"}


def tiles(stem, columns, rows, ending="png"):
    return {f"{stem}_x{x}_y{y}.{ending}" for x in range(columns) for y in range(rows)}


@pytest.mark.parametrize("path", ["new/../dem.tif", "a/b/../../dem.tif", "link.tif", "new/../link.tif", "hard.tif",
                                  "new/../here/dem.tif", "inner/../../dem.tif", "new/../land.json"])
def test_no_spelling_of_an_input_is_replaced(tmp_path, path):
    graph = save_dem(tmp_path, np.ones((8, 8)))
    (tmp_path / "link.tif").symlink_to("dem.tif")
    (tmp_path / "here").symlink_to(".")
    (tmp_path / "deep/er").mkdir(parents=True)
    (tmp_path / "inner").symlink_to("deep/er")
    os.link(tmp_path / "dem.tif", tmp_path / "hard.tif")
    before = names(tmp_path)
    done = terrainc(graph, "--format", "tif", "-o", path, cwd=tmp_path, status=2)
    assert b"will not be replaced" in done.stderr and names(tmp_path) == before


@pytest.mark.parametrize("name, options", [
    ("land.vrt", "--tiles 2x2"), ("land.vrt", "--tiles 2x2 --shard 0/2 --range 0:1"), ("land_x1_y1.png", "--tiles 2x2"),
    ("land.tiles.json", "--tiles 2x2"), ("land.mujoco.json", "--preset mujoco"), ("land.xml", "--preset mujoco")])
def test_nor_is_one_by_a_sidecar_a_mosaic_a_model_or_a_late_tile(tmp_path, name, options):
    np.ones(64, "<f4").tofile(tmp_path / name)
    graph = save_import(tmp_path, name, name="land", format="f32")
    assert b"will not be replaced" in terrainc(graph, *options.split(), "-o", tmp_path, status=2).stderr
    assert names(tmp_path) == {name, "land.json"}


def test_nor_is_a_bake(tmp_path):
    graph = save(tmp_path, {**HILLS, "filled": {"op": "fill", "input": "@hills"}})
    terrainc("bake", graph, "-o", tmp_path / "b")
    done = terrainc(graph, "--baked", tmp_path / "b", "--format", "f32", "-o", tmp_path / "b/world.baked", status=2)
    assert b"will not be replaced" in done.stderr


def test_a_prj_goes_with_its_grid_and_never_replaces_anothers(tmp_path):
    placed, plain = save(tmp_path, HILLS, anchor=[7, 46]), save(tmp_path, HILLS, name="plain")
    terrainc(placed, "-o", tmp_path / "a.asc")
    ours = (tmp_path / "a.prj").read_text()
    terrainc(plain, "-o", tmp_path / "a.asc")
    assert not (tmp_path / "a.prj").exists()

    (tmp_path / "a.shp").touch()
    (tmp_path / "a.prj").write_text(ours + "\n")
    terrainc(placed, "-o", tmp_path / "a.asc")
    for graph in (plain, save(tmp_path, HILLS, anchor=[9, 40])):
        assert b"belongs to another" in terrainc(graph, "-o", tmp_path / "a.asc", status=2).stderr
    assert (tmp_path / "a.prj").read_text() == ours + "\n"


def test_a_csv_is_never_left_beside_a_prj_of_another_system(tmp_path):
    heights = np.zeros((8, 8), "f4")
    wells = save_dem(tmp_path, heights, nodes={"wells": {"op": "points"}}, outputs={"wells": "@wells"})
    table, prj = tmp_path / "a.csv", tmp_path / "a.prj"
    prj.write_text(spatial_reference("EPSG:23031").ExportToWkt())
    assert b"wrong coordinate system" in terrainc(wells, "-o", table, status=2).stderr
    prj.write_text(spatial_reference("EPSG:32631").ExportToWkt(["FORMAT=WKT1_ESRI"]))
    terrainc(wells, "-o", table, "--coordinates", "metres", status=2)
    assert not table.exists()
    terrainc(wells, "-o", table)
    terrainc(save(tmp_path, HILLS, name="far", anchor=[9, 40]), "-o", tmp_path / "a.asc", status=2)
    assert spatial_reference(prj.read_text()).IsSame(spatial_reference("EPSG:32631"))


@pytest.mark.parametrize("options, raster", [
    ("-o out/a.tif", "a.tif"), ("-o out/a.asc", "a.asc"), ("--tiles 2x2 --format tif -o out", "land.vrt"),
    ("--tiles 2x2 --format tif -o out", "land_x1_y0.tif")])
def test_overviews_masks_and_statistics_go_with_their_raster(tmp_path, options, raster):
    def build(value):
        terrainc(save(tmp_path, {"flat": {"op": "constant", "value": value}}), *options.split(), cwd=tmp_path)
        return gdal.Open(str(tmp_path / "out" / raster))

    dataset = build(100)
    built = names(tmp_path / "out")
    dataset.BuildOverviews("AVERAGE", [2])
    dataset.GetRasterBand(1).ComputeStatistics(False)
    del dataset
    assert names(tmp_path / "out") > built
    assert build(900).ReadAsArray(buf_xsize=4, buf_ysize=4).min() == 900 and names(tmp_path / "out") == built


def test_a_half_replaced_build_has_no_mosaic_and_no_sidecar(tmp_path):
    graph, out = save(tmp_path, HILLS), tmp_path / "out"
    terrainc(graph, "--tiles", "2x2", "-o", out)
    (out / "land.vrt").chmod(0o600)
    for shard in ("0/2", "1/2"):
        terrainc(graph, "--tiles", "2x2", "--range", "-2000:2000", "--shard", shard, "-o", out)
        assert names(out) == tiles("land", 2, 2)
    terrainc("merge", out)
    assert read_heights(out / "land.vrt") == pytest.approx(floats(graph), abs=0.04)
    assert (out / "land.vrt").stat().st_mode & 0o777 == 0o600
    assert names(out / ".terrain") == {"land.plan"} | {name[:-4] for name in tiles("land", 2, 2)}


@pytest.mark.parametrize("lost", [None, ".terrain", "land.tiles.json"])
def test_fewer_tiles_leave_none_of_ours_over_and_all_of_others(tmp_path, lost):
    graph, out = save(tmp_path, HILLS, anchor=[7, 46]), tmp_path / "out"
    terrainc(graph, "--tiles", "3x3", "--format", "asc", "-o", out)
    terrainc(save(tmp_path, HILLS, name="land2"), "--tiles", "3x1", "--format", "asc", "-o", out)
    others = {"land_x9_y9.asc", "notes.txt", "land_x2_y2.asc"}
    for name in others:
        (out / name).write_text("someone's own")
    if lost:
        subprocess.run(["rm", "-r", out / lost], check=True)
    done = terrainc(graph, "--tiles", "2x1", "--format", "asc", "-o", out)
    assert b"land_x2_y2.asc is no part of this build" in done.stderr
    assert names(out) == (tiles("land", 2, 1, "asc") | tiles("land", 2, 1, "prj") | tiles("land2", 3, 1, "asc") | others
                          | {"land.vrt", "land.tiles.json", "land2.vrt", "land2.tiles.json"})
    terrainc("merge", out)


def test_tiles_in_another_format_stay_and_are_remembered(tmp_path):
    graph, out = save(tmp_path, HILLS), tmp_path / "out"
    terrainc(graph, "--tiles", "3x3", "-o", out)
    terrainc(graph, "--tiles", "3x3", "--format", "f32", "-o", out)
    assert names(out) == tiles("land", 3, 3) | tiles("land", 3, 3, "f32") | {"land.tiles.json"}
    terrainc(graph, "--tiles", "1x2", "-o", out)
    assert names(out) == tiles("land", 1, 2) | tiles("land", 3, 3, "f32") | {"land.tiles.json", "land.vrt"}


def test_an_output_goes_when_the_graph_drops_it_but_not_when_another_is_selected(tmp_path):
    graph, out = save(tmp_path, HILLS, TWO), tmp_path / "out"
    terrainc(graph, "--tiles", "2x2", "-o", out)
    terrainc(graph, "--tiles", "1x2", "--select", "rock", "-o", out)
    assert names(out) == (tiles("land", 2, 2) | tiles("land-rock", 1, 2)
                          | {"land.vrt", "land-rock.vrt", "land-rock.tiles.json"})
    terrainc(graph, "--tiles", "2x2", "-o", out)
    terrainc(save(tmp_path, HILLS), "--tiles", "2x2", "-o", out)
    assert names(out) == tiles("land", 2, 2) | {"land.vrt", "land.tiles.json"}
    terrainc("merge", out)


def test_a_tile_that_the_graph_reads_stays(tmp_path):
    terrainc(save(tmp_path, HILLS), "--tiles", "3x1", "--format", "tif", "-o", tmp_path)
    terrainc(save_import(tmp_path, "land_x2_y0.tif", name="land"), "--tiles", "1x2", "--format", "tif", "-o", tmp_path)
    assert names(tmp_path) == tiles("land", 1, 2, "tif") | {
        "land_x2_y0.tif", "land.json", "land.vrt", "land.tiles.json"}


def test_a_preset_leaves_no_numbers_for_heights_that_are_gone(tmp_path):
    graph, out = save(tmp_path, HILLS), tmp_path / "out"
    terrainc(graph, "--preset", "unreal", "-r", 256, "--tiles", "2x2", "-o", out)
    terrainc(graph, "--preset", "unreal", "-r", 127, "-o", out)
    assert names(out) == {"land.png", "land.unreal.json"}
    terrainc(graph, "--preset", "mujoco", "-o", out)
    terrainc(graph, "--preset", "gazebo", "-o", out)
    mujoco = {"land.bin", "land.xml", "land.mujoco.json"}
    assert names(out) == mujoco | {"land.png", "land.sdf", "land.clay.png", "land.flat.png", "land.gazebo.json"}
    terrainc(graph, "-r", 50, "-o", out)
    assert names(out) == mujoco | {"land.png"}


def test_a_failure_leaves_the_older_set_whole(tmp_path):
    nodes = {**HILLS, "huts": {"op": "points"}}
    graph, out = save(tmp_path, nodes, {"height": "@hills", "huts": "@huts"}), tmp_path / "out"
    terrainc(graph, "--preset", "gazebo", "-o", out)
    (out / "land-huts.csv").unlink()
    before = {name: (out / name).read_bytes() for name in names(out)}
    (out / "land-huts.csv").symlink_to("/dev/full")
    terrainc(graph, "--preset", "gazebo", "--seed", 5, "-o", out, status=1)
    assert {name: (out / name).read_bytes() for name in names(out) - {"land-huts.csv"}} == before


@pytest.mark.parametrize("options", ["", "--preset gazebo", "--tiles 2x2", "--format asc"])
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_permissions_are_kept(tmp_path, options, mode):
    graph, out = save(tmp_path, HILLS, anchor=[7, 46]), tmp_path / "out"
    terrainc(graph, *options.split(), "-o", f"{out}/")
    for name in names(out):
        (out / name).chmod(mode)
    terrainc(graph, *options.split(), "--seed", 5, "-o", out)
    assert {(out / name).stat().st_mode & 0o777 for name in names(out)} == {mode}


def test_a_link_is_written_through_even_before_its_file_exists(tmp_path):
    (tmp_path / "store").mkdir()
    (tmp_path / "a.png").symlink_to("store/real.png")
    terrainc(save(tmp_path, HILLS), "-o", tmp_path / "a.png")
    assert (tmp_path / "a.png").is_symlink() and names(tmp_path / "store") == {"real.png"}


def test_the_draft_of_a_killed_build_goes_and_that_of_a_live_one_stays(tmp_path):
    graph = save(tmp_path, HILLS)
    (tmp_path / "download.part").touch()
    with subprocess.Popen([BUILD / "bin/terrainc", graph, "-r", "30000", "-o", tmp_path / "large.asc"]) as slow:
        try:
            while not (drafts := list(tmp_path.glob(".*.part"))) or not drafts[0].stat().st_size:
                assert slow.poll() is None
                time.sleep(0.01)
            slow.send_signal(signal.SIGSTOP)
            terrainc(graph, "-o", tmp_path / "a.png")
            assert drafts[0].exists()
        finally:
            slow.kill()
    terrainc(graph, "-o", tmp_path / "a.png")
    assert names(tmp_path) == {"land.json", "a.png", "download.part"}


def test_a_resumed_build_repeats_the_warnings_of_its_kept_tiles(tmp_path):
    options = [save(tmp_path, HILLS), "-q", "--tiles", "2x2", "--range", "0:10", "--resume", "-o", tmp_path / "out"]
    first = terrainc(*options).stderr
    assert b"clipped" in first and terrainc(*options).stderr == first


def test_a_bake_repeats_the_warnings_of_its_making(tmp_path):
    nodes = {**HILLS, "way": {"op": "path"},
             "road": {"op": "carve", "input": "@hills", "path": "@way", "max_grade": 0.1}}
    graph = save(tmp_path, nodes)
    first = terrainc("bake", graph, "-q", "-o", tmp_path / "b").stderr
    assert b"road: " in first and terrainc(graph, "-q", "--baked", tmp_path / "b", "-o", tmp_path).stderr == first
