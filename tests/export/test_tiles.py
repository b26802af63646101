"""Tiles, shards, resuming and merging."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from osgeo import gdal

from support.exports import HILLS, build, read, save
from support.terrain import BUILD, SOURCE, terrainc

SMOOTHED = {**HILLS, "soft": {"op": "blur", "input": "@hills", "radius": 40}}
TILES = ["--tiles", "3x2", "--range", "-200:200"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("layout, name", [("cell", "png"), ("vertex", "png"), ("cell", "tif")])
def test_tiles_stitch_to_the_single_file(tmp_path, layout, name):
    graph = save(tmp_path, SMOOTHED, resolution=[100, 62], layout=layout)
    terrainc(graph, "-o", tmp_path / f"whole.{name}")
    terrainc(graph, "--tiles", "3x3", "--format", name, "-o", tmp_path / "out")
    assert np.array_equal(read(tmp_path / "out/land.vrt"), read(tmp_path / f"whole.{name}"))
    west, east = read(tmp_path / f"out/land_x0_y1.{name}"), read(tmp_path / f"out/land_x1_y1.{name}")
    assert np.array_equal(west[:, -1], east[:, 0]) == (layout == "vertex")
    if name == "tif":
        mosaic, whole = gdal.Open(str(tmp_path / "out/land.vrt")), gdal.Open(str(tmp_path / "whole.tif"))
        assert mosaic.GetGeoTransform() == pytest.approx(whole.GetGeoTransform())


@pytest.mark.parametrize("variables", [
    lambda i: {"SLURM_ARRAY_TASK_ID": i + 1, "SLURM_ARRAY_TASK_MIN": 1, "SLURM_ARRAY_TASK_COUNT": 2},
    lambda i: {"OMPI_COMM_WORLD_RANK": i, "OMPI_COMM_WORLD_SIZE": 2}])
def test_shards_equal_one_process(tmp_path, variables):
    graph = save(tmp_path, SMOOTHED)
    terrainc(graph, *TILES, "-o", tmp_path / "one")
    for i in range(2):
        environment = {**os.environ, **{name: str(value) for name, value in variables(i).items()}}
        assert len(build(graph, *TILES, "--shard", "auto", "-o", tmp_path / "many",
                         env=environment)["files"]) == 3
    terrainc("merge", tmp_path / "many")
    assert contents(tmp_path / "many") == contents(tmp_path / "one")


def test_merge_names_bad_tiles_and_resume_mends_only_those(tmp_path):
    graph, out = save(tmp_path, HILLS), tmp_path / "out"
    terrainc(graph, *TILES, "-o", tmp_path / "one")
    terrainc(graph, *TILES, "--shard", "1/6", "--seed", 9, "-o", out)
    terrainc(graph, *TILES, "--shard", "0/2", "-o", out)
    (out / "land_x2_y0.png").write_bytes((out / "land_x0_y0.png").read_bytes())
    message = terrainc("merge", out, status=2).stderr.decode()
    for problem in ["x1_y0: tile 1 is foreign", "x2_y0.png: is damaged", "x0_y1: tile 3 is missing",
                    "4 of 6"]:
        assert problem in message
    assert not (out / "land.vrt").exists()
    report = build(graph, *TILES, "--resume", "-o", out)
    assert [file["file"] for file in report["files"] if file.get("kept")] == ["land_x0_y0.png",
                                                                              "land_x1_y1.png"]
    assert contents(out) == contents(tmp_path / "one")


@pytest.mark.parametrize("options, cause", [
    ("--tiles 2x2 --shard 0/2", "needs a range"), ("--shard 0/2", "need tiles"), ("--resume", "need tiles"),
    ("--tiles 65x1", "cannot make"), ("--tiles 2x2 -o -", "folder")])
def test_refusals(tmp_path, options, cause):
    assert cause in terrainc(save(tmp_path, HILLS), *options.split(), cwd=tmp_path, status=2).stderr.decode()
    assert os.listdir(tmp_path) == ["land.json"]


def test_merging_needs_a_build(tmp_path):
    assert b"no tiled build" in terrainc("merge", tmp_path, status=2).stderr


@pytest.mark.parametrize("script, launcher, workers",
                         [("mpi.sh", "mpirun", 2), ("parallel.sh", "parallel", "cpu cpu")])
def test_job_scripts(tmp_path, script, launcher, workers):
    if not shutil.which(launcher):
        pytest.skip(f"needs {launcher}")
    graph = save(tmp_path, HILLS, name="my land")
    terrainc(graph, *TILES, "-o", tmp_path / "one")
    environment = {**os.environ, "TERRAINC": str(BUILD / "bin/terrainc"),
                   "OMPI_MCA_rmaps_base_oversubscribe": "1",
                   "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    subprocess.run([SOURCE / "examples/cluster" / script, str(workers), tmp_path / "many of", graph, *TILES],
                   env=environment, stdin=subprocess.DEVNULL, check=True)
    assert contents(tmp_path / "many of") == contents(tmp_path / "one")
