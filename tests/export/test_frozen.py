"""A frozen node gives what it gave, whatever becomes of the nodes before it."""

import json
import struct

import numpy as np
import pytest
from export.test_bake import checksum
from support.exports import build, floats, save, save_dem
from support.terrain import SOURCE, terrainc

WORN = {"hills": {"op": "noise", "basis": "simplex", "wavelength": 400, "amplitude": 120},
        "worn": {"op": "erode", "input": "@hills", "sea_level": -20}}


def freeze(path, name, *options):
    """A copy of the graph in which that node is frozen."""
    terrainc(path, "--select", "@" + name, "-o", path.with_name(name + ".frozen"), *options)
    document = json.loads(path.read_text())
    document["nodes"][name]["frozen"] = name + ".frozen"
    return rewrite(path.with_name("cold.json"), document)


def rewrite(path, document):
    path.write_text(json.dumps(document))
    return path


def edit(path, node, **settings):
    document = json.loads(path.read_text())
    document["nodes"][node].update(settings)
    return rewrite(path, document)


def index_of(data):
    """As docs/projects.md gives the format."""
    length, = struct.unpack("<I", data[-20:-16])
    text = data[-20 - length:-20]
    assert data.startswith(b"terrain-frozen 1\n") and data[-16:] == checksum(text)
    return json.loads(text), data[:-20 - length]


@pytest.mark.parametrize("after", [
    {"op": "add", "a": "@worn", "b": "@worn.sediment"},
    {"op": "blur", "input": "@worn", "radius": 60},
    {"op": "slope", "input": "@worn"},
    {"op": "rivers", "input": "@worn"},
    # These two look upstream: for valleys, and for the sea. With a larger cell `refine` would read between the samples.
    {"op": "refine", "input": "@worn", "cell": 1000 / 64},
    {"op": "carve", "input": "@worn", "path": "@line", "depth": 90},
], ids=lambda node: node["op"])
def test_what_follows_has_the_same_bits(tmp_path, after):
    line = {"op": "path", "points": [[-450, -300], [450, 350]]}
    live = save(tmp_path, {**WORN, "line": line, "after": after})
    assert np.array_equal(floats(freeze(live, "worn")), floats(live))


def test_what_reads_between_the_samples_is_close(tmp_path):
    live = save(tmp_path, {**WORN, "look": {"op": "biome_color", "input": "@worn", "flow": "@worn.flow"}})
    assert np.abs(floats(freeze(live, "worn")) - floats(live)).mean() < 1 / 255


def test_beyond_its_samples_it_levels_out_to_its_plain(tmp_path):
    nodes = {"ridge": {"op": "expression", "formula": "7 + 100 * max(0, 1 - abs(y) / 100)"}}
    found = floats(freeze(save(tmp_path, nodes), "ridge"), "--window", "95,0,96,64")
    assert found[:, 0].max() > 95 and 7 < found[:, 24].max() < 50
    assert (found[:, 80:] == 7).all()


def test_frozen_land_is_refined_much_as_live_land_is(tmp_path):
    live = save(tmp_path, {**WORN, "fine": {"op": "refine", "input": "@worn"}}, resolution=128)
    change = floats(live) - floats(live, "--select", "@worn")
    assert np.abs(floats(freeze(live, "worn")) - floats(live)).mean() < 0.25 * np.abs(change).mean()


def test_nothing_upstream_is_computed_or_heeded(tmp_path):
    live = save(tmp_path, {**WORN, "lifted": {"op": "add", "a": "@worn", "b": 5}})
    cold = edit(edit(freeze(live, "worn"), "hills", amplitude=900), "worn", input="@missing")
    assert np.array_equal(floats(cold, "--seed", 9), floats(live))
    profile = build(cold, "-o", tmp_path / "a.f32", "--profile")["profile"]
    assert {node["op"] for node in profile["nodes"]} == {"frozen", "add"}


def test_every_kind_of_port_of_a_subgraph_is_kept(tmp_path):
    inner = {"nodes": {**WORN, "tint": {"op": "colorize", "input": "@worn"}, "spots": {"op": "scatter", "spacing": 90}},
             "outputs": {"tint": "@tint", "spots": "@spots", "height": "@worn"}}
    live = save(tmp_path, {"all": {"op": "mine"}, "near": {"op": "sdf_points", "points": "@all.spots"}})
    rewrite(live, {**json.loads(live.read_text()), "subgraphs": {"mine": inner}})
    cold = freeze(live, "all")
    for select in "@all", "@all.tint", "@near":
        assert np.array_equal(floats(cold, "--select", select), floats(live, "--select", select))
    assert b'without a port "tnit"; did you mean "tint"' in terrainc(
        "check", edit(cold, "near", points="@all.tnit"), status=2).stderr


