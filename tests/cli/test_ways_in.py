"""The library, the command and an installed copy agree."""

import os
import subprocess

import pytest
from support.terrain import BUILD, SOURCE, terrainc

ATOLL = SOURCE / "examples/atoll.json"


def run(*words, **options):
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def expected():
    return terrainc(ATOLL, "-o", "-").stdout


def test_the_shortest_program_writes_the_commands_png(tmp_path, expected):
    run(BUILD / "bin/example_heightmap", ATOLL, tmp_path / "atoll.png")
    assert (tmp_path / "atoll.png").read_bytes() == expected


def test_the_streamer_delivers_every_chunk():
    assert len({line.split(" starts")[0] for line in run(BUILD / "bin/example_chunks", ATOLL).splitlines()}) == 25


def test_an_array_of_ones_own_is_eroded():
    cut, basin = (float(line.split()[-2]) for line in run(BUILD / "bin/example_erode").splitlines())
    # The dome is 900 m high and covers 36 km2, and no river can drain much more than one side of it.
    assert 20 < cut < 900 and 0.5 < basin < 18


@pytest.mark.skipif("fsanitize" in (BUILD / "compile_commands.json").read_text(), reason="needs the same flags")
def test_an_installed_copy_runs_and_links(tmp_path, expected):
    prefix = tmp_path / "prefix"
    run("cmake", "--install", BUILD, "--prefix", prefix)
    run(prefix / "bin/terrainc", ATOLL, "-o", tmp_path / "command.png")
    folder = next(prefix.rglob("terrain.pc")).parent
    flags = run("pkg-config", "--cflags", "--libs", "terrain", env={**os.environ, "PKG_CONFIG_PATH": folder})
    program = SOURCE / "examples/heightmap.c"
    run("cc", "-std=c99", "-pedantic", "-Werror", program, "-o", tmp_path / "shared", *flags.split(),
        f"-Wl,-rpath,{folder.parent}")
    (tmp_path / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.20)\nproject(game C)\nfind_package(terrain REQUIRED)\n"
        f"add_executable(static {program})\ntarget_link_libraries(static terrain::static)\n")
    run("cmake", "-S", tmp_path, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    for name in "shared", "static":
        run(tmp_path / name, ATOLL, tmp_path / f"{name}.png")
    for name in "command", "shared", "static":
        assert (tmp_path / f"{name}.png").read_bytes() == expected


@pytest.mark.parametrize("library, flag", [("libterrain.so", "--dynamic"), ("libterrain.a", "--extern-only")])
def test_only_public_names_are_exported(library, flag):
    lines = run("nm", "--defined-only", flag, BUILD / "lib" / library).splitlines()
    names = [line.split()[2] for line in lines if len(line.split()) == 3]
    assert "terrain_evaluate" in names and not [name for name in names if not name.startswith(("terrain_", "__"))]
