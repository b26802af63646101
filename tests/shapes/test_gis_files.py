"""Shapefiles and GeoPackages, and shapes in other coordinate systems than the world's."""

import contextlib
import json
import sqlite3

import numpy as np
import pytest
from drawing import refusal, run, vertices, xy
from numpy.testing import assert_allclose
from osgeo import gdal, ogr

from support.rasters import UTM, centres, dataset, make_endless, moved, reference, save, zipped
from support.terrain import terrainc

SITES = np.array([[500100.0, 4599900], [500500, 4599000], [501500, 4599300]])
FROM_DEM = {"from": "@dem"}


def on_dem(folder, name, op="points", grid=UTM, system="EPSG:32631", **settings):
    dem = save(folder / "dem.tif", dataset(np.zeros((64, 64), "f4"), grid, system))
    return {"dem": {"op": "import", "file": str(dem)}, "shapes": {"op": op, "file": str(folder / name), **settings}}


def vectors(path, system, **layers):
    """Each layer is a list of WKT. Every feature has a width of 3 and an elevation of 7."""
    driver = {".shp": "ESRI Shapefile", ".gpkg": "GPKG", ".fgb": "FlatGeobuf", ".geojson": "GeoJSON",
              ".geojsonl": "GeoJSONSeq"}[path.suffix]
    source = ogr.GetDriverByName(driver).CreateDataSource(str(path))
    for name, texts in layers.items():
        shapes = [ogr.CreateGeometryFromWkt(text) for text in texts]
        layer = source.CreateLayer(name, reference(system) if system else None, shapes[0].GetGeometryType())
        for field in "WIDTH", "ELEV":
            layer.CreateField(ogr.FieldDefn(field, ogr.OFTReal))
        for shape in shapes:
            feature = ogr.Feature(layer.GetLayerDefn())
            feature.SetGeometry(shape)
            feature["WIDTH"], feature["ELEV"] = 3, 7
            layer.CreateFeature(feature)
    return path


def line(points):
    return "LINESTRING (%s)" % ", ".join(" ".join(map(repr, point)) for point in np.asarray(points).tolist())


def table(path, points, header="x,y"):
    np.savetxt(path, points, "%.10f", ",", header=header, comments="")


@pytest.mark.parametrize("name", ["a.shp", "a.gpkg", "a.fgb", "a.geojson", "a.zip"])
@pytest.mark.parametrize("system", ["EPSG:32631", "EPSG:32632", "EPSG:4326", "EPSG:27572"])
def test_any_format_in_any_system_lands_in_place(tmp_path, name, system):
    there = np.column_stack(moved(*SITES.T, "EPSG:32631", system))
    vectors(tmp_path / name.replace("zip", "shp"), system, roads=[line(there)])
    if name == "a.zip":
        zipped(tmp_path / name, *tmp_path.glob("a.*"))
    found = vertices(on_dem(tmp_path, name, "path"), world=FROM_DEM)
    assert_allclose(xy(found), SITES, rtol=0, atol=0.01)
    assert (found["z"] == 7).all() and (found["width"] == 3).all()


@pytest.mark.parametrize("name, options", [("a.geojson", ""), ("a.csv", "-lco GEOMETRY=AS_XYZ -lco CREATE_CSVT=YES"),
                                           ("a.gpkg", "")])
@pytest.mark.parametrize("vertical, metres", [(6360, 1200 / 3937), (5715, -1)])
def test_feet_and_depths_become_heights_in_metres(tmp_path, name, options, vertical, metres):
    source = vectors(tmp_path / "s.gpkg", f"EPSG:32631+{vertical}", wells=["POINT (500100 4599900 100)"])
    gdal.VectorTranslate(str(tmp_path / name), str(source), options=f"-select WIDTH {options}")
    table(tmp_path / "first.csv", [[500100, 4599900, 100]], "x,y,z")
    nodes = on_dem(tmp_path, name)
    nodes["shapes"]["file"] = [str(tmp_path / "first.csv"), str(tmp_path / name)]
    assert vertices(nodes, world=FROM_DEM)["z"] == pytest.approx([100, 100 * metres])


