"""Graphs load, change, save and export as they do for terrainc."""

import io
import json
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
import terrain
from numpy.testing import assert_array_equal
from osgeo import gdal
from support.terrain import SOURCE, graph, positions, terrainc

WORLD = {"size": 1000, "resolution": 64}
XS, YS = positions()
HILLS = {"version": 1, "world": {"size": 4000, "resolution": 48}, "params": {"peak": {"default": 300, "min": 0}},
         "nodes": {"hills": {"op": "noise", "amplitude": "$peak"}, "worn": {"op": "erode", "input": "@hills"},
                   "look": {"op": "colorize", "input": "@worn"}},
         "outputs": {"height": {"from": "@worn", "range": [-900, 900]}, "color": "@look"}}


def built(*arguments):
    return terrainc(*arguments, "--format", "f32", "-o", "-").stdout


def written(name, document):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(json.dumps(document))
    return name


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.fixture
def hills(in_empty_folder):
    return terrain.Graph.load(written("hills.json", HILLS))


@pytest.mark.parametrize("options, flags", [
    ({}, []), ({"seed": 9}, ["--seed", 9]), ({"resolution": "2x"}, ["-r", "2x"]),
    ({"resolution": (40, 20)}, ["-r", "40x20"]), ({"params": {"peak": 77.7}}, ["--set", "peak=77.7"]),
    ({"edits": {"/nodes/hills/amplitude": 77.7}}, ["--set", "peak=77.7"])])
def test_options_act_as_flags_do_and_are_saved(hills, options, flags):
    expected = built("hills.json", *flags)
    assert hills.evaluate(**options).tobytes() == expected
    assert terrain.Graph.load("hills.json", **options).evaluate().tobytes() == expected
    pickle.loads(pickle.dumps(hills.replace(**options))).save("changed.json")
    assert built("changed.json") == expected
    assert hills.to_dict() == HILLS


def test_several_outputs_and_ports_come_at_once(hills):
    layers = hills.evaluate(["color", "height", "@worn.flow", "@look"])
    assert layers["color"].shape == (48, 48, 4) and hills.outputs == {"height": "field", "color": "colors"}
    assert all(samples.tobytes() == built("hills.json", "--select", name) for name, samples in layers.items())


def test_what_is_built_on_a_graph_keeps_its_world_and_seed(hills):
    seeded = hills.replace(seed=5)
    assert_array_equal((seeded["height"] - seeded["@hills"]).evaluate(), seeded.evaluate() - seeded.evaluate("@hills"))
    assert_array_equal(seeded["@worn"]["flow"].evaluate(), seeded.evaluate("@worn.flow"))
    with pytest.raises(terrain.InputError, match="two graphs"):
        (seeded["height"] + hills["height"]).evaluate()


def test_a_file_serves_as_an_operator():
    ramp = {**graph({"x": {"op": "expression", "formula": "x * $gain + a", "a": "$input"},
                     "tint": {"op": "colorize", "input": "@x"}}), "outputs": {"height": "@x", "tint": "@tint"},
            "params": {"gain": 1, "input": {"type": "field", "default": 0}}}
    file = written("parts/ramp.json", ramp)
    node = terrain.subgraph(file, gain=2, input=terrain.subgraph(file, gain=3))
    assert_array_equal(node.evaluate(**WORLD), XS * 5)
    assert node["tint"].evaluate(**WORLD).shape == (64, 64, 4)


@pytest.mark.parametrize("setting, params", [("ground.f32", {}), ("$dem", {"dem": "ground.f32"}),
                                             ("$dem", {"dem": {"type": "file", "default": "ground.f32"}})])
def test_files_are_found_after_saving_elsewhere_or_moving_away(setting, params):
    written("old/g.json", {**graph({"dem": {"op": "import", "file": setting}}), "params": params})
    XS.astype("<f4").tofile("old/ground.f32")
    loaded = terrain.Graph.load("old/g.json")
    os.makedirs("new/deep")
    os.symlink("new/deep", "link")
    loaded.save("link/g.json")
    assert built("link/g.json") == XS.astype("<f4").tobytes()
    os.chdir("new")
    assert_array_equal(pickle.loads(pickle.dumps(loaded)).evaluate(), XS)
    YS.astype("<f4").tofile("@other.f32")
    assert_array_equal((loaded["height"] + terrain.import_("@other.f32")).evaluate(), XS + YS)
    if params:
        assert_array_equal(loaded.evaluate(params={"dem": "@other.f32"}), YS)


def test_arrays_are_saved_beside_the_graph():
    ground = XS[:40].copy()
    ground[3, 5] = np.nan
    made = terrain.Graph(terrain.slope(terrain.from_array(ground, spacing=(30, 20))))
    os.mkdir("out")
    made.save("out/g.json")
    assert built("out/g.json") == made.evaluate().tobytes()


