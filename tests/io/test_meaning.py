"""A file means what GDAL says that it means: units, scales, masks, sidecars and rotation."""

import json
import re
import subprocess

import numpy as np
import pytest
from osgeo import gdal

from support.rasters import (UTM, assert_imports, assert_refused, built, centres, configured, dataset, gdal_reads,
                             hills, importing, reference, run, save)
from support.terrain import BUILD, graph

CODES = hills(dtype="i2")
US_FOOT = 1200 / 3937


def notes(path, band="", whole=""):
    path.with_name(path.name + ".aux.xml").write_text(
        f'<PAMDataset>{whole}<PAMRasterBand band="1">{band}</PAMRasterBand></PAMDataset>')
    return path


def test_scale_and_offset_beside_a_vertical_system(tmp_path):
    path = save(tmp_path / "a.tif", CODES, "-a_srs EPSG:32631+5773 -a_scale 0.1 -a_offset 50")
    assert_imports(path, (CODES * 0.1 + 50).astype("f4"))
    assert built(tmp_path, path).GetSpatialRef().GetName() == "WGS 84 / UTM zone 31N + EGM96 height"


@pytest.mark.parametrize("unit, metres", [
    ("mm", 0.001), ("centimetre", 0.01), ("Decimeters", 0.1), ("Foot_US", US_FOOT), ("us-ft", US_FOOT),
    ("US survey foot", US_FOOT), ("ft", 0.3048), ("feet above MSL", 0.3048), ("fathom", 1.8288), ("km", 1000),
    ("m a.s.l.", 1), ("degrees", 1), ("m2", 1), ("mm/year", 1), ("furlong", None)])
def test_units_of_a_band(tmp_path, unit, metres):
    source = dataset(CODES)
    source.GetRasterBand(1).SetUnitType(unit)
    path = save(tmp_path / "a.tif", source)
    assert_imports(path, (CODES * float(metres or 1)).astype("f4"))
    assert (b"unknown unit" in run(path).stderr) == (metres is None)


@pytest.mark.parametrize("vertical, metres", [(5715, -1), (6358, -US_FOOT), (8228, 0.3048)])
def test_depths_and_feet_become_heights_in_metres(tmp_path, vertical, metres):
    path = save(tmp_path / "a.tif", dataset(CODES, system=f"EPSG:26915+{vertical}"))
    assert_imports(path, CODES * metres, tolerance=1e-4)
    result = built(tmp_path, path)
    assert result.GetSpatialRef().IsSame(reference("EPSG:26915"))
    np.testing.assert_allclose(result.ReadAsArray(), CODES * metres, atol=1e-4)


@pytest.mark.parametrize("internal", ["YES", "NO"])
def test_a_mask_marks_voids(tmp_path, internal):
    source = dataset(hills())
    source.CreateMaskBand(gdal.GMF_PER_DATASET)
    source.GetRasterBand(1).GetMaskBand().WriteArray((hills() > 1500) * 255)
    with configured(GDAL_TIFF_INTERNAL_MASK=internal):
        path = save(tmp_path / "a.tif", source)
    assert (tmp_path / "a.tif.msk").exists() == (internal == "NO")
    assert_imports(path, np.where(hills() > 1500, hills(), np.nan))


@pytest.mark.parametrize("tag", [b"-9999,5000", b"  -9999.5 ", b"-9.9995e03", b"-9999.5009"])
def test_odd_no_data_tags(tmp_path, tag):
    values = hills()
    values[3:9, 40:] = -9999.5
    path = save(tmp_path / "a.tif", dataset(values.astype("f4"), no_data=1234567808))
    path.write_bytes(path.read_bytes().replace(b"1234567808", tag))
    assert np.isnan(gdal_reads(path)).sum() == 78
    assert_imports(path, gdal_reads(path))


def test_signed_bytes(tmp_path):
    codes = np.arange(256, dtype="u1").reshape(16, 16)
    assert_imports(save(tmp_path / "a.tif", codes, "-co PIXELTYPE=SIGNEDBYTE"), codes.view("i1"))


