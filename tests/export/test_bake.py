"""Baked data gives what solving gives, opens for ever, and is refused when it should be."""

import ctypes
import json
import resource
import shutil

import numpy as np
import pytest
from osgeo import gdal
from support import rasters
from support.exports import floats, save
from support.terrain import SOURCE, terrainc

SAMPLE = SOURCE / "tests/export/baked-1"
FORMATS = {"shapes": "geojson"}
WORLD_OPERATORS = [entry for entry in json.loads(terrainc("ops", "--json").stdout)
                   if entry["reach"] == "world" and entry["family"] != "landforms"]


class Checksum(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


def checksum(data):
    function = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    function.restype = Checksum
    value = function(bytes(data), ctypes.c_size_t(len(data)))
    return (value.high << 64 | value.low).to_bytes(16, "big")


class Baked:
    """Reads and writes the format as docs/baked-worlds.md gives it."""

    def __init__(self, folder):
        self.path = folder / "world.baked"
        data = self.path.read_bytes()
        assert data[-16:] == checksum(data[:-16])
        self.version, index, parts = data[:-16].split(b"\n", 2)
        self.index, self.parts = json.loads(index), bytearray(parts)

    def node(self, name):
        return next(entry for entry in self.index["nodes"].values() if entry["name"] == name)

    def part(self, name, port):
        return next(part for part in self.node(name)["parts"] if part["of"] == port)

    def field(self, name, port):
        part = self.part(name, port)
        return np.frombuffer(self.parts, "<f4", part["bytes"] // 4, part["offset"]).reshape(part["window"][:5:-1])

    def save(self):
        data = b"\n".join([self.version, json.dumps(self.index).encode(), self.parts])
        self.path.write_bytes(data + checksum(data))


@pytest.fixture
def folder(tmp_path):
    """The sample's graph, elsewhere and freshly baked."""
    copy = shutil.copytree(SAMPLE, tmp_path / "fjörd", copy_function=shutil.copy)
    terrainc("bake", copy / "graph.json", "-o", copy)
    return copy


def edit(folder, change):
    graph = json.loads((folder / "graph.json").read_text())
    change(graph)
    (folder / "graph.json").write_text(json.dumps(graph))


def check(folder, *options, status=0):
    return terrainc("check", folder / "graph.json", "--baked", folder, *options, status=status).stderr.decode()


def heights(folder):
    return floats(folder / "graph.json", "--baked", folder)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("entry", WORLD_OPERATORS, ids=lambda entry: entry["name"])
def test_every_world_operator_gives_the_same_bits_when_baked(entry, tmp_path):
    nodes = (entry.get("sample") or {}).get("nodes") or {
        "hills": {"op": "noise", "wavelength": 1500, "amplitude": 300},
        "sample": {"op": entry["name"], "input": "@hills"}}
    graph = tmp_path / "graph.json"
    (tmp_path / "examples").symlink_to(SOURCE / "examples")
    graph.write_text(json.dumps({
        "version": 1, "world": {"size": 4000, "resolution": [45, 37]}, "nodes": nodes,
        "outputs": {port["name"]: {"from": "@sample." + port["name"], "format": FORMATS.get(port["type"], "f32")}
                    for port in entry["ports"]}}))
    terrainc("bake", graph, "-o", tmp_path / "baked")
    options = graph, "--window", "-3,-2,50,41"
    terrainc(*options, "-o", f"{tmp_path}/solved/")
    assert b"world.baked" not in terrainc(*options, "-o", f"{tmp_path}/read/", "--baked", tmp_path / "baked").stderr
    assert files(tmp_path / "read") == files(tmp_path / "solved")


def test_the_stored_sample_still_opens_with_the_heights_that_were_baked():
    assert np.array_equal(heights(SAMPLE), Baked(SAMPLE).field("streams", "output"))
    assert '"worn" in a form' not in check(SAMPLE)


def test_fields_of_several_bands_are_stored_in_order(tmp_path):
    graph = tmp_path / "graph.json"
    graph.write_text(json.dumps({
        "version": 1, "world": {"size": 1000, "resolution": [1500, 800]}, "outputs": {"height": "@far"},
        "nodes": {"spots": {"op": "noise", "wavelength": 200}, "far": {"op": "sdf_mask", "input": "@spots"}}}))
    terrainc("bake", graph, "-o", tmp_path)
    solved, baked = floats(graph), Baked(tmp_path)
    assert np.array_equal(baked.field("far", baked.node("far")["parts"][0]["of"]), solved)
    assert np.array_equal(heights(tmp_path), solved)


def test_shards_of_a_bake_equal_one_process(folder, tmp_path):
    options = folder / "graph.json", "--tiles", "3x2", "--format", "f32"
    terrainc(*options, "-o", f"{tmp_path}/one/")
    for shard in "0/2", "1/2":
        terrainc(*options, "-o", f"{tmp_path}/two/", "--baked", folder, "--shard", shard)
    terrainc("merge", tmp_path / "two")
    assert files(tmp_path / "two") == files(tmp_path / "one")


def test_names_notes_and_what_lies_downstream_may_change(folder):
    expected = heights(folder)
    (folder / "hill.asc").rename(folder / "knoll.asc")
    path = folder / "graph.json"
    path.write_text(path.read_text().replace("bumps", "lumps").replace("hill.asc", "knoll.asc").replace("700", "7e2"))

    def change(graph):
        graph["nodes"] = {name: dict(reversed(node.items()), note="hello") for name, node in graph["nodes"].items()}
        graph["nodes"]["twice"] = {"op": "multiply", "a": "@streams", "b": 2}
        graph["outputs"]["height"] = "@twice"

    edit(folder, change)
    assert np.array_equal(heights(folder), 2 * expected)


@pytest.mark.parametrize("change, words", [
    (lambda graph: graph.update(seed=12), '"bumps" had another seed'),
    (lambda graph: graph["params"].update(lift=6), '/nodes/land: '),
    (lambda graph: graph["nodes"]["bumps"].update(fractal="fbm"), '"bumps" had other settings'),
    (lambda graph: graph["nodes"]["line"]["points"][1].update(y=601), '"line" had other settings'),
    (lambda graph: graph["nodes"]["ridge"]["points"][0].__setitem__(1, 31), '"ridge" had other settings'),
    (lambda graph: graph["nodes"]["share"].update(input="@worn.flow"), '"share" had other settings, links'),
    (lambda graph: graph["nodes"]["share"].update(op="equalize"), '"share" had another operator'),
    (lambda graph: graph["outputs"].pop("share"), 'no use for its "share"'),
    (lambda graph: graph["world"].update(resolution=32), "another resolution (24x20"),
    (lambda graph: graph["world"].update(center=[0, 1]), "another extent"),
    (lambda graph: graph["world"].update(layout="vertex"), "another layout"),
])
def test_another_graph_is_refused(folder, change, words):
    edit(folder, change)
    assert words in check(folder, status=2)


def test_another_import_is_refused(folder):
    (folder / "hill.asc").write_text((SAMPLE / "hill.asc").read_text().replace("330", "331"))
    assert '"hill" had other settings, links or file contents' in check(folder, status=2)


def bake_on_a_dem(folder, **nodes):
    rasters.save(folder / "dem.tif", rasters.hills())
    document = {"version": 1, "world": {"from": "@dem"}, "outputs": {"height": "@" + list(nodes)[-1]},
                "nodes": {"dem": {"op": "import", "file": "dem.tif"}, **nodes}}
    (folder / "graph.json").write_text(json.dumps(document))
    terrainc("bake", folder / "graph.json", "-o", folder / "baked")


def assert_refused_after_swapping(path, old, new):
    terrainc("check", "graph.json", "--baked", "baked", cwd=path.parent)
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))
    assert b"bake again" in terrainc("check", "graph.json", "--baked", "baked", cwd=path.parent, status=2).stderr


