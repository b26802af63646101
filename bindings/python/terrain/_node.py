"""Nodes: what the operators' functions return, and arithmetic on them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, NoReturn, TypeVar, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _options
from ._document import definition_of
from ._errors import InputError, users_frame
from ._library import Json, StrPath, catalogue, entry_type
from ._options import CallOptions, EvaluateOptions, ExportOptions, PreviewOptions, XarrayOptions
from ._parameter import Parameter
from ._values import Default, FileName, Number, Pair, Raster, Rows, file_names, plain, vertices

if TYPE_CHECKING:
    import xarray

    from ._graph import Graph
    from ._picture import Picture

Kind = TypeVar("Kind", bound="Node")


@dataclass(frozen=True, eq=False)
class Definition:
    """One node of a graph. It is new, or else it is the one called `name` in the graph `owner`."""

    op: str
    settings: Json = field(default_factory=dict)
    name: str | None = None
    owner: Graph | None = None
    # How it was selected there, since an output has a range and a format that its node lacks.
    output: str | None = None
    # The file of a subgraph.
    source: FileName | None = None
    # The line of Python that made it.
    origin: str | None = None

    def inputs(self) -> list[Definition]:
        return [value.definition for value in self.settings.values() if isinstance(value, Link)]


class Link(NamedTuple):
    definition: Definition
    port: str | None


def inputs_first(last: Iterable[Definition]) -> list[Definition]:
    """Without recursion, since a sum of a thousand nodes is a thousand deep."""
    done: dict[Definition, None] = {}
    waiting = list(last)[::-1]
    while waiting:
        if missing := [each for each in waiting[-1].inputs() if each not in done]:
            waiting += reversed(missing)
        else:
            done[waiting.pop()] = None
    return list(done)


def unpickled(kind: type[Kind], definitions: list[Definition], port: str | None) -> Kind:
    return kind(definitions[-1], port)


class Node:
    """One port of an operator, with all that feeds it. It never changes, and computes nothing until asked.

    Its methods are those of `Graph`, for a graph that has this node as its only output.
    """

    def __init__(self, definition: Definition, port: str | None = None) -> None:
        self._definition, self._port = definition, port

    def named(self: Kind, name: str) -> Kind:
        """The same node under a name of your own, for saved graphs and for messages."""
        if self._definition.owner:
            raise InputError(f'"{self._definition.name}" is part of a graph, and keeps its name')
        return type(self)(replace(self._definition, name=name), self._port)

    def __getitem__(self, port: str) -> Any:
        """Another port of the same node, such as one of a `subgraph`."""
        if not isinstance(port, str):
            raise TypeError("a node has no samples to index; call evaluate(), which takes a window or points")
        if self._definition.owner:
            return self._definition.owner[f"@{self._definition.name}.{port}"]
        ports = catalogue()[self._definition.op]["ports"] if not self._definition.source else []
        if ports and not entry_type(ports, port, None):
            raise KeyError(f"{self._definition.op} has no port {port!r}, but {', '.join(p['name'] for p in ports)}")
        return NODE_CLASSES[entry_type(ports, port, "field")](self._definition, port)

    def _graph(self, options: Mapping[str, Any], allowed: type[Any]) -> tuple[Graph, str | None, Json]:
        """A graph, what to select in it, and the options that remain."""
        from ._graph import Graph
        changes, rest = _options.split(options, allowed)
        if owner := self._definition.owner:
            return owner.replace(**changes), self._definition.output, rest
        return Graph(self, **changes), None, rest

    def evaluate(self, **options: Unpack[EvaluateOptions]) -> NDArray[Any]:
        """The samples, north row first, or a table of the shapes' vertices: see `Graph.evaluate`."""
        graph, select, rest = self._graph(options, EvaluateOptions)
        return graph.evaluate(select, **rest)

    def export(self, to: StrPath | BinaryIO, **options: Unpack[ExportOptions]) -> Json:
        """Writes a file or fills a folder: see `Graph.export`."""
        # A bake may fit only the grid that a preset asks for.
        graph, select, rest = self._graph({**options, "baked": None}, ExportOptions)
        return graph.export(to, select, baked=options.get("baked"), **rest)

    def picture(self, **options: Unpack[CallOptions]) -> Picture:
        """A map from above, as Jupyter shows the node: see `Graph.picture`."""
        graph, select, rest = self._graph(options, CallOptions)
        return graph.picture(select, **rest)

    def _repr_png_(self) -> bytes:
        return bytes(self.picture())

    def __repr__(self) -> str:
        name = self._definition.name or self._definition.op
        kind = next(kind for kind in (*NODE_CLASSES.values(), Node) if isinstance(self, kind))
        return f"<terrain.{kind.__name__} {name}{'.' + self._port if self._port else ''}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # In this order, pickle has already met each input, and so never recurses deeply.
        return unpickled, (type(self), inputs_first([self._definition]), self._port)

    def __bool__(self) -> NoReturn:
        raise TypeError("a node is neither true nor false; combine masks with &, | and ~, and choose with mix()")

    def __array__(self, *arguments: object, **options: object) -> NoReturn:
        raise TypeError("a node is not an array yet; call its evaluate()")


