"""Sidecars, tiles and uploads in the daemon, and that no GIS file leads it anywhere else."""

import json
import socket
from urllib.parse import quote

import numpy as np
import pytest
from harness import Daemon
from osgeo import gdal
from support.rasters import UTM, dataset, reference, save, zipped
from support.terrain import graph, terrainc

SECRET = 31337
SEVENS = np.full((4, 4), 7, "f4")


@pytest.fixture(scope="module")
def fenced(tmp_path_factory):
    root = tmp_path_factory.mktemp("fenced")
    (root / "files").mkdir()
    save(root / "secret.tif", SEVENS * 0 + SECRET)
    zipped(root / "secret.zip", save(root / "hidden.tif", SEVENS * 0 + SECRET))
    save(root / "files/open.tif", SEVENS)
    (root / "files/link.tif").symlink_to(root / "secret.tif")
    with Daemon(root, "--files", root / "files") as running, socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        running.root, running.files, running.listener = root, root / "files", listener
        running.url = f"http://127.0.0.1:{listener.getsockname()[1]}/secret.tif"
        yield running


def ask(daemon, name, status=200, op=None):
    nodes = {"dem": {"op": "import", "file": name}, **({op: {"op": op, "input": "@dem"}} if op else {})}
    return daemon.post("/v1/render?format=f32", {**graph(nodes), "world": {"from": "@dem"}}, status)


def upload(daemon, path):
    return daemon.post("/v1/assets?name=" + quote(path.name), path.read_bytes(), 201).json["file"]


def vrt(band, side=4, attributes="", more=""):
    return (f'<VRTDataset rasterXSize="{side}" rasterYSize="{side}">{more}'
            f'<VRTRasterBand dataType="Float32" band="1" {attributes}>{band}</VRTRasterBand></VRTDataset>')


def source(name, relative=0):
    return f'<SimpleSource><SourceFilename relativeToVRT="{relative}">{name}</SourceFilename></SimpleSource>'


def assert_closed(daemon, name):
    body = ask(daemon, name, 400).body.decode()
    assert str(SECRET) not in body and str(daemon.root) not in body
    with pytest.raises(BlockingIOError):
        daemon.listener.accept()


def test_a_vrt_may_name_files_under_the_folder(fenced):
    for name, relative in ("open.tif", 1), ("open.tif", 0), (fenced.files / "open.tif", 0):
        (fenced.files / "fine.vrt").write_text(vrt(source(name, relative)))
        assert (ask(fenced, "fine.vrt").floats == 7).all()


LEADS = {
    "absolute": vrt(source("{root}/secret.tif")),
    "relative": vrt(source("../secret.tif", 1)),
    "link": vrt(source("link.tif", 1)),
    "url": vrt(source("{url}")),
    "curl": vrt(source("/vsicurl/{url}")),
    "stream": vrt(source("/vsicurl_streaming/{url}")),
    "archive": vrt(source("/vsizip/{root}/secret.zip/hidden.tif")),
    "prefix": vrt(source("GTIFF_DIR:1:{root}/secret.tif")),
    "connection": vrt(source("vrt://{root}/secret.tif")),
    "inline": vrt(source(vrt(source("{root}/secret.tif")).replace("<", "&lt;"))),
    "attribute": vrt('<SimpleSource SourceFilename="{root}/secret.tif"/>'),
    "letter case": vrt(source("{root}/secret.tif").replace("SourceFilename", "SOURCEfilename")),
    "raw": vrt("<SourceFilename>{root}/secret.tif</SourceFilename>", attributes='subClass="VRTRawRasterBand"'),
    "python": vrt("<PixelFunctionLanguage>Python</PixelFunctionLanguage>",
                  attributes='subClass="VRTDerivedRasterBand"'),
    "mask": vrt(source("open.tif", 1), more='<MaskBand><VRTRasterBand dataType="Byte">'
                + source("{root}/secret.tif") + "</VRTRasterBand></MaskBand>"),
    "system": vrt(source("open.tif", 1), more="<SRS>{url}</SRS>"),
    "warp": '<VRTDataset rasterXSize="4" rasterYSize="4" subClass="VRTWarpedDataset"><GDALWarpOptions>'
            "<SourceDataset>{root}/secret.tif</SourceDataset></GDALWarpOptions></VRTDataset>",
}


