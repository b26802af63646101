"""Nothing that a release promised has gone. After adding to it, run promises.py to pin the additions."""

import json
import shutil
import subprocess
import zlib
from struct import pack
from xml.etree import ElementTree

import numpy as np
import pytest
from promises import ABI, NAMES, STORED, Daemon, describe_abi, names
from support.terrain import SANITIZED, graph, terrainc


def growing_structs(abi):
    """Those that start with their own size."""
    return [each for each in abi.iter("class-decl") if each.find("data-member[1]/var-decl[@name='size']") is not None]


def without_appended_members(abi, pinned):
    """abidiff's own rule for such members also hides other changes to their struct."""
    sizes = {each.get("name"): each.get("size-in-bits") for each in growing_structs(pinned)}
    for struct in growing_structs(abi):
        size = sizes.get(struct.get("name"), struct.get("size-in-bits"))
        struct.set("size-in-bits", size)
        struct[:] = [member for member in struct if int(member.get("layout-offset-in-bits")) < int(size)]
    return abi


@pytest.mark.skipif(SANITIZED, reason="sanitizers add symbols")
def test_the_abi_only_grows(tmp_path):
    path = tmp_path / "abi.xml"
    describe_abi(path)
    abi = ElementTree.parse(path)
    assert growing_structs(abi), "the library has no debugging information"
    without_appended_members(abi, ElementTree.parse(ABI)).write(path)
    done = subprocess.run(["abidiff", "--no-added-syms", ABI, path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_no_name_or_frozen_default_is_gone():
    assert sorted(set(NAMES.read_text().splitlines()) - names()) == []


@pytest.fixture(params=sorted(STORED.iterdir()), ids=lambda folder: folder.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def assert_near_heights(samples, stored):
    """Within half a step of the PNG's range."""
    assert np.abs(np.frombuffer(samples, "<f4") - np.fromfile(stored / "heights.f32", "<f4")).max() < 0.016


def test_a_graph_gives_the_same_bits(stored):
    assert terrainc(stored / "graph.json", "--format", "f32", "-o", "-").stdout == (stored / "heights.f32").read_bytes()


def test_a_png_keeps_its_range(stored):
    document = {**graph({"a": {"op": "import", "file": "heights.png", "spacing": 1}}), "world": {"from": "@a"}}
    done = terrainc("-", "--format", "f32", "-o", "-", input=json.dumps(document).encode(), cwd=stored)
    assert_near_heights(done.stdout, stored)


def test_a_tiled_build_merges_into_a_sidecar_with_all_that_it_had(stored):
    sidecar = stored / "tiles/graph.tiles.json"
    before = json.loads(sidecar.read_text())
    sidecar.unlink()
    terrainc("merge", stored / "tiles")
    assert before.items() <= json.loads(sidecar.read_text()).items()


def test_a_data_folder_still_serves_its_graph_asset_and_job(stored):
    urls = json.loads((stored / "urls.json").read_text())
    with Daemon(stored) as daemon:
        assert_near_heights(daemon.get(urls["graph"] + "/render?format=f32").body, stored)
        assert daemon.get(urls["job"]).json["state"] == "done"
        assert_near_heights(daemon.finish(urls["job"]).body, stored)


@pytest.mark.parametrize("project", sorted(STORED.glob("*/eroded.terrain")), ids=lambda path: path.parent.name)
def test_a_project_and_a_bake_keep_their_land(project):
    folder = project.parent
    for output, name in ("height", "eroded.f32"), ("drawn", "eroded-drawn.f32"):
        for source in [project], [folder / "eroded.json", "--baked", folder / "baked"]:
            built = terrainc(*source, "--select", output, "--format", "f32", "-o", "-").stdout
            assert built == (folder / "eroded" / name).read_bytes()


def test_weights_of_format_1_load(tmp_path):
    """All zero, since a real file is too large to keep for each release."""
    count = 803_712
    body = b"TRREFINE" + pack("<III", 1, count, 8000) + bytes(count // 16 * 18)
    (tmp_path / "own.weights").write_bytes(body + pack("<I", zlib.crc32(body)))
    document = graph({"hills": {"op": "noise"}, "fine": {"op": "refine", "input": "@hills", "weights": "own.weights"}})
    done = terrainc("-", "--format", "f32", "-o", "-", input=json.dumps(document).encode(), cwd=tmp_path)
    assert np.frombuffer(done.stdout, "<f4").std() > 1