@pytest.mark.parametrize("stated, meant", [("EPSG:4230", "EPSG:4230"), ("EPSG:3857", "EPSG:4326")])
def test_longitudes_are_on_the_datum_of_a_prj_that_is_in_degrees(tmp_path, stated, meant):
    table(tmp_path / "a.csv", np.column_stack(moved(*SITES.T, "EPSG:32631", meant)), "lon,lat")
    (tmp_path / "a.prj").write_text(reference(stated).ExportToWkt())
    assert_allclose(xy(vertices(on_dem(tmp_path, "a.csv"), world=FROM_DEM)), SITES, rtol=0, atol=0.01)


@pytest.mark.parametrize("header", [",name,geometry", "id,name,wkt_geom", "id,name,geom"])
def test_wkt_as_other_programs_head_it(tmp_path, header):
    (tmp_path / "a.csv").write_text(f'{header}\n0,road,"{line(SITES)}"\n')
    assert (xy(vertices(on_dem(tmp_path, "a.csv", "path"), world=FROM_DEM)) == SITES).all()
    (tmp_path / "a.csv").write_text(f'{header}\n0,road,"{line(SITES)}"\n1,lane,"LINESTRING (1 2, 3"\n')
    assert "feature 2 is not a shape" in refusal(on_dem(tmp_path, "a.csv", "path"), world=FROM_DEM)


@pytest.mark.parametrize("count", [1, 3])
def test_geojson_with_a_feature_on_each_line(tmp_path, count):
    vectors(tmp_path / "a.geojsonl", "EPSG:32631", wells=[f"POINT ({x} {y})" for x, y in SITES[:count]])
    assert_allclose(xy(vertices(on_dem(tmp_path, "a.geojsonl"), world=FROM_DEM)), SITES[:count], rtol=0, atol=0.01)


def test_a_format_that_is_not_read_is_not_taken_for_a_table(tmp_path):
    (tmp_path / "a.dxf").write_text("0\nSECTION\n")
    assert "ogr2ogr" in refusal(on_dem(tmp_path, "a.dxf"), world=FROM_DEM)


def test_polygons_keep_their_holes_and_curves_become_segments(tmp_path):
    def distance(name, text):
        path = vectors(tmp_path / name, None, areas=[text])
        nodes = {"area": {"op": "path", "file": str(path)}, "distance": {"op": "sdf_path", "path": "@area"}}
        return np.frombuffer(run(nodes, "--format", "f32", resolution=5).stdout, "<f4")[10:15]

    ring = "POLYGON ((-300 -300, 300 -300, 300 300, -300 300, -300 -300), (-50 -50, -50 50, 50 50, 50 -50, -50 -50))"
    assert_allclose(distance("a.shp", ring), [100, -100, 50, -100, 100], atol=1e-3)
    assert_allclose(distance("a.gpkg", "CURVEPOLYGON (CIRCULARSTRING (-300 0, 300 0, -300 0))"),
                    [100, -100, -300, -100, 100], atol=0.05)


def test_layers_are_chosen_by_kind_or_number(tmp_path):
    vectors(tmp_path / "a.gpkg", "EPSG:32631", roads=[line(SITES)], wells=["POINT Z (500100 4599900 12)"],
            rivers=[line(SITES[1:])])
    assert vertices(on_dem(tmp_path, "a.gpkg"), world=FROM_DEM)[["x", "y", "z"]].tolist() == [(500100, 4599900, 12)]
    assert "is rivers" in refusal(on_dem(tmp_path, "a.gpkg", "path"), world=FROM_DEM)
    counts = [len(vertices(on_dem(tmp_path, "a.gpkg", "path", layer=layer), world=FROM_DEM)) for layer in (1, 2, 3)]
    assert sorted(counts) == [1, 2, 3]


def test_damaged_files_name_the_cause(tmp_path):
    for name in "a.shp", "a.gpkg":
        path = vectors(tmp_path / name, "EPSG:32631", roads=[line(SITES)] * 50)
        path.write_bytes(path.read_bytes()[:-1000 if name == "a.shp" else 5000])
        assert "damaged" in refusal(on_dem(tmp_path, name), world=FROM_DEM)
    (tmp_path / "a.shx").unlink()
    assert "without its .shx" in refusal(on_dem(tmp_path, "a.shp"), world=FROM_DEM)


