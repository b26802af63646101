"""Each default limit, just passed: the refusal names it, and comes with little memory and processor time."""

import json
import resource

import pytest
from support.terrain import SANITIZED, graph, terrainc

NOISE = {"op": "noise"}


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60) if SANITIZED else (15, 15))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))


def refusal(folder, document, *options):
    if document:
        (folder / "graph.json").write_text(json.dumps(document))
    before = set(folder.iterdir())
    # A GPU's driver reserves more than the cap.
    done = terrainc("graph.json", "--device", "cpu", *options, status=2, cwd=folder, preexec_fn=cap)
    assert set(folder.iterdir()) == before
    return done.stderr.decode()


def constants(count):
    return {f"n{i}": {"op": "constant"} for i in range(count)}


def nested(depth):
    subgraphs = {f"s{i}": {"nodes": {"a": {"op": f"s{i - 1}" if i else "constant"}}, "outputs": {"a": "@a"}}
                 for i in range(depth)}
    return {**graph({"a": {"op": f"s{depth - 1}"}}), "subgraphs": subgraphs}


def expanding(extra):
    """A hundred instances, which count too, of 999 nodes."""
    nodes = {**constants(extra), **{f"i{i}": {"op": "many"} for i in range(100)}}
    return {**graph(nodes), "subgraphs": {"many": {"nodes": constants(999), "outputs": {"a": "@n0"}}}}


def formula(length):
    return graph({"a": {"op": "expression", "formula": "1".ljust(length)}})


# The name in the refusal, a graph at the limit, and one past it.
LIMITS = {
    "written nodes": ("(nodes)", graph(constants(10_000)), graph(constants(10_001))),
    "expanded nodes": ("(expanded_nodes)", expanding(0), expanding(1)),
    "depth": ("(subgraph_depth)", nested(32), nested(33)),
    "formula": ("(formula_bytes)", formula(16384), formula(16385)),
    "octaves": ("/octaves", graph({"a": {**NOISE, "octaves": 24}}), graph({"a": {**NOISE, "octaves": 25}})),
    "world's edge": ("/world", graph({"a": NOISE}, center=[0, 500 - 1e9]), graph({"a": NOISE}, center=[0, 499 - 1e9])),
    "position": ("/center", *(graph({"a": {"op": "sdf_circle", "center": [x, 0]}}) for x in (1e9, 1e9 + 1))),
    "fine spacing": ("/world", graph({"a": NOISE}, 1, 10_000), graph({"a": NOISE}, 1, 10_001)),
    "coarse spacing": ("/world", graph({"a": NOISE}, 2e6, 2), graph({"a": NOISE}, 2e6 + 1, 2)),
    "samples": ("samples", *(graph({"a": NOISE}, 1e6, [2**20, rows]) for rows in (2**20, 2**20 + 1))),
    "world cells": ("world_cells", *(graph({"a": NOISE, "b": {"op": "fill", "input": "@a"}}, 1e6, [2**15, rows])
                                     for rows in (2**15, 2**15 + 1))),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_a_graph_may_reach_a_limit_but_not_pass_it(tmp_path, limit):
    name, at_limit, past_limit = LIMITS[limit]
    terrainc("check", "-", input=json.dumps(at_limit).encode(), preexec_fn=cap)
    assert name in refusal(tmp_path, past_limit)


def test_graph_text(tmp_path):
    with open(tmp_path / "graph.json", "wb") as file:
        file.truncate((256 << 20) + 1)
    assert "(graph_bytes)" in refusal(tmp_path, None)


def test_endless_standard_input():
    with open("/dev/zero", "rb") as zeros:
        assert b"(graph_bytes)" in terrainc("check", "-", status=2, stdin=zeros, preexec_fn=cap).stderr


def test_path_vertices(tmp_path):
    (tmp_path / "long.csv").write_text("x,y\n" + "0,0\n1,1\n" * 5_000_000 + "2,2\n")
    assert "path_vertices" in refusal(tmp_path, graph({"a": {"op": "path", "file": "long.csv"}}))


def test_import_cells(tmp_path):
    with open(tmp_path / "large.r16", "wb") as file:
        file.truncate(2 * 65537**2)
    assert "import_cells" in refusal(tmp_path, graph({"a": {"op": "import", "file": "large.r16"}}))


def test_memory(tmp_path):
    document = graph({"a": NOISE, "b": {"op": "erode", "input": "@a"}}, 1e5, 8192)
    assert "memory" in refusal(tmp_path, document, "--memory", "256M")