@pytest.mark.parametrize("text", [b'{"version": 1,\n "nodes": {,}}', b'{"version": 1, "seed": 1, "seed": 2}', b"",
                                  b"[]", b'{"version": 1, "seed": NaN}', b'{"version": 1, "seed": 1e999}',
                                  b'{"version": 1, "world": 3}', b'{"version": 1, "nodes": {"a": {"op": "nose"}}}',
                                  '{"version": 1}'.encode("utf-16"), b"[" * 100_000], ids=lambda text: repr(text[-20:]))
def test_a_bad_file_gets_the_message_of_terrainc(text):
    Path("bad.json").write_bytes(text)
    with pytest.raises(terrain.InputError) as raised:
        terrain.Graph.load("bad.json", resolution=8)
    assert str(raised.value).startswith("bad.json")
    assert str(raised.value) in terrainc("check", "bad.json", status=2).stderr.decode()


def test_a_byte_order_mark_and_any_script_are_read():
    Path("høj.json").write_text(json.dumps(graph({"山": {"op": "position"}}), ensure_ascii=False), "utf-8-sig")
    assert_array_equal(terrain.Graph.load("høj.json").evaluate("@山.y"), YS)


@pytest.mark.parametrize("mistake, kind, words", [
    (lambda hills: hills.evaluate("hieght"), terrain.InputError, 'did you mean "height"'),
    (lambda hills: hills.evaluate("@worn.flw"), terrain.InputError, "flow"),
    (lambda hills: hills.evaluate(seed=-1), terrain.InputError, "/seed"),
    (lambda hills: hills.evaluate(window=(0, 0, 0, 0)), terrain.InputError, "columns"),
    (lambda hills: hills.evaluate(window=(2**64, 0, 1, 1)), terrain.InputError, "column"),
    (lambda hills: hills.evaluate(window=(0, 0, 2**21, 2**21)), terrain.LimitError, r"\(samples\)"),
    (lambda hills: hills.evaluate(lattice=(0, 0, 1, 1)), terrain.InputError, "needs a window"),
    (lambda hills: hills.evaluate(points=[1, 2, 3]), terrain.InputError, "x and y"),
    (lambda hills: hills.evaluate("color", normals=True), terrain.InputError, "no normals"),
    (lambda hills: hills.replace(limits={"nodes": 2}), terrain.LimitError, r"\(nodes\)"),
    (lambda hills: hills.replace(limits={"node": 2}), terrain.InputError, "no limit 'node'"),
    (lambda hills: terrain.Graph.load("hills.json", limits={"graph_bytes": 9}), terrain.LimitError, "graph_bytes"),
    (lambda hills: terrain.Graph.load("absent.json"), FileNotFoundError, "absent.json"),
    (lambda hills: hills.export("hills.json/a.png"), terrain.WriteError, "hills.json"),
    (lambda hills: hills.export("a\0b.png"), terrain.InputError, "null"),
    (lambda hills: terrain.Context("no such device"), terrain.Error, "no such device")])
def test_mistakes_are_refused(hills, mistake, kind, words):
    with pytest.raises(kind, match=words):
        mistake(hills)


@pytest.mark.parametrize("options, flags", [
    ({}, []), ({"format": "exr", "window": (4, 2, 9, 7)}, ["--format", "exr", "--window", "4,2,9,7"]),
    ({"range": (-2000, 2000), "tiles": (2, 3)}, ["--range", "-2000:2000", "--tiles", "2x3"]),
    ({"preset": "unity", "resolution": 65}, ["--preset", "unity", "-r", 65]),
    ({"preset": "unreal"}, ["--preset", "unreal"]),
    ({"preset": "terrain3d", "resolution": 64}, ["--preset", "terrain3d", "-r", 64]),
    ({"preset": "blender", "mesh_error": 5}, ["--preset", "blender", "--mesh-error", 5])])
def test_exports_are_those_of_terrainc(hills, options, flags):
    terrainc("hills.json", "-o", "theirs/", *flags)
    os.mkdir("ours")
    report = hills.export(Path("ours"), **options)
    assert contents("ours") == contents("theirs")
    assert report["files"] and all(Path(file["path"]).exists() for file in report["files"])


def test_an_open_file_receives_an_output_with_its_range(hills):
    hills["height"].export(file := io.BytesIO(), format="png")
    assert file.getvalue() == terrainc("hills.json", "-o", "-").stdout
    file.close()
    with pytest.raises(ValueError, match="closed file"):
        hills.export(file)


