"""A graph as plain data: its JSON, its arrays and how to load it. None of this needs it to be valid."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ._errors import InputError
from ._library import (LIMITS, Handle, Json, c_count, c_text, call, catalogue, library, take_json,
                       terrain_graph_options, terrain_limits)
from ._values import ARRAY_PREFIX, FileName, Raster, file_names, plain

WORLD_OPTIONS = ("size", "center", "layout")


@dataclass(frozen=True)
class Document:
    """Copies share what they did not change, so nothing in it is ever changed in place."""

    json: Json
    # What its file names are relative to.
    folder: str
    # What messages call it.
    name: str | None = None
    arrays: Mapping[str, Raster] = field(default_factory=dict)
    limits: Mapping[str, int] = field(default_factory=dict)
    baked: str | None = None
    # By a node's name, the line of Python that made it.
    origins: Mapping[str, str] = field(default_factory=dict)

    def options(self, **others: Any) -> terrain_graph_options:
        return terrain_graph_options(name=c_text(self.name), folder=c_text(self.folder), baked=c_text(self.baked),
                                     limits=(terrain_limits * 1)(terrain_limits(**self.limits)), **others)

    def text(self) -> bytes:
        return json.dumps(self.json, ensure_ascii=False, allow_nan=False).encode(errors="surrogateescape")

    def draft(self, **options: Any) -> Handle:
        """The library's graph without its arrays. It is validated when it is first used."""
        handle = Handle(call(library.terrain_graph_create, self.options(**options)), library.terrain_graph_free)
        call(library.terrain_graph_set, handle, b"", self.text())
        return handle

    def load(self, **options: Any) -> Handle:
        handle = self.draft(**options)
        for name, raster in self.arrays.items():
            rows, columns = raster.samples.shape
            call(library.terrain_graph_set_array, handle, c_text(name), raster.samples.ctypes.data, columns, rows, 0)
        return handle


def without_duplicates(members: list[tuple[str, Any]]) -> Json:
    if len(unique := dict(members)) < len(members):
        raise ValueError("a key appears twice")
    return unique


def finite_number(text: str) -> float:
    return float(plain(float(text)))


def read_document(text: bytes, empty: Document) -> Document:
    try:
        parsed = json.loads(text.decode("utf-8-sig"), object_pairs_hook=without_duplicates,
                            parse_float=finite_number, parse_constant=finite_number)
        sections = [parsed.get(key, {}) for key in ("world", "params", "subgraphs", "nodes")]
        if not all(isinstance(part, dict) for part in (*sections, *sections[-1].values())):
            raise ValueError("a graph's sections and nodes are objects")
    except (ValueError, AttributeError, RecursionError):
        try:
            # For the message that every other program gives, with its line and column.
            library.terrain_graph_free(call(library.terrain_graph_parse, text, len(text), empty.options()))
        except InputError as error:
            raise error from None
        raise
    return replace(empty, json=parsed)


def escaped(text: str) -> str:
    return text[0] + text if text.startswith(("@", "$", "=")) else text


def is_reference(text: str) -> bool:
    return text.startswith(("@", "$", "=")) and text[1:2] != text[0]


def moved_name(name: str, source: str, target: str) -> str:
    """The same file as `name` in the folder `source`, as seen from the folder `target`."""
    if os.path.isabs(name) or source == target or not name:
        return name
    # A step up out of a linked folder leads to its real parent.
    folder, start = os.path.realpath(os.path.join(source, os.path.dirname(name))), os.path.realpath(target)
    # No relative path leads to another drive.
    if os.path.splitdrive(folder)[0].lower() == os.path.splitdrive(start)[0].lower():
        folder = os.path.relpath(folder, start)
    return os.path.normpath(os.path.join(folder, os.path.basename(name))).replace(os.sep, "/")


def spelled(value: Any, folder: str, otherwise: Callable[[Any], Any] | None = None) -> Any:
    """A setting's value as JSON for a graph in `folder`."""
    if isinstance(value, FileName):
        return escaped(moved_name(value.name, value.folder, folder))
    if isinstance(value, list):
        return [spelled(each, folder, otherwise) for each in value]
    if isinstance(value, dict):
        return {key: spelled(each, folder, otherwise) for key, each in value.items()}
    if value is None or isinstance(value, str | int | float):
        return value
    if not otherwise:
        raise TypeError(f"this takes a plain value, not a {type(value).__name__}")
    return otherwise(value)


def as_files(value: Any, folder: str) -> Any:
    """For text that was given in `folder`, before it was known to name files. References stay as they are."""
    if isinstance(value, list | tuple):
        return [as_files(each, folder) for each in value]
    is_name = isinstance(value, str) and escaped(value) == value and not value.startswith(ARRAY_PREFIX)
    return file_names(value, folder) if is_name or isinstance(value, os.PathLike) else value


def default_place(params: Json, name: str) -> tuple[Json, str]:
    return (params[name], "default") if isinstance(params[name], dict) else (params, name)


Place = tuple[Any, Any]


def definition_of(subgraph: Any, folder: str, around: tuple[Path, ...] = ()) -> Any:
    """With every subgraph's file read in. If one cannot be read, or uses itself, the library will say so."""
    with contextlib.suppress(AttributeError, OSError, TypeError, ValueError):
        if not isinstance(subgraph, dict):
            file = Path(folder, subgraph)
            if (real := file.resolve()) in around:
                return subgraph
            subgraph, folder, around = dict(json.loads(file.read_bytes())), str(file.parent), (*around, real)
        inner = subgraph.get("subgraphs", {})
        return {**subgraph, "subgraphs": {name: definition_of(each, folder, around) for name, each in inner.items()}}
    return subgraph


