"""Meshes, against the samples that they stand for."""

from collections import Counter

import numpy as np
import pytest

from support.exports import HILLS, PLANE, floats, plane_height, read, read_glb, save
from support.terrain import terrainc

FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])


def heights_under(corners, side):
    """The mesh's height at each sample, given corners as (column, row, height)."""
    heights = np.full((side, side), np.nan)
    for triangle in corners:
        (left, top), (right, bottom) = triangle[:, :2].min(0).astype(int), triangle[:, :2].max(0).astype(int)
        rows, columns = np.mgrid[top:bottom + 1, left:right + 1].reshape(2, -1)
        weights = np.linalg.solve([triangle[:, 0], triangle[:, 1], np.ones(3)],
                                  [columns, rows, np.ones_like(rows)])
        inside = (weights > -1e-9).all(0)
        heights[rows[inside], columns[inside]] = (triangle[:, 2] @ weights)[inside]
    return heights


def test_a_simplified_mesh_stays_within_its_error(tmp_path):
    graph = save(tmp_path, HILLS, size=159, resolution=160, layout="vertex")
    terrainc(graph, "--mesh-error", "0.5", "-o", tmp_path / "a.glb")
    _, vertices, triangles, _ = read_glb(tmp_path / "a.glb")
    corners = (vertices[:, [0, 2, 1]] + [79.5, 79.5, 0])[triangles]
    assert len(triangles) < 2 * 159 * 159 / 4
    assert 0.1 < np.abs(heights_under(corners, 160) - floats(graph)).max() <= 0.5


def test_glb_has_axes_normals_and_texture(tmp_path):
    nodes = {**PLANE, "tint": {"op": "channels", "red": 0.2, "green": 0.4, "blue": 1.0}}
    graph = save(tmp_path, nodes, {"height": "@plane", "color": "@tint"}, center=[200, -70],
                 resolution=[9, 7])
    terrainc(graph, "-o", tmp_path / "a.glb")
    _, vertices, triangles, views = read_glb(tmp_path / "a.glb")
    x, up, south = vertices[:, :3].T
    assert up == pytest.approx(plane_height(x, -south), abs=1e-3)
    normal = np.array([-0.1, 1, 0.3]) / np.linalg.norm([-0.1, 1, 0.3])
    assert np.abs(vertices[:, 3:6] - normal).max() < 1e-5
    a, b, c = vertices[triangles, :3].transpose(1, 0, 2)
    assert (np.cross(b - a, c - a)[:, 1] > 0).all()
    assert vertices[:, 6:] == pytest.approx(np.stack([x + 300, south + 430], 1) / 1000, abs=1e-5)
    (tmp_path / "texture.png").write_bytes(views[2])
    assert (read(tmp_path / "texture.png").reshape(4, 63).T == [51, 102, 255, 255]).all()


def test_obj_leaves_holes_for_voids(tmp_path):
    nodes = {**PLANE, "cut": {"op": "expression", "formula": "a + 0 * sqrt(a)", "a": "@plane"}}
    graph = save(tmp_path, nodes, resolution=16)
    terrainc(graph, "-o", tmp_path / "a.obj")
    lines = [line.split() for line in (tmp_path / "a.obj").read_text().splitlines()]
    x, up, south = np.array([line[1:] for line in lines if line[0] == "v"], float).T
    assert len(up) == np.isfinite(floats(graph)).sum() < 256
    assert up == pytest.approx(plane_height(x, -south), abs=1e-3)
    assert {int(corner.split("/")[0]) for line in lines if line[0] == "f" for corner in line[1:]} == set(
        range(1, len(up) + 1))


@pytest.mark.parametrize("nodes, error", [(HILLS, 0), (HILLS, 3), (PLANE, 1)])
def test_stl_is_a_closed_solid(tmp_path, nodes, error):
    graph = save(tmp_path, nodes, resolution=[150, 140 if error else 9], layout="vertex")
    terrainc(graph, "--mesh-error", error, "-o", tmp_path / "a.stl")
    data = (tmp_path / "a.stl").read_bytes()
    facets = np.frombuffer(data, FACET, offset=84)
    assert len(facets) == int.from_bytes(data[80:84], "little") and np.isfinite(facets["normal"]).all()
    edges = Counter((tuple(facet[i]),
                     tuple(facet[i - 2])) for facet in facets["corners"].tolist() for i in range(3))
    assert set(edges.values()) == {1} and all((end, start) in edges for start, end in edges)
    volume = np.linalg.det(facets["corners"].astype(float)).sum() / 6
    assert volume == pytest.approx(1e6 * (floats(graph).mean() - facets["corners"][..., 2].min()), rel=0.05)