def test_a_geopackage_that_an_editor_left_in_wal_mode_is_read(tmp_path):
    path = vectors(tmp_path / "a.gpkg", "EPSG:32631", roads=[line(SITES)])
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
    assert_allclose(xy(vertices(on_dem(tmp_path, "a.gpkg"), world=FROM_DEM)), SITES, rtol=0, atol=0.01)


def test_a_view_that_never_ends_is_stopped(tmp_path):
    path = vectors(tmp_path / "a.gpkg", "EPSG:32631", roads=[line(SITES)])
    make_endless(path, "roads")
    assert "far more work" in refusal(on_dem(tmp_path, "a.gpkg"), world=FROM_DEM)


@pytest.mark.parametrize("header", ["lon,lat", "X,Y", None])
def test_degrees_land_on_a_projected_import(tmp_path, header):
    degrees = np.column_stack(moved(*SITES.T, "EPSG:32631", "EPSG:4326"))
    table(tmp_path / "a", degrees, header or "")
    if not header:
        (tmp_path / "a").write_text(json.dumps({"type": "MultiPoint", "coordinates": degrees.tolist()}))
    assert_allclose(xy(vertices(on_dem(tmp_path, "a"), world=FROM_DEM)), SITES, rtol=0, atol=0.01)


@pytest.mark.parametrize("name, cause", [("EPSG:99", "does not know"), ("dem.tif", "does not know"), ("", "must name")])
def test_geojson_in_an_unknown_system_is_refused(tmp_path, name, cause):
    point = {"type": "Point", "coordinates": [3, 41], "crs": {"type": "name", "properties": {"name": name}}}
    (tmp_path / "a.geojson").write_text(json.dumps(point))
    assert cause in refusal(on_dem(tmp_path, "a.geojson"), world=FROM_DEM)


def test_geojson_in_the_imports_system_and_csv_with_a_prj(tmp_path):
    (tmp_path / "a.geojson").write_text(json.dumps({"type": "MultiPoint", "coordinates": SITES.tolist()}))
    table(tmp_path / "a.csv", np.column_stack(moved(*SITES.T, "EPSG:32631", "EPSG:3857")))
    (tmp_path / "a.prj").write_text(reference("EPSG:3857").ExportToWkt())
    for name in "a.geojson", "a.csv":
        assert_allclose(xy(vertices(on_dem(tmp_path, name), world=FROM_DEM)), SITES, rtol=0, atol=0.01)


@pytest.mark.parametrize("grid, system", [(UTM, "EPSG:32631"), ((7, 0.001, 0, 46, 0, -0.001), "EPSG:4326"),
                                          ((0, 10, 0, 640, 0, -10), None)])
@pytest.mark.parametrize("cells", [[[5, 5], [40, 50], [67, 50]], [[5, 5], [40, 50], [60, 50], [900, -400]],
                                   [[-1, -1], [65, 65]]])
def test_a_vertex_off_the_map_does_not_move_the_others(tmp_path, grid, system, cells):
    points = np.array([gdal.ApplyGeoTransform(grid, *cell) for cell in cells])
    table(tmp_path / "a.csv", points)
    assert_allclose(xy(vertices(on_dem(tmp_path, "a.csv", "path", grid, system), world=FROM_DEM)), points, atol=1e-5)


def test_columns_that_fit_two_ways_are_refused(tmp_path):
    table(tmp_path / "a.csv", [[10, 10], [200, 200], [-20, 100]])
    local = {"grid": (0, 10, 0, 640, 0, -10), "system": None}
    assert "fit both" in refusal(on_dem(tmp_path, "a.csv", **local), world=FROM_DEM)
    assert xy(vertices(on_dem(tmp_path, "a.csv", coordinates="metres", **local), world=FROM_DEM))[0, 0] == 330