def file_places(graph: Json, outer: Mapping[str, Any], folder: str) -> Iterator[Place]:
    """Each container and key at which a graph may name a file, or a parameter that holds one."""
    subgraphs = graph.get("subgraphs", {})
    whole = definition_of(graph, folder)
    known = {**outer, **whole["subgraphs"]}
    for name, subgraph in subgraphs.items():
        yield from file_places(subgraph, known, folder) if isinstance(subgraph, dict) else [(subgraphs, name)]
    for node in graph.get("nodes", {}).values():
        yield from ((node, name) for name in file_settings(node.get("op"), known) if name in node)
        subgraph = known.get(node.get("op"))
        if "frozen" in node and not (isinstance(subgraph, dict) and "frozen" in subgraph.get("params", {})):
            yield node, "frozen"
    yield from (default_place(graph["params"], name) for name in file_params(whole, outer))


def file_settings(op: str, subgraphs: Mapping[str, Any]) -> list[str]:
    if op in subgraphs:
        others = {name: each for name, each in subgraphs.items() if name != op}
        return file_params(subgraphs[op], others) if isinstance(subgraphs[op], dict) else []
    return [each["name"] for each in catalogue().get(op, {}).get("settings", []) if each["type"] == "file"]


def file_params(graph: Json, outer: Mapping[str, Any]) -> list[str]:
    known = {**outer, **graph.get("subgraphs", {})}
    used = [node.get(name) for node in graph.get("nodes", {}).values() for name in file_settings(node.get("op"), known)]
    used += [each for names in used if isinstance(names, list) for each in names]
    return [name for name, declared in graph.get("params", {}).items()
            if f"${name}" in used or (isinstance(declared, dict) and declared.get("type") == "file")]


def named_files(document: Document) -> Iterator[str]:
    for container, key in file_places(document.json, {}, document.folder):
        value = container.get(key)
        yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str))


def with_file_names(document: Document, change: Callable[[str], str]) -> Json:
    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return [changed(each) for each in value]
        if not isinstance(value, str) or is_reference(value) or value.startswith(ARRAY_PREFIX):
            return value
        return escaped(change(value[1:] if value.startswith(("@", "$", "=")) else value))

    copy: Json = json.loads(json.dumps(document.json))
    for container, key in file_places(copy, {}, document.folder):
        if key in container:
            container[key] = changed(container[key])
    return copy


def with_params(document: Document, values: Mapping[str, Any]) -> Json:
    params = {name: dict(each) if isinstance(each, dict) else each
              for name, each in document.json.get("params", {}).items()}
    # A formula written as text declares nothing, so the values of its parameters are their declarations.
    for name in values.keys() - params.keys():
        if not re.search(rf"\${re.escape(name)}\b", json.dumps(document.json.get("nodes"), ensure_ascii=False)):
            raise InputError(f"there is no parameter {name!r}; the graph has {', '.join(params) or 'none'}")
        params[name] = None
    has_text = any(isinstance(value, str | list | tuple) for value in values.values())
    files = file_params(definition_of({**document.json, "params": params}, document.folder), {}) if has_text else []
    for name, value in values.items():
        container, key = default_place(params, name)
        container[key] = spelled(file_names(value) if name in files else plain(value), document.folder)
    return params


def with_edits(document: Document, edits: Mapping[str, Any]) -> Json:
    handle = replace(document, baked=None).draft()
    for pointer, value in edits.items():
        text = None if value is None else json.dumps(spelled(plain(value), document.folder))
        call(library.terrain_graph_set, handle, c_text(pointer), c_text(text))
    return dict(take_json(call(library.terrain_graph_get, handle, b"")))


def checked_limits(limits: Mapping[str, int]) -> dict[str, int]:
    for name in limits.keys() - LIMITS:
        raise InputError(f"there is no limit {name!r}; choose from {', '.join(LIMITS)}")
    return {name: c_count(limit, name, 1) for name, limit in limits.items()}


def with_world(graph: Json, changes: Mapping[str, Any]) -> Json:
    world = {**graph.get("world", {}), **changes}
    return {**graph, "world": {key: value for key, value in world.items() if value is not None}}


def with_resolution(graph: Json, resolution: Any) -> Json:
    """A planet's region takes it, and the planet keeps its own."""
    region = graph.get("world", {}).get("region")
    if not isinstance(region, dict):
        return with_world(graph, {"resolution": resolution})
    changed = {key: value for key, value in {**region, "resolution": resolution}.items() if value is not None}
    return with_world(graph, {"region": changed})


def changed_document(document: Document, options: Mapping[str, Any]) -> Document:
    """With the graph options written into it, so that they are saved and pickled too."""
    document = replace(document, limits={**document.limits, **checked_limits(options.get("limits", {}))})
    if "edits" in options:
        document = replace(document, json=with_edits(document, options["edits"]))
    graph = dict(document.json)
    if "seed" in options:
        graph["seed"] = plain(options["seed"])
    if options.get("params"):
        graph["params"] = with_params(document, options["params"])
    world = {**options.get("world", {}), **{key: options[key] for key in WORLD_OPTIONS if key in options}}
    is_written = isinstance(world.get("resolution"), str)
    resolution = options.get("resolution", world.pop("resolution") if is_written else None)
    if world:
        graph = with_world(graph, spelled(plain(world), document.folder))
    if isinstance(resolution, str):
        handle = replace(document, json=graph, baked=None).load(resolution=c_text(resolution))
        resolution = take_json(call(library.terrain_graph_summary_json, handle))["world"]["resolution"]
    if is_written or "resolution" in options:
        graph = with_resolution(graph, plain(resolution))
    baked = os.path.abspath(options["baked"]) if "baked" in options else document.baked
    return replace(document, json=graph, baked=baked)