class Sampled(Node):
    """A node that has a value at every position."""

    def to_xarray(self, **options: Unpack[XarrayOptions]) -> xarray.DataArray:
        """The samples with their coordinates, computed on demand by Dask: see `Graph.to_xarray`."""
        graph, select, rest = self._graph(options, XarrayOptions)
        array: xarray.DataArray = next(iter(graph.to_xarray(select, **rest).values()))
        return array

    def preview(self, **options: Unpack[PreviewOptions]) -> Picture:
        """A lit view in perspective: see `Graph.preview`."""
        graph, select, rest = self._graph(options, PreviewOptions)
        return graph.preview(select, **rest)


class Colors(Sampled):
    """A colour at every position: sRGB and alpha, from 0 to 1."""


class Shapes(Node):
    """Points, lines and outlines."""

    def lines(self, **options: Unpack[CallOptions]) -> list[NDArray[np.float64]]:
        """Each path as rows of x, y and height. An outline ends where it began."""
        graph, select, rest = self._graph(options, CallOptions)
        table = graph.evaluate(select, **rest)
        if "path" not in (table.dtype.names or ()):
            return []
        rows = np.stack([table["x"], table["y"], table["z"]], axis=-1)
        return list(np.split(rows, np.flatnonzero(np.diff(table["path"])) + 1))


def calculation(op_or_formula: str, *operands: Any) -> Field:
    if op_or_formula not in catalogue():
        return make_node(Field, "expression", {"formula": op_or_formula, **dict(zip("abcd", operands))})
    names = [setting["name"] for setting in catalogue()[op_or_formula]["settings"]]
    return make_node(Field, op_or_formula, dict(zip(names, operands)))


# By NumPy's names: an operator where there is one, and else a formula.
CALCULATIONS = {
    "add": "add", "subtract": "subtract", "multiply": "multiply", "divide": "divide", "power": "power",
    "floor_divide": "floor(a / b)", "remainder": "a % b", "minimum": "min", "maximum": "max",
    "negative": "-a", "positive": "a", "absolute": "abs(a)", "square": "a * a",
    "less": "a < b", "less_equal": "a <= b", "greater": "a > b", "greater_equal": "a >= b",
    "equal": "a == b", "not_equal": "a != b",
    "bitwise_and": "min", "bitwise_or": "max", "bitwise_xor": "abs(a - b)", "invert": "1 - a",
    "arctan": "atan(a)", "arctan2": "atan2(a, b)", "hypot": "hypot(a, b)",
    **{name: f"{name}(a)" for name in "sign floor ceil sqrt exp log sin cos tan radians degrees isnan".split()},
}


def binary(name: str, swapped: bool = False) -> Callable[[Field, FieldLike], Field]:
    def method(self: Field, other: object) -> Any:
        if not isinstance(other, Field | Parameter | int | float | np.number | np.bool_ | np.ndarray):
            return NotImplemented
        return calculation(CALCULATIONS[name], *((other, self) if swapped else (self, other)))
    return method