def test_shards_of_a_baked_world_merge(hills):
    hills.bake("baked")
    for shard in 0, 1:
        hills.export("tiles/", "height", format="tif", tiles=(2, 2), shard=(shard, 2), baked="baked")
    terrain.merge_tiles("tiles")
    assert_array_equal(gdal.Open(str(next(Path("tiles").glob("*.vrt")))).ReadAsArray(), hills.evaluate())
    with pytest.raises(terrain.InputError, match="another graph"):
        hills.evaluate(baked="baked", seed=1)


@pytest.mark.parametrize("with_array", [False, True])
def test_warnings_of_loading_reach_the_callers_line(with_array):
    base = terrain.Graph(terrain.noise() + (XS if with_array else 0), **WORLD)
    with pytest.warns(terrain.TerrainWarning, match="revision") as caught:
        base.replace(edits={"/nodes/noise/revision": 99})
    assert [each.filename for each in caught] == [__file__]


def test_warnings_of_running_reach_the_callers_line(hills):
    with pytest.warns(terrain.TerrainWarning, match="clipped") as caught:
        hills.export("low.png", range=(0, 1))
    assert [each.filename for each in caught] == [__file__]


def test_every_example_saves_as_it_was_written():
    for path in SOURCE.glob("examples/*.json"):
        if '"file"' not in path.read_text():
            terrain.Graph.load(path).save("copy.json")
            assert json.loads(Path("copy.json").read_text()) == json.loads(path.read_text())


def test_the_resolution_of_a_region_leaves_its_planet_alone():
    world = {"radius": 5000, "resolution": 64, "region": {"center": [10, 20], "size": 800, "resolution": 8}}
    planet = terrain.Graph(terrain.normalize(terrain.noise()), world=world)
    fine = planet.evaluate(resolution="3x")
    assert fine.shape == (24, 24) and np.array_equal(fine, planet.evaluate(resolution=24))
    assert np.allclose(fine[1::3, 1::3], planet.evaluate(), atol=1e-6)


@pytest.mark.parametrize("name", ["land.json", "dem.asc", "dem.prj", "link.json"])
def test_saving_never_replaces_what_the_graph_reads(name):
    terrain.Graph(terrain.noise(), **WORLD).save("land.json")
    terrain.Graph.load("land.json").save("land.json")
    terrain.noise().export("dem.asc", world={"anchor": [7, 46]}, **WORLD)
    Path("link.json").symlink_to("land.json")
    before = Path(name).read_bytes()
    with pytest.raises(terrain.InputError, match="will not be replaced"):
        terrain.Graph(terrain.subgraph("land.json") + terrain.import_("dem.asc")).save(name)
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("file", ["a.f32", ["a.f32"], ("a.f32",), Path("a.f32")])
def test_file_names_are_those_of_the_working_folder(file, monkeypatch):
    reader = {**graph({"dem": {"op": "import", "file": "$f"}}), "params": {"f": {"type": "file", "default": "a.f32"}}}
    written("g/reader.json", reader)
    written("g/outer.json", {**graph({"dem": {"op": "reader", "f": "$f"}}), "params": {"f": "a.f32"},
                             "subgraphs": {"reader": "reader.json"}})
    for name, value in ("a.f32", 1), ("g/a.f32", 2):
        np.full(16, value, "<f4").tofile(name)
    for name in "g/reader.json", "g/outer.json":
        assert terrain.Graph.load(name).evaluate().mean() == 2
        assert terrain.Graph.load(name, params={"f": file}).evaluate().mean() == 1
    zero, given = terrain.Graph.load("g/reader.json")["height"] * 0, terrain.param("h", file, type="file")
    nodes = [terrain.import_(given), terrain.import_(terrain.param("h", "a.f32")),
             terrain.subgraph("g/outer.json", f=file), terrain.subgraph("g/reader.json", f=given)]
    monkeypatch.chdir("g")
    for node in nodes:
        assert node.evaluate(size=10).mean() == (zero + node).evaluate().mean() == 1


def test_a_bake_serves_the_preset_that_it_was_made_for():
    written("hills.json", {**HILLS, "world": {"size": 4000, "resolution": 32}})
    land = terrain.Graph.load("hills.json")
    land.bake("baked", preset="unity")
    terrainc("hills.json", "--preset", "unity", "--baked", "baked", "-o", "theirs/")
    land.export("graph", preset="unity", baked="baked")
    land["height"].export("node", preset="unity", baked="baked")
    ours, theirs = ({each.name: each.read_bytes() for each in Path(name).glob("*.raw")} for name in ("graph", "theirs"))
    assert ours and ours == theirs
    with pytest.raises(terrain.InputError, match="bake again"):
        land["height"].export("node", preset="unity", baked="baked", seed=5)
