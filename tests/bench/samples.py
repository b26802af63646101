"""A graph for each operator of the catalogue, in which the node named `sample` is that operator."""

import re

from library import Job, Json, Library

WORLD_SIZE = 4096
CHANNELS = {"field": 1, "colors": 4, "shapes": 1}


def sample_nodes(op: Json) -> Json:
    """The operator's own sample, or else noise in each field that it needs."""
    if "sample" in op:
        return dict(op["sample"]["nodes"])
    inputs = [each["name"] for each in op["settings"]
              if each["type"] == "field" and (each.get("required") or each["name"] == "b")]
    nodes: Json = {name: {"op": "noise", "seed": seed} for seed, name in enumerate(inputs)}
    return {**nodes, "sample": {"op": op["name"], **{name: f"@{name}" for name in inputs}}}


def sample_graph(op: Json, side: int) -> Json:
    nodes, port = sample_nodes(op), op["ports"][0]
    if port["type"] == "shapes":
        setting = "points" if port["name"] == "points" else "path"
        nodes["measure"] = {"op": f"sdf_{setting}", setting: "@sample"}
    return {**op.get("sample", {}), "version": 1, "world": {"size": WORLD_SIZE, "resolution": side}, "nodes": nodes,
            "outputs": {"height": "@measure" if "measure" in nodes else "@sample"}}


def sample_job(library: Library, op: Json, side: int) -> Job:
    return Job(library, sample_graph(op, side), CHANNELS[op["ports"][0]["type"]])


def is_own(row: Json) -> bool:
    """Whether a row of a profile is the sample's, or that of a node inside it if it is a landform."""
    return bool(re.match(r"sample\b", row["node"]))


def linked_fields(op: Json) -> dict[str, int]:
    """The fields that the sample reads, and the channels of each."""
    node = sample_nodes(op)["sample"]
    return {node[each["name"]]: CHANNELS[each["type"]] for each in op["settings"]
            if each["type"] in ("field", "colors") and str(node.get(each["name"])).startswith("@")}


def bytes_a_sample(op: Json) -> int:
    """Each input is read once, and the first port written once."""
    return 4 * (sum(linked_fields(op).values()) + CHANNELS[op["ports"][0]["type"]])