@pytest.mark.parametrize("name, old, new", [("road.dbf", b"77", b"99"), ("road.prj", b"500000", b"500200")])
def test_another_sidecar_of_a_shapefile_is_refused(tmp_path, name, old, new):
    x, y = rasters.UTM[0], rasters.UTM[3]
    line = {"type": "LineString", "coordinates": [[x + 300, y - 200], [x + 900, y - 700]]}
    gdal.VectorTranslate(str(tmp_path / "road.shp"), json.dumps({"type": "Feature", "geometry": line, "properties": {
        "width": 77}}), options="-a_srs EPSG:32631")
    bake_on_a_dem(tmp_path, road={"op": "path", "file": "road.shp"},
                  cut={"op": "carve", "input": "@dem", "path": "@road"})
    assert_refused_after_swapping(tmp_path / name, old, new)


def test_another_system_of_a_reprojected_raster_is_refused(tmp_path):
    transform = rasters.around(*rasters.moved(rasters.UTM[0], rasters.UTM[3], "EPSG:32631", "EPSG:4326"),
                               "EPSG:32632", 200, (37, 53))
    rasters.save(tmp_path / "wide.asc", rasters.dataset(rasters.hills(), transform, "EPSG:32632"))
    bake_on_a_dem(tmp_path, wide={"op": "import", "file": "wide.asc"}, full={"op": "fill", "input": "@wide"})
    assert_refused_after_swapping(tmp_path / "wide.prj", b"500000", b"500200")