@pytest.mark.parametrize("name", ["a.tif", "a.png", "a.asc"])
def test_notes_in_aux_xml(tmp_path, name):
    codes = hills(dtype="u2")
    path = notes(save(tmp_path / name, codes), f"<NoDataValue>{codes[4, 4]}</NoDataValue><Scale>0.5</Scale>"
                 "<Offset>10</Offset><UnitType>ft</UnitType>")
    assert_imports(path, np.where(codes == codes[4, 4], np.nan, (codes * 0.5 + 10) * 0.3048), tolerance=1e-4)


def test_a_grids_own_no_data_value_comes_before_its_notes(tmp_path):
    path = notes(save(tmp_path / "a.asc", dataset(CODES, no_data=int(CODES[1, 1]))),
                 f"<NoDataValue>{CODES[4, 4]}</NoDataValue>")
    with configured(GDAL_PAM_ENABLED="YES"):
        assert_imports(path, gdal_reads(path))


def test_feet_with_no_system_pass_through(tmp_path):
    path = save(tmp_path / "a.tif", dataset(CODES, system='LOCAL_CS["site",UNIT["foot",0.3048]]'))
    assert built(tmp_path, path).GetSpatialRef().GetLinearUnits() == 0.3048


@pytest.mark.parametrize("name, sidecar", [("a.tif", "a.tfw"), ("a.TIF", "a.TFW"), ("a.png", "a.pgw"),
                                           ("a.png", "a.wld"), ("a.jpg", "a.jgw"), ("a.png", None), ("a.tif", None)])
def test_an_image_is_placed_by_its_sidecars(tmp_path, name, sidecar):
    path = save(tmp_path / name, dataset(hills(dtype="u1", top=255), transform=None))
    if sidecar:
        (tmp_path / sidecar).write_text("30\r\n0\r\n0\r\n-30\r\n500015\r\n4599985\r\n")
        (tmp_path / "a.prj").write_text(reference("EPSG:32631").ExportToWkt(["FORMAT=WKT1_ESRI"]))
    else:
        notes(path, whole=f"<SRS>EPSG:32631</SRS><GeoTransform>{str(UTM)[1:-1]}</GeoTransform>")
    result = built(tmp_path, path)
    assert result.GetGeoTransform() == UTM and result.GetSpatialRef().GetAuthorityCode(None) == "32631"
    np.testing.assert_array_equal(result.ReadAsArray(), gdal_reads(path))


@pytest.mark.parametrize("name, sidecar", [("a.tif", "a.tfw"), ("a.png", "a.pgw")])
def test_a_world_file_is_never_passed_over(tmp_path, name, sidecar):
    path = save(tmp_path / name, dataset(hills(dtype="u2"), transform=None))
    (tmp_path / sidecar).write_text("2,5\n0\n0\n-2,5\n101,25\n198,75")
    assert built(tmp_path, path).GetGeoTransform() == (100, 2.5, 0, 200, 0, -2.5)
    for text in "\ufeff2\n0\n0\n-2\n100\n200\n", "2 0 0 -2 100 200\n":
        (tmp_path / sidecar).write_text(text)
        assert_refused(path, "has a world file that is not six lines")


@pytest.mark.parametrize("text", [
    reference("EPSG:32631").ExportToWkt(["FORMAT=WKT2"]),
    "\ufeff" + reference("EPSG:32631").ExportToPrettyWkt().replace("\n", "\r\n"),
    "Projection UTM\nZone 31\nDatum WGS84\nSpheroid WGS84\nUnits METERS\nZunits NO\nParameters\n",
], ids=["WKT 2", "from Notepad", "Arc/Info"])
def test_dialects_of_prj(tmp_path, text):
    path = save(tmp_path / "a.asc", dataset(CODES, system=None))
    (tmp_path / "a.prj").write_text(text)
    assert built(tmp_path, path).GetSpatialRef().GetAuthorityCode(None) == "32631"
    (tmp_path / "a.prj").write_text("nothing of the kind")
    assert_imports(path, CODES, warning=".prj file that holds no coordinate system")


@pytest.mark.parametrize("system", ["EPSG:27572", "EPSG:4807", "ESRI:54009", "EPSG:2227",
                                    "+proj=laea +lat_0=47 +lon_0=8 +ellps=GRS80 +units=us-ft",
                                    "+proj=stere +lat_0=90 +R=1737400"])