def test_shapes_and_geotiffs_share_the_anchors_projection(tmp_path):
    place = {"size": 32768, "resolution": 4, "anchor": [10, 60], "center": [500, 0]}
    (tmp_path / "a.tif").write_bytes(run({"a": {"op": "noise"}}, "--format", "tif", **place).stdout)
    metres = np.array([[16000, 0], [-9000, 15000]])
    system = gdal.Open(str(tmp_path / "a.tif")).GetProjection()
    table(tmp_path / "a.csv", np.column_stack(moved(*metres.T, system, "EPSG:4326")), "lon,lat")
    assert_allclose(xy(vertices({"a": {"op": "points", "file": str(tmp_path / "a.csv")}}, **place)), metres, atol=1e-3)


DEGREES = np.column_stack(moved(*SITES.T, "EPSG:32631", "EPSG:4326")).tolist()


def kml():
    spelled = [f"{x!r},{y!r},0" for x, y in DEGREES]
    return f"""<?xml version="1.0" encoding="UTF-8"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document>
        <Folder><name>Camps</name><Placemark><Point><coordinates>{spelled[1][:-1]}12</coordinates></Point></Placemark>
        </Folder><Folder><name>Walk</name><Placemark><Point><coordinates>{spelled[2]}</coordinates></Point></Placemark>
        <Placemark><LineString><coordinates>{" ".join(spelled)}</coordinates></LineString></Placemark></Folder>
        </Document></kml>"""


def gpx(waypoints=True):
    spelled = [f'lon="{x!r}" lat="{y!r}"' for x, y in DEGREES]
    marks = f"<wpt {spelled[1]}><ele>12</ele></wpt><wpt {spelled[2]}/>" * waypoints
    track = "".join(f"<trkpt {each}/>" for each in spelled)
    return f'<gpx version="1.1" creator="a">{marks}<trk><trkseg>{track}</trkseg></trk></gpx>'


@pytest.mark.parametrize("name", ["a.kml", "a.kmz", "a.gpx", "a"])
def test_a_sketch_gives_its_marks_as_points_and_its_lines_as_paths(tmp_path, name):
    (tmp_path / name.replace("a.kmz", "doc.kml")).write_text(gpx() if name == "a.gpx" else kml())
    if name == "a.kmz":
        zipped(tmp_path / name, tmp_path / "doc.kml")
    marks, walk = (vertices(on_dem(tmp_path, name, op), world=FROM_DEM) for op in ("points", "path"))
    assert_allclose(xy(marks), SITES[1:], rtol=0, atol=0.01)
    assert_allclose(marks["z"], [12, np.nan])
    assert_allclose(xy(walk), SITES, rtol=0, atol=0.01)


def test_a_track_alone_gives_points_too(tmp_path):
    (tmp_path / "a.gpx").write_text(gpx(waypoints=False))
    assert_allclose(xy(vertices(on_dem(tmp_path, "a.gpx"), world=FROM_DEM)), SITES, rtol=0, atol=0.01)


@pytest.mark.parametrize("name, text", [
    ("a.json", json.dumps({"geometryType": "esriGeometryPolyline", "spatialReference": {"wkid": 4326}, "fields": [],
                           "features": [{"attributes": {}, "geometry": {"paths": [DEGREES]}}]})),
    ("a.topojson", json.dumps({"type": "Topology", "arcs": [DEGREES],
                               "objects": {"walk": {"type": "LineString", "arcs": [0]}}})),
    ("a.csv", f'name,WKT\nwalk,"{line(SITES)}"\n  \n'),
    ("a.csv", f'\ufeffWKT;name\r\n"{line(DEGREES)}";walk\r\n')])
