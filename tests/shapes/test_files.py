"""Shapes from graphs, CSV and GeoJSON, and back out again."""

import json

import pytest
from drawing import refusal, run, vertices, xy
from numpy.testing import assert_allclose, assert_array_equal
from osgeo import gdal, ogr, osr

ROWS = [[-120.5, 30, 1234.5], [200, -45.25, 8]]


def reading(tmp_path, content, name="shapes.csv", op="points", **settings):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return {"shapes": {"op": op, "file": str(tmp_path / name), **settings}}


@pytest.mark.parametrize("text", [
    "x,y,z\n-120.5,30,1234.5\n200,-45.25,8\n",
    "-120.5,30,1234.5\r200,-45.25,8",
    "\ufeffX;Y;Height\r\n-120,5;30;1.234,5\r\n;;\r\n200;-45,25;8\r\n",
    "sep=;\nSites, 2nd draft\n\nname;Elevation (m);y;x;\n"
    "\"a;\"\"b\"\"\nc\";1\u00a0234,5;30;\u2212120,5;\nd;8;-45,25;200\n",
    "x\ty\tz\n -120.5 \t3e1\t1,234.50\n+200\t-45.25\t8\n",
    *(f"x,y,{name}\n-120.5,30,1234.5\n200,-45.25,8\n" for name in ("elev", "ELE", "alt", "Elev (m)", "alt_m")),
    "POINT_X,POINT_Y,POINT_Z\n-120.5,30,1234.5\n200,-45.25,8\n",
    *(f"X,Y,Z,{name}\n-120.5,30,0,1234.5\n200,-45.25,0.0,8\n" for name in ("ELEV", "elevation")),
    "alt,ELEV,POINT_X,POINT_Y,POINT_Z\nmill,1234.5,-120.5,30,0\nford,8,200,-45.25,\n",
    "x,y,z,elev\n-120.5,30,1234.5,1\n200,-45.25,8,2\n",
    "alt,x,y,z\nmill,-120.5,30,1234.5\nford,200,-45.25,8\n",
    '"x_m","y_m","z_m"\n"-120,5","30","1234,5"\n"200","-45,25","8"\n',
])
def test_csv_as_spreadsheets_save_it(tmp_path, text):
    assert vertices(reading(tmp_path, text))[["x", "y", "z"]].tolist() == list(map(tuple, ROWS))


@pytest.mark.parametrize("text, message", [
    ("a,b\n1,2\n", "no header row names the columns x and y"),
    ("x,y\n", "holds no points"),
    ("x,y\n1,2\n\n3,north\n", 'line 4: the y "north" is not a number'),
    ("x,y\n1,\n", "the y is missing"),
    ("x,y\n1,nan\n", "is not a number"),
    ("x,y\n1,1e12\n", "between -1e9 and 1e9"),
    ("x;y\n1.234;5\n", "decimals or thousands"),
    ("x;y\n1.5;2,5\n", "another decimal mark"),
    ("x,y\n1,5,2,5\n", "4 cells but the table has 2"),
    ("name,x,y\nmill,1,2\nTotal,1,2\n", "row of totals"),
    ("x,y,z (ft)\n1,2,3\n", "must be in metres"),
    ("x,y,elev_ft\n1,2,3\n", "must be in metres"),
    ("x,y,z,height\n1,2,3,4\n", "both give the height"),
    ('x,y,name\n1,2,"a\n3,4,b\n', "never closed"),
    ("lon,lat\n7.1,46.2\n", "anchor"),
    ("x,y\n1,2\n".encode("utf-16"), "not UTF-8"),
    ('{"type": "Point",\n"coordinates": [1, 2}', "line 2, column 21"),
    ('{"type": "MultiPoint", "coordinates": [[1, 2], [3]]}', "/coordinates/1: a position must be"),
    ('{"type": "Circle"}', '"type" must be'),
])
def test_bad_files_name_the_cause(tmp_path, text, message):
    assert message in refusal(reading(tmp_path, text))


@pytest.mark.parametrize("point", [[1], [1, 2, 3, 4], {"x": 1}, {"x": 1, "y": 2, "hieght": 3},
                                   {"x": 1, "y": 2, "width": -1}, {"x": 1, "y": 2, "in": 3}, [1, 2e9]])
def test_bad_points_in_place(point):
    assert "/nodes/line/points" in refusal({"line": {"op": "path", "points": [[0, 0], point]}})


def test_missing_heights_are_interpolated_by_distance():
    points = [[-10, 0], [0, 0, 100], [10, 0], [40, 0, 140], [50, 0]]
    assert_allclose(vertices({"line": {"op": "path", "points": points}})["z"], [100, 100, 110, 140, 140])


def test_paths_survive_both_formats_and_gdal_reads_them(tmp_path):
    nodes = reading(tmp_path,
                    "path,x,y,width\nring,0,0,0\n,90,0,0\n,0,80,0\n,0,0,0\nroad,5,5,2\nroad,9,8,4\n",
                    op="path")
    for name in "csv", "geojson":
        text = run(nodes, "--format", name).stdout
        assert run(reading(tmp_path, text, "again." + name, "path"), "--format", name).stdout == text
    source = ogr.Open(str(tmp_path / "again.geojson"))
    ring, road = (feature.GetGeometryRef().Clone() for feature in source.GetLayer())
    assert (ring.GetArea(), road.Length()) == (3600, 5)


def test_geojson_properties(tmp_path):
    features = [{"type": "Feature", "properties": {"Elevation": 7, "width": 3},
                 "geometry": {"type": "MultiPoint", "coordinates": [[1, 2], [30, 40, 5]]}},
                {"type": "Feature", "properties": None, "geometry": None}]
    found = vertices(reading(tmp_path, json.dumps({"type": "FeatureCollection", "features": features}),
                             "a.json"))
    assert found[["x", "y", "z", "width"]].tolist() == [(1, 2, 7, 3), (30, 40, 5, 3)]


@pytest.mark.parametrize("text", ["easting,northing\n400010,5099980", "x,y\n400010,5099980", "x,y\n-290,130"])
def test_coordinates_of_an_import(tmp_path, text):
    raster = gdal.GetDriverByName("GTiff").Create(str(tmp_path / "dem.tif"), 20, 10, 1, gdal.GDT_Float32)
    raster.SetGeoTransform([400_000, 30, 0, 5_100_000, 0, -30])
    raster.SetSpatialRef(osr.SpatialReference(osr.GetUserInputAsWKT("EPSG:32632")))
    del raster
    nodes = {"dem": {"op": "import", "file": str(tmp_path / "dem.tif")},
             **reading(tmp_path, text)}
    assert_array_equal(xy(vertices(nodes, world={"from": "@dem"})), [[400_010, 5_099_980]])


def test_misplaced_shapes_draw_a_warning(tmp_path):
    assert b"outside the world" in run(reading(tmp_path, "x,y\n400010,5099980\n"), "--format", "csv").stderr
    assert b"degrees" in run(reading(tmp_path, "x,y\n7.1,46.2\n7.2,46.3\n"), "--format", "csv").stderr