@pytest.mark.parametrize("lead", LEADS)
def test_no_vrt_leads_outside_in_any_disguise(fenced, lead):
    text, folder = LEADS[lead].format(root=fenced.root, url=fenced.url), fenced.files
    for name in "lead.vrt", "lead.tif", "lead.dem", "lead", "masked.tif.msk":
        (folder / name).write_text(text)
    (folder / "outer.vrt").write_text(vrt(source("lead.tif", 1)))
    save(folder / "plain.tif", SEVENS).rename(folder / "masked.tif")
    (folder / "inner.vrt").write_text(text)
    zipped(folder / "lead.zip", folder / "inner.vrt")
    for name in "lead.vrt", "lead.tif", "lead.dem", "lead", "outer.vrt", "masked.tif", "lead.zip":
        assert_closed(fenced, name)
    assert_closed(fenced, upload(fenced, folder / "lead.vrt"))


def test_overviews_lead_nowhere(fenced):
    halved = source("{}", 1).replace("</Simple", '<SrcRect xOff="0" yOff="0" xSize="8" ySize="8"/>'
                                     '<DstRect xOff="0" yOff="0" xSize="4" ySize="4"/></Simple')
    save(fenced.files / "fine.tif", np.full((8, 8), 7, "f4"))
    (fenced.files / "fine.tif.ovr").write_text(vrt(source(fenced.root / "secret.tif")))
    (fenced.files / "halved.vrt").write_text(vrt(halved.format("fine.tif")))
    assert (ask(fenced, "halved.vrt").floats == 7).all()
    (fenced.files / "fine.tif.ovr").unlink()
    for target in fenced.root / "secret.tif", "/vsicurl/" + fenced.url:
        (fenced.files / "fine.tif.aux.xml").write_text(
            f'<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{target}</MDI></Metadata></PAMDataset>')
        assert_closed(fenced, "fine.tif")
        assert_closed(fenced, "halved.vrt")


def test_other_drivers_and_gdals_own_names_are_refused(fenced):
    (fenced.files / "service.dem").write_text(
        f'<GDAL_WMS><Service name="TMS"><ServerUrl>{fenced.url}</ServerUrl></Service></GDAL_WMS>')
    (fenced.files / "service.vrt").write_text(vrt(source("service.dem", 1)))
    for name in "service.dem", "service.vrt", "/vsicurl/" + fenced.url, "../*.tif", "l*k.tif", "*/../../s*.tif":
        assert_closed(fenced, name)


def test_no_link_or_entity_in_kml_is_followed(fenced):
    mark = "<Placemark><Point><coordinates>{},5</coordinates></Point></Placemark>"
    (fenced.root / "secret.xml").write_text(mark.format(SECRET))
    links = "".join(f"<NetworkLink><Link><href>{place}</href></Link></NetworkLink>"
                    for place in (fenced.url, fenced.root / "secret.xml"))
    (fenced.files / "marks.kml").write_text(
        f'<!DOCTYPE kml SYSTEM "{fenced.url}" [<!ENTITY more SYSTEM "{fenced.root}/secret.xml">]>'
        f'<kml><Document>{links}{mark.format(4)}&more;</Document></kml>')
    nodes = {"marks": {"op": "points", "file": "marks.kml", "coordinates": "metres"}}
    rows = fenced.post("/v1/render?format=csv", graph(nodes), 200).body.decode().splitlines()[1:]
    assert [row.split(",")[1:3] for row in rows] == [["4", "5"]]
    with pytest.raises(BlockingIOError):
        fenced.listener.accept()


