"""Graphs: loading, changing, saving and running them."""

from __future__ import annotations

import copy
import dataclasses
import io
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Unpack, overload

from numpy.typing import ArrayLike, NDArray

from . import _evaluate, _export, _picture
from ._assemble import Outputs, assemble
from ._document import Document, changed_document, checked_limits, default_place, read_document, spelled
from ._errors import InputError, LimitError
from ._library import Json, StrPath, c_text, library
from ._loaded import Loaded
from ._node import NODE_CLASSES, Definition
from ._options import (AreaOptions, BakeOptions, CallOptions, EvaluateOptions, ExportOptions, GraphOptions,
                       PreviewOptions, XarrayOptions, split)
from ._picture import Picture
from ._project import is_project, opened_project, project_read_by, save_project
from ._values import plain
from ._world import World

if TYPE_CHECKING:
    import xarray

# The default of terrain_limits.
GRAPH_BYTES = 256 << 20


class Graph:
    """A validated graph. It never changes, so threads can share it, and it pickles with its arrays.

    `outputs` is a node, or a dictionary from names to nodes. As in the graph format, an output may be a
    dictionary with the node under "from", and a "range", a "format" or a "role".

    These options change a graph. Every method that runs one takes them too.

    Args:
        size: The world's metres: a number or (x, y).
        resolution: Its samples: a number, (columns, rows), or a multiple of its own such as "4x".
        center: Its middle, (x, y).
        layout: "cell" puts samples at the centres of cells, and "vertex" on both edges.
        world: Any other keys of the world, such as {"endless": True}; None removes one.
        seed: The graph's seed.
        params: New values of parameters, by name.
        edits: Values by JSON Pointer, such as {"/nodes/hills/wavelength": 900}; None removes one.
        limits: Limits that a refusal has named, such as {"nodes": 50_000}.
        baked: A folder from `bake`, whose results are read instead of running world operators.

    Nodes that read a raster take the world from it, unless `size` or `center` is given.
    """

    def __init__(self, outputs: Outputs, **options: Unpack[GraphOptions]) -> None:
        self._adopt(changed_document(*assemble(outputs, split(options, GraphOptions)[0])))

    def _adopt(self, document: Document) -> Graph:
        self._document = document
        self._loaded: Loaded | None = Loaded(document)
        return self

    @classmethod
    def _of(cls, document: Document, options: Mapping[str, Any]) -> Graph:
        return cls.__new__(cls)._adopt(changed_document(document, options))

    @classmethod
    def load(cls, path: StrPath, **options: Unpack[GraphOptions]) -> Graph:
        """Reads a graph's file, or a project: NAME.terrain. The error lists every problem in it."""
        changes = split(options, GraphOptions)[0]
        limits, file = checked_limits(changes.get("limits", {})), Path(path)
        empty = Document({}, str(file.absolute().parent), str(file), limits=limits)
        if is_project(file):
            with opened_project(file, empty) as document:
                return cls._of(document, changes)
        if file.stat().st_size > (most := limits.get("graph_bytes", GRAPH_BYTES)):
            raise LimitError(f"{file} is larger than the limit of {most} bytes (graph_bytes)")
        return cls._of(read_document(file.read_bytes(), empty), changes)

    @classmethod
    def parse(cls, graph: str | bytes | Mapping[str, Any], **options: Unpack[GraphOptions]) -> Graph:
        """A graph from its JSON, as text or as a dictionary. File names are relative to the working folder."""
        graph = json.dumps(spelled(plain(graph), os.getcwd())) if isinstance(graph, Mapping) else graph
        document = read_document(graph.encode() if isinstance(graph, str) else graph, Document({}, os.getcwd()))
        return cls._of(document, split(options, GraphOptions)[0])

    def _load(self) -> Loaded:
        # A forked child would share the offsets of its parent's open files.
        if not self._loaded or self._loaded.handle.is_inherited:
            self._loaded = Loaded(self._document, known=None)
        return self._loaded

    def __getstate__(self) -> Json:
        return {"_document": self._document, "_loaded": None}

    def _with(self, options: Mapping[str, Any], allowed: type[Any]) -> tuple[Graph, Json]:
        changes, rest = split(options, allowed)
        return self._of(self._document, changes) if changes else self, rest

    def _fitted(self, options: Mapping[str, Any], allowed: type[Any]) -> tuple[Loaded, Json]:
        """Loads it only on the grid that a preset asks for, since a bake fits no other."""
        changes, rest = split(options, allowed)
        if "preset" not in rest:
            return self._with(options, allowed)[0]._load(), rest
        # A window or tiles count the graph's own samples, so the preset may not choose others.
        keeps = "resolution" in changes or rest.keys() & {"window", "tiles"}
        return Loaded(changed_document(self._document, changes), self._load().summary["warnings"],
                      preset=c_text(rest["preset"]), resolution=b"1x" if keeps else None), rest

    def replace(self, **options: Unpack[GraphOptions]) -> Graph:
        """A graph like this one, with the options that `Graph` lists."""
        return self._with(options, GraphOptions)[0]

    def save(self, path: StrPath) -> None:
        """Writes the graph for `load`, terrainc or the editor.

        Relative file names are rewritten to suit its folder, and each array becomes a file beside it.
        NAME.terrain is a project, which holds the arrays and the files that the graph reads.
        """
        document = self._document
        if os.path.exists(path) and any(os.path.exists(each) and os.path.samefile(each, path)
                                        for each in self._load().summary["files"]):
            raise InputError(f"{os.fspath(path)}: is a file that the graph reads, so it will not be replaced; "
                             "choose another path")
        (save_project if is_project(path) else _export.save)(document, path)
        if (source := project_read_by(document)) and source.samefile(path):
            # Its files may have other names in there now.
            with opened_project(source, dataclasses.replace(document, arrays={}, baked=None)) as saved:
                self._adopt(dataclasses.replace(saved, baked=document.baked))

    def to_dict(self) -> Json:
        """A copy of its JSON."""
        return copy.deepcopy(self._document.json)

    @property
    def world(self) -> World:
        return self._load().world

    @property
    def outputs(self) -> dict[str, str]:
        """The type of each output: "field", "colors" or "shapes"."""
        return {name: output["type"] for name, output in self._load().outputs.items()}

    @property
    def params(self) -> Json:
        """The value of each parameter, as written."""
        params = copy.deepcopy(self._document.json.get("params", {}))
        return {name: container[key] for name in params for container, key in [default_place(params, name)]}

    def from_degrees(self, points: ArrayLike) -> NDArray[Any]:
        """The world's x and y of each longitude and latitude on WGS 84. The world needs a place on Earth."""
        return _evaluate.moved_points(self._load(), library.terrain_graph_from_degrees, points)

    def to_degrees(self, points: ArrayLike) -> NDArray[Any]:
        """The longitude and latitude of each x and y."""
        return _evaluate.moved_points(self._load(), library.terrain_graph_to_degrees, points)

    def __getitem__(self, select: str) -> Any:
        """An output, or "@node" or "@node.port", as a node. What is built on it keeps this world and seed."""
        if not isinstance(select, str):
            raise TypeError(f"a graph is indexed by the name of an output, not by {select!r}")
        port = self._load().port(select)
        name, _, port_name = port.get("from", select)[1:].partition(".")
        return NODE_CLASSES[port["type"]](Definition("", name=name, owner=self, output=select), port_name or None)

    def _select(self, select: str | None) -> str:
        return self._load().default_output() if select is None else select

    @overload
    def evaluate(self, select: str | None = None, **options: Unpack[EvaluateOptions]) -> NDArray[Any]: ...

    @overload
    def evaluate(self, select: list[str] | tuple[str, ...],
                 **options: Unpack[EvaluateOptions]) -> dict[str, NDArray[Any]]: ...

    def evaluate(self, select: str | Sequence[str] | None = None, **options: Unpack[EvaluateOptions]) -> Any:
        """Computes an output as float32 rows from the north; a colour has four channels.

        Shapes give a structured array with a row for each vertex: its id, x, y, z and width, in the
        world's metres, and the number of its path if there are lines.

        Args:
            select: An output's name, "@node" or "@node.port". Default: "height", or the only output.
                A list gives a dictionary, and its members share the work that they have in common.
            window: (column, row, columns, rows) of the lattice. It may lie outside the world.
            lattice: (x, y, spacing_x, spacing_y), in place of the world's. Points in an endless world have
                one of whole metres by default.
            points: An array with x and y along its last axis, in place of a window.
            normals: Gives unit normals instead: east, north and up.
            out: An array to fill and return.
            context: A `Context`, in place of the default one.
            progress: A function of the activity and its fraction, which stops the call by raising; or
                whether to show a line. Default: a line after a second, at a terminal or in a notebook.
        """
        graph, rest = self._with(options, EvaluateOptions)
        if select is None or isinstance(select, str):
            return _evaluate.evaluate(graph._load(), [name := graph._select(select)], rest)[name]
        return _evaluate.evaluate(graph._load(), list(select), rest)

    def export(self, to: StrPath | BinaryIO, select: str | None = None, **options: Unpack[ExportOptions]) -> Json:
        """Writes what terrainc would, and returns a report whose "files" lists it.

        It takes the `window`, `lattice`, `context` and `progress` of `evaluate`.

        Args:
            to: A file, whose extension picks the format; a folder, which exists or ends in "/", for
                every output; or an open binary file.
            select: An output's name, "@node" or "@node.port".
            format: "png", "tif", "exr", "glb" and so on.
            preset: "unreal", "unity", "terrain3d", "blender", "mujoco" or "gazebo": fills the folder
                `to` for that tool, at the nearest resolution that it takes unless one is given. The
                report's "instructions" say what to enter there. A whole planet takes "cubemap" or
                "quadsphere".
            name: What the files in a folder are called.
            range: The heights of an integer format's lowest and highest codes.
            mesh_error: How far a simplified mesh may lie from any sample, in metres.
            stl_base: The metres of an STL's base.
            coordinates: Of shapes: "metres" for the world's own, or "map".
            tiles: Splits each file into (columns, rows).
            shard: (index, count): writes only this worker's tiles. Finish with `merge_tiles`.
            resume: Keeps the tiles that an earlier call of the same build finished.
        """
        loaded, rest = self._fitted(options, ExportOptions)
        return _export.export(loaded, to, select, rest)

    def bake(self, folder: StrPath, **options: Unpack[BakeOptions]) -> Json:
        """Runs the world operators once, and stores their results for the option `baked`.

        For an export with a `preset`, give the same one here. If that export has a window or tiles, add
        resolution="1x", since those keep the graph's own samples.
        """
        loaded, rest = self._fitted(options, BakeOptions)
        return _export.bake(loaded, folder, rest)

    def plan(self, select: str | None = None, **options: Unpack[AreaOptions]) -> Json:
        """What evaluating would cost: "samples", "memory" in bytes, "work", and the "costliest" node."""
        graph, rest = self._with(options, AreaOptions)
        return graph._load().plan(select, graph._load().request(rest))

    def to_xarray(self, select: str | Sequence[str] | None = None, **options: Unpack[XarrayOptions]) -> xarray.Dataset:
        """Every field and colour, or those selected, with coordinates, computed on demand by Dask.

        `chunks` is the samples along a chunk's side, or (rows, columns). A world that has a place on
        Earth gets the coordinates and the system that its GeoTIFF would have.
        """
        from ._lazy import to_xarray
        graph, rest = self._with(options, XarrayOptions)
        if select is None:
            select = [name for name, kind in graph.outputs.items() if kind != "shapes"]
        if not select:
            raise InputError("there is no field or colour to put in an xarray")
        return to_xarray(graph, [select] if isinstance(select, str) else select, rest)

    def picture(self, select: str | None = None, **options: Unpack[CallOptions]) -> Picture:
        """A map from above, about 512 pixels wide, with north up. Heights are lit from the north-west."""
        graph, rest = self._with(options, CallOptions)
        return _picture.picture(graph._load(), graph._select(select), rest)

    def preview(self, select: str | None = None, **options: Unpack[PreviewOptions]) -> Picture:
        """A lit view in perspective, as `terrainc preview` draws it. Without a camera it shows the whole world.

        Args:
            camera: (x, y), at eye height, or (x, y, height above the ground).
            look_at: The place in the picture's middle, in the same form.
            field_of_view: Across the picture, in degrees. Default: 60.
            detail: The ground near the camera is sampled at least this finely, in metres.
        """
        graph, rest = self._with(options, PreviewOptions)
        _export.export(graph._load(), file := io.BytesIO(), select, {**rest, "format": "preview"})
        return Picture(file.getvalue())

    def _repr_png_(self) -> bytes | None:
        shown = [name for name in ("color", "height", *self.outputs) if name in self.outputs]
        return bytes(self.picture(shown[0])) if shown else None

    def __repr__(self) -> str:
        world, name = self.world, self._document.name
        return (f"<terrain.Graph{' ' + name if name else ''}: {', '.join(self.outputs) or 'no outputs'}; "
                f"{world.columns}x{world.rows} samples over {world.size[0]:g}x{world.size[1]:g} m>")
