"""Shapes in and out of terrainc, and plain geometry to hold them against."""

import io
import json

import numpy as np
from support.terrain import graph, terrainc

HILLS = {"op": "noise", "wavelength": 600, "amplitude": 60, "octaves": 3}


def run(nodes, *options, status=0, size=1000, resolution=64, world=None, **placing):
    source = graph(nodes, size, resolution, **placing)
    source["world"] = world or source["world"]
    return terrainc("-", "-o", "-", *options, input=json.dumps(source).encode(), status=status)


def vertices(nodes, *options, **world):
    """The last node's shapes, as a table with the columns id, x, y, z and width."""
    text = run(nodes, "--format", "csv", *options, **world).stdout
    return np.genfromtxt(io.BytesIO(text), delimiter=",", names=True, ndmin=1)


def refusal(nodes, **world):
    return run(nodes, "--format", "csv", status=2, **world).stderr.decode()


def xy(table):
    return np.column_stack([table["x"], table["y"]])


def steps(line):
    return np.hypot(*np.diff(line, axis=0).T)


def plane(east, north):
    """Nodes whose last, "ground", is east * x + north * y."""
    return {"p": {"op": "position"},
            "e": {"op": "multiply", "a": "@p.x", "b": east},
            "n": {"op": "multiply", "a": "@p.y", "b": north},
            "ground": {"op": "add", "a": "@e", "b": "@n"}}


def nearest_on(line, x, y):
    """Distance to a polyline, and how far along it the nearest spot is, by trying every segment."""
    line = np.asarray(line, float)
    start, edge, length = line[:-1], np.diff(line, axis=0), steps(line)
    before = np.cumsum(length) - length
    distance, along = np.empty(x.shape), np.empty(x.shape)
    for at in np.ndindex(x.shape):
        offset = (x[at], y[at]) - start
        t = np.clip((offset * edge).sum(1) / length**2, 0, 1)
        apart = np.hypot(*(offset - t[:, None] * edge).T)
        best = apart.argmin()
        distance[at], along[at] = apart[best], before[best] + t[best] * length[best]
    return distance, along


def signed_distance(ring, x, y):
    """Inside is where the ring's angles, seen from a sample, add up to a turn or more."""
    ring = np.vstack([ring, ring[:1]])
    corners = ring @ [1, 1j]
    turns = np.array([np.angle((corners[1:] - at) / (corners[:-1] - at)).sum() for at in (x + 1j * y).flat])
    return nearest_on(ring, x, y)[0] * np.where(abs(turns.reshape(x.shape)) > np.pi, -1, 1)