def test_no_system_that_json_links_to_is_fetched(fenced, tmp_path, monkeypatch):
    """Exempt from proxies, as hosts on a firm's own network are."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    link = {"crs": {"type": "link", "properties": {"href": fenced.url}}}
    point = {"type": "Point", "coordinates": [4, 5]}
    (tmp_path / "a.json").write_text(json.dumps({"type": "Topology", "arcs": [], "objects": {"a": point}, **link}))
    (tmp_path / "a.geojsonl").write_text(2 * (json.dumps({"type": "Feature", "geometry": point | link}) + "\n"))
    for name, status in ("a.json", 0), ("a.geojsonl", 2):
        nodes = {"marks": {"op": "points", "file": str(tmp_path / name), "coordinates": "metres"}}
        terrainc("-", "--format", "csv", "-o", "-", input=json.dumps(graph(nodes)).encode(), status=status, timeout=60)
    with pytest.raises(BlockingIOError):
        fenced.listener.accept()


def test_a_sidecar_that_is_a_link_outwards_is_not_read(fenced):
    (fenced.root / "notes.xml").write_text(
        f'<PAMDataset><PAMRasterBand band="1"><Offset>{SECRET}</Offset></PAMRasterBand></PAMDataset>')
    save(fenced.files / "noted.tif", SEVENS)
    (fenced.files / "noted.tif.aux.xml").symlink_to(fenced.root / "notes.xml")
    assert (ask(fenced, "noted.tif").floats == 7).all()


@pytest.mark.parametrize("name, header, driver", [("raw.dat", "raw.hdr", "ENVI"), ("saga.sdat", "saga.sgrd", "SAGA")])
def test_neither_half_of_a_raster_in_two_files_may_be_a_link_outwards(fenced, name, header, driver):
    save(fenced.files / name, dataset(SEVENS), f"-of {driver}")
    assert (ask(fenced, name).floats == 7).all()
    for half in name, header:
        outside = (fenced.files / half).rename(fenced.root / half)
        (fenced.files / half).symlink_to(outside)
        assert_closed(fenced, name)
        outside.replace(fenced.files / half)


def test_mosaics_that_multiply_or_loop_are_refused(fenced):
    (fenced.files / "loop.vrt").write_text(vrt(source("loop.vrt", 1) * 50))
    assert "its own source" in ask(fenced, "loop.vrt", 400).detail
    for level in range(5):
        (fenced.files / f"{level}.vrt").write_text(vrt(source(f"{level - 1}.vrt" if level else "open.tif", 1) * 100))
    assert "more than 100000 sources" in ask(fenced, "4.vrt", 413).detail
    (fenced.files / "vast.vrt").write_text(vrt(source("open.tif", 1), side=2**30))
    assert "import_cells" in ask(fenced, "vast.vrt", 413).detail


def test_a_new_sidecar_or_tile_changes_the_render(fenced):
    ramp = np.tile(np.arange(3, dtype="f4") * 30, (3, 1))
    save(fenced.files / "ramp.asc", dataset(ramp, (6e6, 30, 0, 2e6, 0, -30), None))
    assert ask(fenced, "ramp.asc", op="slope").floats[1, 1] == pytest.approx(45)
    (fenced.files / "ramp.prj").write_text(reference("EPSG:2227").ExportToWkt())
    assert ask(fenced, "ramp.asc", op="slope").floats[1, 1] == pytest.approx(73.05, abs=0.01)
    (fenced.files / "tiles").mkdir()
    for count in 1, 2:
        save(fenced.files / f"tiles/{count}.tif", dataset(SEVENS, (UTM[0] + 120 * count, *UTM[1:])))
        assert ask(fenced, "tiles/*.tif").floats.shape == (4, 4 * count)


def test_uploads_bring_their_sidecars_in_a_list_or_a_zip(daemon, tmp_path):
    save(tmp_path / "a.png", dataset(SEVENS.astype("u2"), None))
    (tmp_path / "a.pgw").write_text("10\n0\n0\n-10\n6000005\n2000005\n")
    (tmp_path / "a.prj").write_text(reference("EPSG:2227").ExportToWkt())
    listed = [upload(daemon, path) for path in sorted(tmp_path.iterdir())]
    for name in listed, upload(daemon, zipped(tmp_path / "a.zip", *tmp_path.iterdir())):
        assert float(ask(daemon, name).headers["Terrain-Lattice"].split(",")[2]) == pytest.approx(3.048006)
    gdal.VectorTranslate(str(tmp_path / "b.shp"), json.dumps({"type": "Point", "coordinates": [8, 47]}))
    nodes = {"a": {"op": "points", "file": [upload(daemon, path) for path in tmp_path.glob("b.*")]}}
    row = daemon.post("/v1/render?format=csv", graph(nodes, anchor=[8, 47])).body.split()[1].split(b",")
    assert abs(float(row[1])) + abs(float(row[2])) < 1e-6


def test_no_name_leads_into_a_project(fenced):
    source = fenced.root / "secret.json"
    source.write_text(json.dumps(graph({"dem": {"op": "import", "file": "secret.tif"}})))
    terrainc("pack", source, "-o", fenced.root / "secret.terrain")
    assert "may read" in ask(fenced, f"{fenced.root}/secret.terrain/secret.tif", 400).detail


def test_a_linked_vrt_reads_beside_its_target_and_only_under_the_folder(fenced):
    (fenced.files / "deep").mkdir()
    save(fenced.files / "deep/open.tif", SEVENS + 1)
    (fenced.files / "deep/out.tif").symlink_to(fenced.root / "secret.tif")
    (fenced.files / "linked.vrt").symlink_to("deep/real.vrt")
    (fenced.files / "deep/real.vrt").write_text(vrt(source("open.tif", 1)))
    assert (ask(fenced, "linked.vrt").floats == 8).all()
    for name in "out.tif", "../../secret.tif", "out.tif/./../secret.tif", "open.tif/./../../../secret.tif":
        (fenced.files / "deep/real.vrt").write_text(vrt(source(name, 1)))
        assert_closed(fenced, "linked.vrt")
    (fenced.root / "outer.vrt").write_text(vrt(source("secret.tif", 1)))
    (fenced.files / "outward.vrt").symlink_to(fenced.root / "outer.vrt")
    assert_closed(fenced, "outward.vrt")