def test_a_system_passes_through(tmp_path, system):
    path = save(tmp_path / "a.tif", dataset(CODES, (1, 0.01, 0, 50, 0, -0.01), system))
    result, source = built(tmp_path, path), gdal.Open(str(path))
    assert result.GetSpatialRef().IsSame(source.GetSpatialRef())
    assert result.GetGeoTransform() == pytest.approx(source.GetGeoTransform())


@pytest.mark.parametrize("terms, turn", [((-30, 0, 0, -30), np.fliplr), ((0, 30, -30, 0), np.transpose),
                                         ((0, 30, 30, 0), np.rot90)])
def test_mirrored_and_quarter_turned_cells_stay_whole(tmp_path, terms, turn):
    assert_imports(save(tmp_path / "a.tif", dataset(hills(), (5e5, *terms[:2], 46e5, *terms[2:]))), turn(hills()))


@pytest.mark.parametrize("by_points", [False, True])
def test_a_rotated_raster_is_set_north_up(tmp_path, by_points):
    def surface(x, y):
        return 0.2 * (x - 5e5) - 0.1 * (y - 46e5)

    turned = 5e5, 24, 18, 46e5, 18, -24
    source = dataset(surface(*centres(turned, (40, 50))), None if by_points else turned)
    if by_points:
        source.SetGCPs([gdal.GCP(*gdal.ApplyGeoTransform(turned, *at), 0, *at) for at in ((0, 0), (50, 0), (0, 40))],
                       reference("EPSG:32631"))
    result = built(tmp_path, save(tmp_path / "a.tif", source))
    heights, grid = result.ReadAsArray(), result.GetGeoTransform()
    assert grid[1:3] + grid[4:] == pytest.approx((30, 0, 0, -30))
    assert np.isfinite(heights).sum() == pytest.approx(40 * 50, rel=0.01)
    error = abs(heights - surface(*centres(grid, heights.shape)))
    assert np.nanpercentile(error, 90) < 1e-3 and np.nanmax(error) < 4


@pytest.mark.parametrize("name, driver", [("a.img", "HFA"), ("a.bil", "EHdr"), ("a.gpkg", "GPKG"), ("a.xyz", "XYZ"),
                                          ("a.bt", "BT"), ("a.dem", "USGSDEM"), ("a.vrt", "VRT"),
                                          ("a.grd", "GSAG"), ("a.grd", "GSBG"), ("a.grd", "GS7BG"), ("a.dat", "ENVI"),
                                          ("a.bsq", "ENVI"), ("a.sdat", "SAGA"), ("a.hf2", "HF2")])
def test_other_formats(tmp_path, name, driver):
    path = save(tmp_path / name, gdal.Open(str(save(tmp_path / "source.tif", CODES))), f"-of {driver}")
    assert_imports(path, gdal_reads(path))
    assert built(tmp_path, path).GetGeoTransform() == pytest.approx(gdal.Open(str(path)).GetGeoTransform())
    path.write_bytes(path.read_bytes()[:150])
    assert_refused(path, "damaged")


def test_jpeg_2000_with_a_world_file(tmp_path):
    path = save(tmp_path / "a.jp2", dataset(CODES, None), "-of JP2OpenJPEG -co REVERSIBLE=YES -co QUALITY=100")
    (tmp_path / "a.j2w").write_text("30\n0\n0\n-30\n500015\n4599985\n")
    assert_imports(path, CODES)
    assert built(tmp_path, path).GetGeoTransform() == UTM
    path.write_bytes(path.read_bytes()[:-200])
    assert_refused(path, "damaged")


def test_a_description_that_is_cut_off_is_not_passed_over(tmp_path):
    """Erdas Imagine keeps it after the samples, and so does a GeoTIFF that was edited."""
    edited = gdal.Open(str(save(tmp_path / "a.tif", CODES)), gdal.GA_Update)
    edited.GetRasterBand(1).SetScale(0.1)
    del edited
    for path, lost in (tmp_path / "a.tif", 60), (save(tmp_path / "a.img", CODES), 2000):
        path.write_bytes(path.read_bytes()[:-lost])
        assert (gdal.Open(str(path)).ReadAsArray() == CODES).all()
        assert_refused(path, "truncated")
        mosaic = tmp_path / "a.vrt"
        gdal.Translate(str(mosaic), str(path))
        assert_refused(mosaic, "truncated")


