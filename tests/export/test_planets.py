"""A planet as a GIS raster, a sphere, a cube's faces and a picture, against geometry and GDAL."""

import json
from collections import Counter

import numpy as np
import pytest
from osgeo import gdal, osr
from scipy.interpolate import RectBivariateSpline

from support.exports import build, floats, read, read_glb, spatial_reference
from support.terrain import terrainc

RADIUS = 50000
SWELLS = {"swells": {"op": "noise", "wavelength": 90000, "amplitude": 3000, "octaves": 1}}


def save(folder, nodes=SWELLS, outputs=None, resolution=(96, 48)):
    path = folder / "ball.json"
    path.write_text(json.dumps({"version": 1, "world": {"radius": RADIUS, "resolution": resolution}, "nodes": nodes,
                                "outputs": outputs or {"height": "@" + list(nodes)[-1]}}))
    return path


@pytest.fixture(scope="module")
def height_at(tmp_path_factory):
    """The swells by longitude and latitude, from a spline through a plain build."""
    heights = floats(save(tmp_path_factory.mktemp("plain"), resolution=(360, 180)))[::-1]
    longitudes, latitudes = np.arange(-184.5, 185), np.arange(-89.5, 90)
    spline = RectBivariateSpline(latitudes, longitudes, np.pad(heights, ((0, 0), (5, 5)), "wrap"),
                                 bbox=[-90, 90, -185, 185])
    return lambda longitude, latitude: spline.ev(latitude, longitude)


def degrees_of(x, y, z):
    """In a GLB's axes."""
    return np.degrees(np.arctan2(-z, x)), np.degrees(np.arctan2(y, np.hypot(x, z)))


@pytest.mark.parametrize("name, options, corner", [
    ("a.tif", [], (-180, 90)), ("a.asc", [], (-180, 90)), ("a.tif", ["--window", "8,4,5,5"], (-150, 75)),
    ("a.vrt", ["--tiles", "2x2"], (-180, 90))])
def test_a_gis_finds_a_planet_in_degrees_on_its_own_sphere(tmp_path, name, options, corner):
    terrainc(save(tmp_path), *options, "-o", tmp_path / name.replace("vrt", "tif"))
    raster = gdal.Open(str(tmp_path / name))
    system = raster.GetSpatialRef()
    assert raster.GetGeoTransform() == (corner[0], 3.75, 0, corner[1], 0, -3.75)
    assert system.IsGeographic() and system.GetSemiMajor() == system.GetSemiMinor() == RADIUS


@pytest.mark.parametrize("center", ["40,55", "179,-10", "0,-90"])
def test_a_gis_finds_a_region_where_it_lies_on_the_planet(tmp_path, height_at, center):
    terrainc(save(tmp_path), "--region", center + ",30000", "-r", 12, "-o", tmp_path / "a.tif")
    raster = gdal.Open(str(tmp_path / "a.tif"))
    places = [gdal.ApplyGeoTransform(raster.GetGeoTransform(), x + 0.5, y + 0.5) for y, x in np.ndindex(12, 12)]
    to_degrees = osr.CoordinateTransformation(spatial_reference(raster.GetProjection()),
                                              spatial_reference(f"+proj=longlat +R={RADIUS}"))
    longitude, latitude, _ = np.transpose(to_degrees.TransformPoints(places))
    assert raster.ReadAsArray().ravel() == pytest.approx(height_at(longitude, latitude), abs=1)


def assert_closed(corners):
    """Each edge is run once in each direction."""
    _, numbers = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    edges = Counter((a, b) for one in numbers.reshape(-1, 3).tolist() for a, b in zip(one, one[1:] + one[:1]))
    assert all(count == 1 == edges[b, a] and a != b for (a, b), count in edges.items())