def test_the_file_is_as_the_manual_says(tmp_path):
    live = save(tmp_path, WORN)
    freeze(live, "worn")
    index, parts = index_of((tmp_path / "worn.frozen").read_bytes())
    for port in index["ports"]:
        data = parts[port["offset"]:][:port["bytes"]]
        assert checksum(data).hex() == port["checksum"]
    first = index["ports"][0]
    stored = np.frombuffer(parts, "<f4", first["bytes"] // 4, first["offset"]).reshape(first["window"][:5:-1])
    assert np.array_equal(stored[32:-32, 32:-32], floats(live))


def test_a_stored_project_with_a_frozen_node_opens():
    x = np.arange(8) * 100 - 350
    heights = floats(SOURCE / "tests/fuzz/inputs/project/version-1.terrain")
    assert np.array_equal(heights, np.tile(x / 2 + 7, (8, 1)))


def test_another_resolution_interpolates_and_warns_if_finer(tmp_path):
    live = save(tmp_path, {"slope": {"op": "expression", "formula": "x / 4 - y / 8"}})
    cold = freeze(live, "slope")
    for side in 24, 200:
        assert np.allclose(floats(cold, "-r", side), floats(live, "-r", side), atol=1e-3)
        assert (b"frozen at 64x64" in terrainc("check", cold, "-r", side).stderr) == (side > 64)
    rewrite(cold, {**json.loads(cold.read_text()), "world": {"size": 3000, "resolution": 64}})
    assert b"covered other ground" in terrainc("check", cold).stderr


@pytest.mark.parametrize("world", [{"size": 1000, "resolution": 64, "wrap": "both"},
                                   {"radius": 400, "resolution": 128}])
def test_a_closed_world_is_frozen_all_round(tmp_path, world):
    nodes = {"hills": {"op": "noise", "wavelength": 500, "octaves": 2, "amplitude": 100},
             "soft": {"op": "blur", "input": "@hills", "radius": 40}}
    live = save(tmp_path, nodes)
    rewrite(live, {**json.loads(live.read_text()), "world": world})
    cold, across_the_edge = freeze(live, "hills"), "--window=-20,0,90,64"
    assert np.allclose(floats(cold, across_the_edge), floats(live, across_the_edge), atol=0.5)
    assert not terrainc("check", cold).stderr
    if "radius" in world:
        assert b"this region lacks" in terrainc("check", cold, "--region", "0,0,100").stderr
    rewrite(cold, {**json.loads(cold.read_text()), "world": {"size": 1000}})
    assert b"edges met otherwise" in terrainc("check", cold, status=2).stderr


def test_a_frozen_graph_can_be_baked_and_frozen_again(tmp_path):
    live = save(tmp_path, {**WORN, "sum": {"op": "add", "a": "@worn", "b": "@worn.sediment"},
                           "fine": {"op": "refine", "input": "@sum", "cell": 1000 / 64}})
    cold = freeze(live, "worn")
    terrainc("bake", cold, "-o", tmp_path / "baked")
    assert np.array_equal(floats(cold, "--baked", tmp_path / "baked"), floats(live))
    assert b"will not be replaced" in terrainc(
        cold, "--select", "@worn", "-o", tmp_path / "worn.frozen", status=2).stderr
    assert np.array_equal(floats(freeze(cold, "sum")), floats(live))


def test_a_parameter_called_frozen_stays_one(tmp_path):
    inner = {"params": {"frozen": 1}, "nodes": {"c": {"op": "constant", "value": "$frozen"}},
             "outputs": {"height": "@c"}}
    live = save(tmp_path, {"ice": {"op": "mine", "frozen": 6}})
    assert (floats(rewrite(live, {**json.loads(live.read_text()), "subgraphs": {"mine": inner}})) == 6).all()


def test_what_cannot_be_frozen_is_refused(tmp_path):
    live, out = save(tmp_path, WORN), tmp_path / "a.frozen"
    for options, words in [((), b"select one as @NAME"), (("--select", "@worn.flow"), b"a whole node"),
                           (("--select", "@wron"), b'did you mean "worn"'),
                           (("--select", "@worn", "--window", "0,0,8,8"), b"frozen whole")]:
        assert words in terrainc(live, "-o", out, *options, status=2).stderr
    endless = save(tmp_path, {"hills": WORN["hills"]}, name="endless", endless=True)
    assert b"endless" in terrainc(endless, "-o", out, "--select", "@hills", status=2).stderr
    assert b"not both" in terrainc("check", edit(freeze(live, "worn"), "worn", bypass=True), status=2).stderr
    assert b"an import" in terrainc(save_dem(tmp_path, np.ones((4, 4))), "-o", out, "--select", "@dem", status=2).stderr
    assert not out.exists()


def test_damage_is_found(tmp_path):
    cold, path = freeze(save(tmp_path, WORN), "worn"), tmp_path / "worn.frozen"
    data = path.read_bytes()
    index, parts = index_of(data)
    index["ports"][0]["window"][6] += 1
    text = json.dumps(index).encode()
    for damaged, words in [(data[:-1], b"damaged or cut short"), (b"", b"not the result of freezing"),
                           (data.replace(b"frozen 1", b"frozen 2"), b"newer format"),
                           (data[:99] + bytes([data[99] ^ 1]) + data[100:], b"is damaged"),
                           (parts + text + struct.pack("<I", len(text)) + checksum(text), b"misdescribes")]:
        path.write_bytes(damaged)
        said = terrainc(cold, "-o", tmp_path / "a.png", status=2).stderr
        assert b"/nodes/worn/frozen: worn.frozen: " in said and words in said