@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
def test_damaged_notes_are_not_passed_over(tmp_path, name):
    path, notes = save(tmp_path / name, CODES), tmp_path / f"{name}.aux.xml"
    notes.write_text('<PAMDataset><PAMRasterBand band="1"><Scale>0.1</Scale>')
    assert_refused(path, ".aux.xml file that is truncated")
    notes.write_text("")
    assert_imports(path, CODES)


def test_a_system_is_not_lost_for_want_of_projs_database(tmp_path, monkeypatch):
    placed = save(tmp_path / "a.tif", dataset(CODES, system="EPSG:3857"))
    plain = save(tmp_path / "b.tif", dataset(CODES, system=None))
    monkeypatch.setenv("PROJ_DATA", str(tmp_path))
    assert_refused(placed, "no proj.db")
    assert_imports(plain, CODES)


def test_gdal_is_loaded_only_for_a_file_that_needs_it(tmp_path):
    def loads_gdal(nodes):
        done = subprocess.run([BUILD / "bin/terrainc", "-", "-o", tmp_path / "out.tif"], capture_output=True,
                              input=json.dumps(graph(nodes, anchor=[8, 47])).encode(), check=True,
                              env={"LD_DEBUG": "files", "ASAN_OPTIONS": "detect_leaks=0"})
        return b"libgdal" in done.stderr

    assert not loads_gdal({"a": {"op": "noise"}})
    assert not loads_gdal({"a": importing(save(tmp_path / "a.png", dataset(hills(dtype="u2"), None)))})
    assert not loads_gdal({"a": importing(save(tmp_path / "a.asc", dataset(CODES, system=None)))})
    assert loads_gdal({"a": importing(save(tmp_path / "a.tif", CODES))})


@pytest.mark.parametrize("west", [-180, 0, -0.5, 20, -360])
def test_a_grid_round_the_globe_is_in_degrees_wherever_it_starts(tmp_path, west):
    values, grid, slope = hills(180, 360), (west, 1, 0, 90, 0, -1), {"slope": {"op": "slope", "input": "@dem"}}
    bare = run(save(tmp_path / "bare.asc", dataset(values, grid, None)), nodes=slope)
    assert bare.stdout == run(save(tmp_path / "a.tif", dataset(values, grid, "EPSG:4326")), nodes=slope).stdout
    assert b"look like degrees" in bare.stderr


@pytest.mark.parametrize("name, placing", [("a.tif", "TFW"), ("a.png", "WORLDFILE")])
@pytest.mark.parametrize("kind", ["u1", "u2"])
def test_the_highest_code_under_a_mask_is_exported_as_a_height(tmp_path, name, placing, kind):
    bands = np.full((2, 8, 8), np.iinfo(kind).max, kind)
    bands[1, 0] = 0
    built(tmp_path, save(tmp_path / name, dataset(bands), f"-colorinterp gray,alpha -co {placing}=YES"))
    np.testing.assert_array_equal(gdal_reads(tmp_path / "built.tif"), np.where(bands[1], bands[0], np.nan))


def test_a_system_with_the_code_of_another_kind_crashes_nothing(tmp_path):
    path = save(tmp_path / "dem.asc", dataset(hills(), (3, 1e-3, 0, 42, 0, -1e-3), "EPSG:4326"))
    warped = tmp_path / "warped.vrt"
    gdal.Warp(str(warped), str(path), dstSRS="EPSG:32631")
    mislabelled = reference("EPSG:4326").ExportToWkt().replace('"4326"', '"4978"')
    warped.write_text(re.sub("(?<=<SourceSRS>)[^<]+", mislabelled, warped.read_text()))
    assert_refused(warped, "coordinate system")
    path.with_suffix(".prj").write_text(mislabelled)
    assert b"holds no coordinate system" in run(path, world={"crop_degrees": [3.01, 41.98, 3.03, 41.99]}).stderr