def test_a_glb_is_a_closed_sphere_with_the_planets_heights_and_normals(tmp_path, height_at):
    terrainc(save(tmp_path), "-o", tmp_path / "a.glb")
    _, vertices, triangles, _ = read_glb(tmp_path / "a.glb")
    longitude, latitude = degrees_of(*vertices[:, :3].T)
    assert np.linalg.norm(vertices[:, :3], axis=1) - RADIUS == pytest.approx(height_at(longitude, latitude), abs=1)
    assert_closed(vertices[triangles, :3])
    a, b, c = vertices[triangles, :3].transpose(1, 0, 2)
    facing = np.cross(b - a, c - a)
    facing /= np.linalg.norm(facing, axis=1, keepdims=True)
    normals = vertices[triangles, 3:6].mean(1)
    outward = a / np.linalg.norm(a, axis=1, keepdims=True)
    assert np.median(np.linalg.norm(normals - facing, axis=1)) < np.median(np.linalg.norm(outward - facing, axis=1)) / 4
    inner = (abs(latitude) < 89) & (abs(longitude) < 179)
    assert vertices[inner, 6] * 97 - 0.5 == pytest.approx((longitude[inner] + 180) / 3.75, abs=1e-3)


def test_a_simplified_sphere_stays_closed_and_within_its_error(tmp_path, height_at):
    terrainc(save(tmp_path), "-r", 256, "--mesh-error", 1000, "-o", tmp_path / "a.glb")
    _, vertices, triangles, _ = read_glb(tmp_path / "a.glb")
    corners = vertices[triangles, :3]
    assert len(triangles) < 256 * 128
    assert_closed(corners)
    probes = np.concatenate([corners.mean(1), *((corners + np.roll(corners, 1, 1)) / 2).transpose(1, 0, 2)])
    assert 100 < np.abs(np.linalg.norm(probes, axis=1) - RADIUS - height_at(*degrees_of(*probes.T))).max() <= 1000


def test_an_stl_is_a_solid_ball(tmp_path):
    terrainc(save(tmp_path, {"level": {"op": "constant", "value": 1000}}), "-o", tmp_path / "a.stl")
    facets = np.frombuffer((tmp_path / "a.stl").read_bytes()[84:], [("vectors", "<f4", (4, 3)), ("spare", "<u2")])
    corners = facets["vectors"][:, 1:].astype(float)
    assert_closed(corners)
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(4 / 3 * np.pi * 51000 ** 3, rel=0.003)


def cube_directions(face, s, t):
    """From the table of cube map faces in the OpenGL specification."""
    one = np.ones_like(s)
    return {"px": (one, -t, -s), "nx": (-one, -t, s), "py": (s, one, t), "ny": (s, -one, -t),
            "pz": (s, -t, one), "nz": (-s, -t, -one)}[face]


FACES = ["px", "nx", "py", "ny", "pz", "nz"]


@pytest.mark.parametrize("preset, places", [("cubemap", (np.arange(24) + 0.5) / 12 - 1),
                                            ("quadsphere", np.arange(25) / 12 - 1)])
def test_a_cubes_faces_lie_as_opengl_reads_them(tmp_path, height_at, preset, places):
    out = tmp_path / "out"
    report = build(save(tmp_path), "--preset", preset, "-o", out)
    assert {path.name for path in out.glob("*.*")} - {".terrain"} == {
        f"ball.{preset}.json", *(f"ball_{face}.png" for face in FACES)}
    low, high = report["settings"]["height_range"]
    found = {}
    for face in FACES:
        codes, directions = read(out / f"ball_{face}.png"), cube_directions(face, *np.meshgrid(places, places))
        assert low + codes / 65535 * (high - low) == pytest.approx(height_at(*degrees_of(*directions)), abs=1)
        for place, code in zip(np.rint(np.reshape(directions, (3, -1)).T * 24).tolist(), codes.ravel()):
            assert found.setdefault(tuple(place), code) == code
    assert len(found) == (6 * 24 * 24 if preset == "cubemap" else 6 * 24 * 24 + 2)