def test_other_programs_text_is_read(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert_allclose(xy(vertices(on_dem(tmp_path, name, "path"), world=FROM_DEM)), SITES, rtol=0, atol=0.01)


@pytest.mark.parametrize("name, text, cause", [
    ("a.csv", 'WKT,name\n"POINT (1 2)",a\n"PIONT (3 4)",b\n', "WKT of feature 2"),
    ("a.csv", 'WKT,width\n"POINT (1 2)",-3\n', "a width must lie between"),
    ("a.kml", kml()[:-60], "damaged"), ("a.gpx", gpx()[:-30], "damaged"),
    ("a.gml", '<?xml version="1.0"?><ogr:FeatureCollection/>', "neither KML nor GPX")])
def test_mistakes_in_that_text_are_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    assert cause in refusal(on_dem(tmp_path, name, "path"), world=FROM_DEM)


@pytest.mark.parametrize("west, columns", [(0, 72), (-180, 72), (-130, 12)])
def test_no_polygon_is_torn_opposite_the_middle_of_a_world_in_degrees(tmp_path, west, columns):
    """They cross Greenwich, cross 80 degrees east with a hole, end at the antimeridian, and go round the pole."""
    lands = ["POLYGON ((-20 30, 20 30, 20 50, -20 50))",
             "POLYGON ((60 0, 110 0, 110 40, 60 40), (70 10, 90 10, 90 30, 70 30))",
             "POLYGON ((160 60, 180 60, 180 70, 160 70))",
             "POLYGON ((-180 -60, -60 -70, 60 -70, 180 -60, 180 -90, -180 -90))"]
    outlines = [ogr.CreateGeometryFromWkt(land) for land in lands]
    for outline in outlines:
        outline.CloseRings()
    vectors(tmp_path / "a.geojson", "EPSG:4326", lands=[outline.ExportToWkt() for outline in outlines])
    grid = west, 5, 0, 90, 0, -5
    dem = save(tmp_path / "dem.tif", dataset(np.zeros((36, columns), "f4"), grid, "EPSG:4326"))
    nodes = {"dem": {"op": "import", "file": str(dem)}, "lands": {"op": "path", "file": str(tmp_path / "a.geojson")},
             "away": {"op": "sdf_path", "path": "@lands"}}
    found = np.frombuffer(run(nodes, "--format", "f32", world=FROM_DEM).stdout, "<f4") < 0
    x, y = centres(grid, (36, columns))
    points = [ogr.CreateGeometryFromWkt(f"POINT ({(east + 180) % 360 - 180} {north})")
              for east, north in zip(x.flat, y.flat)]
    assert found.tolist() == [any(outline.Contains(point) for outline in outlines) for point in points]


def sketched(path, geometries, **properties):
    """In the DEM's system, as GDAL converts it from GeoJSON."""
    features = [{"type": "Feature", "properties": properties, "geometry": each} for each in geometries]
    text = json.dumps({"type": "FeatureCollection", "features": features})
    gdal.VectorTranslate(str(path), text, options="-a_srs EPSG:32631")


@pytest.mark.parametrize("name", ["a.geojson", "a.gpkg", "a.shp"])
@pytest.mark.parametrize("text, width", [("6", 6), ("6.5 m", 6.5), ("narrow", 2), ("20 ft", 2)])
def test_a_width_in_text_means_the_same_in_every_format(tmp_path, name, text, width):
    sketched(tmp_path / name, [{"type": "LineString", "coordinates": SITES.tolist()}], width=text)
    nodes = on_dem(tmp_path, name, "path", width=2)
    assert (vertices(nodes, world=FROM_DEM)["width"] == width).all()
    assert (b"not a number of metres" in run(nodes, "--format", "csv", world=FROM_DEM).stderr) == (width == 2)


@pytest.mark.parametrize("name", ["a.geojson", "a.gpkg", "a.shp"])
@pytest.mark.parametrize("heights, expected", [([0, 0, 0], [np.nan] * 3), ([0, 4, 0], [0, 4, 0])])
def test_a_layer_whose_heights_are_all_zero_has_none(tmp_path, name, heights, expected):
    sketched(tmp_path / name, [{"type": "LineString", "coordinates": np.column_stack([SITES, heights]).tolist()}])
    assert_allclose(vertices(on_dem(tmp_path, name, "path"), world=FROM_DEM)["z"], expected)


def test_sites_beyond_the_dem_leave_the_others_their_pads(tmp_path):
    sites = [[500495, 4599505], [499990, 4599115], [460000, 4599000]]
    sketched(tmp_path / "a.gpkg", [{"type": "Point", "coordinates": each} for each in sites])
    nodes = on_dem(tmp_path, "a.gpkg", width=200)
    ground = np.add.outer(np.arange(64) * 3, np.arange(64) + 500).astype("f4")
    save(tmp_path / "dem.tif", dataset(ground))
    nodes.update(plots={"op": "sdf_points", "points": "@shapes"},
                 levels={"op": "drape", "input": "@shapes", "height": "@dem"},
                 pads={"op": "flatten", "input": "@dem", "shape": "@plots", "at": "@levels"})
    heights = np.frombuffer(run(nodes, "--format", "f32", world=FROM_DEM).stdout, "<f4").reshape(64, 64)
    assert_allclose(heights[15:18, 15:18], ground[16, 16], atol=0.01)
    assert_allclose(heights[28:31, :2], ground[29, 0], atol=0.01)
    assert (heights[45:] == ground[45:]).all()


@pytest.mark.parametrize("system, degrees, radius, grid", [
    ("EPSG:27700", "EPSG:4326", 6371000, (216000, 20, 0, 772000, 0, -20)),
    ("EPSG:27572", "EPSG:4326", 6371000, (600000, 20, 0, 2200000, 0, -20)),
    ("EPSG:4807", "EPSG:4326", 6371000, (0.1, 0.0003, 0, 50, 0, -0.0002)),
    ("EPSG:4805", "EPSG:4326", 6371000, (32, 0.0003, 0, 48, 0, -0.0002)),
    ("IAU_2015:30110", "IAU_2015:30100", 1737400, (300000, 20, 0, 600000, 0, -20)),
    ("IAU_2015:49910", "IAU_2015:49900", 3396190, (-300000, 20, 0, 600000, 0, -20)),
    ("+proj=stere +R=400000 +lat_0=-90", "+proj=longlat +R=400000", 400000, (30000, 20, 0, 60000, 0, -20))])
def test_on_a_planet_a_raster_and_shapes_lie_where_gdal_puts_them(tmp_path, system, degrees, radius, grid):
    rows, columns = np.mgrid[:61, :61]
    hill = (1000 * np.exp(-((rows - 30)**2 + (columns - 30)**2) / 200)).astype("f4")
    summit = [grid[0] + 30.5 * grid[1], grid[3] + 30.5 * grid[5]]
    vectors(tmp_path / "a.gpkg", system, top=["POINT (%r %r)" % tuple(summit)])
    nodes = on_dem(tmp_path, "a.gpkg")
    save(tmp_path / "dem.tif", dataset(hill, grid, system))
    nodes["draped"] = {"op": "drape", "input": "@shapes", "height": "@dem"}
    center = list(map(float, moved(*summit, system, degrees)))
    found = vertices(nodes, world={"radius": radius, "region": {"center": center, "size": 1000, "resolution": 64}})
    assert_allclose(xy(found), [[0, 0]], atol=0.1)
    assert found["z"][0] > 995


@pytest.mark.parametrize("after", [
    None, {"op": "drape", "height": "@dem", "spacing": 9000}, {"op": "path_smooth", "radius": 9000},
    {"op": "path_roughen", "wavelength": 90_000}, {"op": "path_meander", "wavelength": 90_000}])
def test_a_shape_across_the_end_of_a_global_grid_is_written_once(tmp_path, after):
    (tmp_path / "a.geojson").write_text(json.dumps({"type": "LineString", "coordinates": [[-9, 51], [8, 49]]}))
    nodes = on_dem(tmp_path, "a.geojson", "path", (0, 360 / 64, 0, 90, 0, -180 / 64), "EPSG:4326")
    nodes |= {"after": {"input": "@shapes", **after}} if after else {}
    document = {"version": 1, "world": FROM_DEM, "nodes": nodes, "outputs": {"line": "@" + list(nodes)[-1]}}
    terrainc("-", "-o", tmp_path / "out.geojson", input=json.dumps(document).encode())
    written = ogr.Open(str(tmp_path / "out.geojson"))
    boxes = [feature.GetGeometryRef().GetEnvelope() for feature in written.GetLayer()]
    assert_allclose(boxes, [(-9, 8, 49, 51)], atol=0.5)