class Field(Sampled):
    """A number at every position, such as a height or a mask.

    Arithmetic, comparisons and NumPy's elementary functions make new fields. A comparison gives 1 or 0.
    On masks, & is the lesser, | the greater, and ~ one minus the value.
    """

    __add__, __radd__ = binary("add"), binary("add", True)
    __sub__, __rsub__ = binary("subtract"), binary("subtract", True)
    __mul__, __rmul__ = binary("multiply"), binary("multiply", True)
    __truediv__, __rtruediv__ = binary("divide"), binary("divide", True)
    __floordiv__, __rfloordiv__ = binary("floor_divide"), binary("floor_divide", True)
    __mod__, __rmod__ = binary("remainder"), binary("remainder", True)
    __pow__, __rpow__ = binary("power"), binary("power", True)
    __and__, __rand__ = binary("bitwise_and"), binary("bitwise_and", True)
    __or__, __ror__ = binary("bitwise_or"), binary("bitwise_or", True)
    __xor__, __rxor__ = binary("bitwise_xor"), binary("bitwise_xor", True)
    __lt__, __le__ = binary("less"), binary("less_equal")
    __gt__, __ge__ = binary("greater"), binary("greater_equal")
    __eq__, __ne__ = binary("equal"), binary("not_equal")  # type: ignore[assignment]
    __hash__ = Node.__hash__

    def __neg__(self) -> Field:
        return calculation(CALCULATIONS["negative"], self)

    def __pos__(self) -> Field:
        return self

    def __abs__(self) -> Field:
        return calculation(CALCULATIONS["absolute"], self)

    def __invert__(self) -> Field:
        return calculation(CALCULATIONS["invert"], self)

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        if method != "__call__" or options or function.__name__ not in CALCULATIONS:
            return NotImplemented
        return calculation(CALCULATIONS[function.__name__], *operands)


NODE_CLASSES: dict[str, type[Node]] = {"field": Field, "colors": Colors, "shapes": Shapes}

FieldLike = Field | Number | NDArray[Any]
ColorsLike = Colors | str | Parameter
ShapesLike = Shapes | Rows


def setting_value(value: Any, name: str, kind: str | None) -> Any:
    """An array or a list where a link belongs becomes a node of its own."""
    if isinstance(value, Node):
        return Link(value._definition, value._port)
    if isinstance(value, Raster):
        return value
    if kind == "field" and not isinstance(value, Parameter) and np.ndim(value) > 0:
        return Link(from_array(value)._definition, None)
    if kind == "shapes" and not isinstance(value, str | Parameter):
        op = "path" if name in ("path", "input") else "points"
        return Link(make_node(Shapes, op, {"points": value})._definition, None)
    if kind == "field" and isinstance(value, bool | np.bool_):
        return int(value)
    return vertices(value) if kind == "points" else file_names(value) if kind == "file" else plain(value)


def parameters_of(source: FileName) -> list[Json]:
    """A subgraph's, in the form of an operator's settings, where they state a type that takes arrays."""
    graph = definition_of(source.name, source.folder)
    params = graph.get("params") if isinstance(graph, dict) else None
    return [{"name": name, "type": each["type"]} for name, each in (params if isinstance(params, dict) else {}).items()
            if isinstance(each, dict) and each.get("type") in ("field", "shapes", "points")]


def make_node(kind: type[Kind], op: str, given: Json, source: FileName | None = None) -> Kind:
    declared = parameters_of(source) if source else catalogue()[op]["settings"]
    settings = {}
    for name, value in given.items():
        if value is not None and not isinstance(value, Default):
            try:
                settings[name] = setting_value(value, name, entry_type(declared, name, None))
            except (TypeError, ValueError) as error:
                raise (TypeError if isinstance(error, TypeError) else InputError)(f"{op}: {name}: {error}") from None
    caller = users_frame()[0]
    return kind(Definition(op, settings, source=source, origin=f"{caller.f_code.co_filename}:{caller.f_lineno}"))


def from_array(array: ArrayLike, *, spacing: Number | Pair | None = None, size: Number | Pair | None = None,
               center: Pair | None = None, interpolation: str | None = None, outside: str | None = None) -> Field:
    """A field from a copy of an array whose first row is the northern one. NaN and masked cells have no data.

    The settings are those of `import_`. Without a `spacing` or a `size`, the array covers the world.
    """
    return make_node(Field, "import", {"file": Raster(array), "spacing": spacing, "size": size, "center": center,
                                       "interpolation": interpolation, "outside": outside})


def subgraph(file: StrPath, /, **settings: Node | Number | StrPath | Rows) -> Field:
    """The graph in a file, used as an operator. Its parameters are settings, and `node["name"]` is an output."""
    stem = os.path.splitext(os.path.basename(file))[0]
    return make_node(Field, "".join(each if each.isalnum() else "_" for each in stem), settings, file_names(file))