def test_faces_have_colours_floats_and_shards(tmp_path, height_at):
    graph = save(tmp_path, {**SWELLS, "tint": {"op": "channels", "red": 0.2, "green": 0.4, "blue": 1.0}},
                 {"height": "@swells", "color": "@tint"})
    for shard in ("0/2", "1/2"):
        terrainc(graph, "--preset", "cubemap", "--format", "exr", "--shard", shard, "-o", tmp_path / "out")
    terrainc("merge", tmp_path / "out")
    assert (read(tmp_path / "out/ball-color_ny.png").reshape(4, -1).T == [51, 102, 255, 255]).all()
    assert len(list(tmp_path.glob("out/*.exr"))) == 6 and not list(tmp_path.glob("out/*.vrt"))


@pytest.mark.parametrize("options, cause", [
    ("--preset unreal -o out", "give it a region"), ("--preset cubemap --region 0,0,1000 -o out", "whole planet"),
    ("--preset cubemap --tiles 2x2 -o out", "neither a window nor tiles"), ("--tiles 2x1 -o a.stl", "whole globe"),
    ("--format preview --camera 0,0,2 -o a.png", "at least 250 m"),
    ("--format preview --window 0,0,9,9 -o a.png", "give a camera or a region"),
    ("--format preview --camera 0,100,9000 -o a.png", "a latitude from -90 to 90")])
def test_what_a_planet_cannot_be_is_refused(tmp_path, options, cause):
    assert cause in terrainc(save(tmp_path), *options.split(), status=2, cwd=tmp_path).stderr.decode()
    assert [path.name for path in tmp_path.iterdir()] == ["ball.json"]


@pytest.mark.parametrize("longitude, latitude", [(30, 20), (178, -40), (0, 88)])
def test_a_camera_in_orbit_sees_the_coast_where_it_is(tmp_path, height_at, longitude, latitude):
    sea = float(height_at(longitude, latitude))
    nodes = {**SWELLS, "sea": {"op": "climate", "input": "@swells", "sea_level": sea, "grain": 1e6}}
    terrainc("preview", save(tmp_path, nodes, {"height": "@swells"}), "--camera", f"{longitude},{latitude},{RADIUS}",
             "--fov", 50, "-o", tmp_path / "a.png")
    red, _, blue = read(tmp_path / "a.png")[:3, 4::8, 4::8].astype(float)
    turn, tilt = np.radians([longitude, latitude])
    up = np.array([np.cos(turn) * np.cos(tilt), np.sin(tilt), -np.sin(turn) * np.cos(tilt)])
    east = np.array([-np.sin(turn), 0, -np.cos(turn)])
    y, x = np.mgrid[4.5:720:8, 4.5:1280:8][..., None]
    rays = (x - 640) * east + (360 - y) * np.cross(up, east) - 640 / np.tan(np.radians(25)) * up
    rays /= np.linalg.norm(rays, axis=2, keepdims=True)
    ahead = -rays @ (2 * up)
    places = 2 * up + rays * (ahead - np.sqrt(np.maximum(ahead ** 2 - 3, 0)))[..., None]
    above = height_at(*degrees_of(*places.transpose(2, 0, 1))) - sea
    is_clear = (abs(above) > 20) & (places @ up > 0.85)
    assert 0.1 < (above[is_clear] > 0).mean() < 0.9
    assert ((red > 0.8 * blue) == (above > 0))[is_clear].all()


def test_a_preview_shows_both_sides(tmp_path):
    terrainc("preview", save(tmp_path), "-o", tmp_path / "a.png")
    is_lit = read(tmp_path / "a.png")[0] > 20
    rows, columns = np.mgrid[:720, :1280]
    assert (is_lit == (np.hypot(columns % 640 - 319.5, rows - 359.5) < 0.96 * 320)).mean() > 0.995


def test_a_preview_faces_longitude_0(tmp_path):
    nodes = {"cap": {"op": "sdf_circle", "radius": RADIUS / 2},
             "paint": {"op": "colorize", "input": "@cap", "gradient": [[0, "#ff0000"], [1, "#0000ff"]]}}
    terrainc("preview", save(tmp_path, nodes, {"height": "@cap", "color": "@paint"}), "-o", tmp_path / "a.png")
    red, _, blue = read(tmp_path / "a.png")[:3].astype(int)
    assert red[400, 320] > 2 * blue[400, 320] and blue[400, 960] > 2 * red[400, 960]