@pytest.mark.parametrize("name", ["more.tif", "more.asc"])
@pytest.mark.parametrize("note", ["<UnitType>ft</UnitType>", "<Scale>2</Scale>", "<Offset>5</Offset>",
                                  "<NoDataValue>1300</NoDataValue>"])
def test_notes_count_by_what_they_mean(tmp_path, name, note):
    path = rasters.save(tmp_path / name, rasters.hills(dtype="i2"))
    bake_on_a_dem(tmp_path, more={"op": "import", "file": ["dem.tif", name]}, full={"op": "fill", "input": "@more"})
    with rasters.configured(GDAL_PAM_ENABLED="YES"):
        gdal.Info(str(path), stats=True)
    end = b"</PAMRasterBand>"
    assert_refused_after_swapping(tmp_path / f"{name}.aux.xml", end, note.encode() + end)


@pytest.mark.parametrize("name, driver, old, new", [
    ("more.bil", "EHdr", b"1234", b"1300"), ("more.dat", "ENVI", b"byte order = 0", b"byte order = 1")])
def test_another_header_is_refused(tmp_path, name, driver, old, new):
    path = rasters.save(tmp_path / name, rasters.hills(dtype="i2"), f"-of {driver} -a_nodata 1234")
    bake_on_a_dem(tmp_path, more={"op": "import", "file": name}, full={"op": "fill", "input": "@more"})
    with rasters.configured(GDAL_PAM_ENABLED="YES"):
        gdal.Info(str(path), stats=True)
    assert_refused_after_swapping(tmp_path / "more.hdr", old, new)


def test_another_system_in_the_notes_is_refused(tmp_path):
    transform = rasters.around(*rasters.moved(rasters.UTM[0], rasters.UTM[3], "EPSG:32631", "EPSG:4326"),
                               "EPSG:32632", 200, (37, 53))
    rasters.save(tmp_path / "wide.tif", rasters.dataset(rasters.hills(), transform, None))
    notes = tmp_path / "wide.tif.aux.xml"
    notes.write_text("<PAMDataset><SRS>+proj=tmerc +datum=WGS84 +lon_0=9 +k=0.9996 +x_0=500000</SRS></PAMDataset>")
    bake_on_a_dem(tmp_path, wide={"op": "import", "file": "wide.tif"}, full={"op": "fill", "input": "@wide"})
    assert_refused_after_swapping(notes, b"500000", b"500200")


