"""The library and the command agree."""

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