def test_damage_anywhere_is_refused(folder):
    path = folder / "world.baked"
    data = path.read_bytes()
    flipped = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1:] for at in (0, 14, 200, len(data) // 2, len(data) - 1)]
    for damaged in [*flipped, b"", data[:16], data[:-1], data + b"\n", data.replace(b"\n", b"\r\n")]:
        path.write_bytes(damaged)
        assert "world.baked: is damaged" in check(folder, status=2)
    path.unlink()
    assert "world.baked" in check(folder, status=2)


@pytest.mark.parametrize("change, words", [
    (lambda baked: setattr(baked, "version", b"terrain-baked 2"), "newer format"),
    (lambda baked: baked.node("worn").update(revision=1000), "newer revision of erode"),
    (lambda baked: baked.index.update(landforms=1000), "newer revision of the landforms"),
    (lambda baked: baked.part("worn", "output").update(offset=len(baked.parts)), "misdescribes"),
    (lambda baked: baked.part("worn", "output").update(bytes=4), "misdescribes"),
    (lambda baked: baked.part("worn", "output")["window"].__setitem__(4, 5), "misdescribes"),
    (lambda baked: baked.index.update(nodes=7), "is not in it"),
])
def test_newer_or_misdescribed_data_is_refused(folder, change, words):
    baked = Baked(folder)
    change(baked)
    baked.save()
    assert words in check(folder, status=2)


def test_a_road_is_indexed_from_its_baked_course_whatever_else_is_stored(tmp_path):
    save(tmp_path, {"line": {"op": "path", "points": [{"x": x, "y": 0, "height": 20} for x in (-600, 600)]},
                    "road": {"op": "carve", "input": 0, "path": "@line", "width": 100}}, name="graph")
    terrainc("bake", tmp_path / "graph.json", "-o", tmp_path)
    baked = Baked(tmp_path)
    course = baked.part("road", "path")
    assert baked.node("road")["parts"] == [course]
    count = int.from_bytes(baked.parts[:4], "little")
    np.frombuffer(baked.parts, "<f4", 8 * count, 8)[4::8] = 30
    baked.node("road")["parts"] += [
        {"of": slot, "type": "buffer", "offset": course["bytes"], "bytes": 96} for slot in (8, 9, 10)]
    baked.parts = baked.parts + b"\x7f" * 96
    baked.save()
    assert heights(tmp_path)[[0, 31, 32, 63]] == pytest.approx(np.outer([0, 30, 30, 0], np.ones(64)), abs=1e-3)


def test_an_older_revision_keeps_its_ports_and_solves_the_rest_again(folder):
    baked = Baked(folder)
    baked.field("streams", "output")[:] += 100
    for name in "worn", "streams", "share":
        baked.node(name)["revision"] = 0
    baked.save()
    said = check(folder)
    assert "revision 0 of erode" in said and '"share" in a form' in said and '"worn" in a form' not in said
    assert np.array_equal(heights(folder), baked.field("streams", "output"))
    share = floats(folder / "graph.json", "--baked", folder, "--select", "share")
    assert (share.min(), share.max()) == pytest.approx((0, 1), abs=1e-6)


def test_tiles_of_an_older_bake_are_another_build(folder):
    options = folder / "graph.json", "--tiles", "2x1", "--format", "f32", "-o", f"{folder}/tiles/", "--resume"
    terrainc(*options)
    assert b"kept" in terrainc(*options, "--baked", folder).stderr
    baked = Baked(folder)
    baked.node("bumps")["revision"] = 0
    baked.save()
    assert b"kept" not in terrainc(*options, "--baked", folder).stderr


def test_a_port_added_since_the_bake_matters_only_if_it_is_used(folder):
    baked = Baked(folder)
    baked.part("worn", "flow")["of"] = "bygone"
    baked.save()
    assert '"worn" in a form' in check(folder)
    edit(folder, lambda graph: graph["outputs"].pop("flow"))
    assert check(folder) == ""
    done = terrainc(folder / "graph.json", "--baked", folder, "--select", "@worn.flow", "-o", "-", status=2)
    assert b"newer than the baked data" in done.stderr


def test_a_landform_that_has_changed_is_solved_again(folder):
    edit(folder, lambda graph: graph["nodes"].update(bumps={"op": "crater"}))
    terrainc("bake", folder / "graph.json", "-o", folder)
    expected, baked = heights(folder), Baked(folder)
    baked.index["nodes"] = {key[::-1] if "/" in entry["name"] or "parts" in entry else key: entry
                            for key, entry in baked.index["nodes"].items()}
    baked.save()
    assert "another graph" in check(folder, status=2)
    baked.index["landforms"] = 0
    baked.save()
    assert '"worn" in a form' in check(folder) and np.array_equal(heights(folder), expected)


def test_a_failed_bake_leaves_the_older_one_and_resume_keeps_a_sound_one(folder):
    before = files(folder)
    bake = "bake", folder / "graph.json", "-o", folder
    terrainc(*bake, "--seed", 3, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    assert files(folder) == before
    assert json.loads(terrainc(*bake, "--resume", "--json").stdout) == {"files": []}
    terrainc(*bake, "--resume", "--seed", 3)
    check(folder, "--seed", 3)
