"""The keyword options that the methods of graphs and nodes share."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypedDict

from numpy.typing import ArrayLike, NDArray

from ._context import Context
from ._library import StrPath
from ._progress import Progress


class Window(NamedTuple):
    """A rectangle of a lattice's samples. It may lie outside the world."""

    column: int
    row: int
    columns: int
    rows: int


class Lattice(NamedTuple):
    """Sample (column, row) lies at (x + column * spacing_x, y - row * spacing_y)."""

    x: float
    y: float
    spacing_x: float
    spacing_y: float


class GraphOptions(TypedDict, total=False):
    size: float | Sequence[float] | None
    resolution: int | Sequence[int] | str | None
    center: Sequence[float] | None
    layout: Literal["cell", "vertex"] | None
    world: Mapping[str, Any] | None
    seed: int | None
    params: Mapping[str, Any] | None
    edits: Mapping[str, Any] | None
    limits: Mapping[str, int] | None
    baked: StrPath | None


class AreaOptions(GraphOptions, total=False):
    window: Sequence[int] | None
    lattice: Sequence[float] | None


class BakeOptions(GraphOptions, total=False):
    preset: str | None
    context: Context | None
    progress: Progress


class CallOptions(AreaOptions, total=False):
    context: Context | None
    progress: Progress


class EvaluateOptions(CallOptions, total=False):
    points: ArrayLike | None
    normals: bool
    out: NDArray[Any] | None


class PreviewOptions(CallOptions, total=False):
    camera: Sequence[float] | None
    look_at: Sequence[float] | None
    field_of_view: float | None
    detail: float | None


class ExportOptions(CallOptions, total=False):
    format: str | None
    preset: str | None
    name: str | None
    range: Sequence[float] | None
    mesh_error: float | None
    stl_base: float | None
    coordinates: Literal["metres", "map"] | None
    tiles: Sequence[int] | None
    shard: Sequence[int] | None
    resume: bool


class XarrayOptions(AreaOptions, total=False):
    chunks: int | Sequence[int] | None
    context: Context | None


GRAPH_OPTIONS = GraphOptions.__annotations__.keys()


def split(options: Mapping[str, Any], allowed: type[Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that change the graph, and those of the call. None leaves an option out."""
    known = allowed.__annotations__.keys()
    for name in options.keys() - known:
        raise TypeError(f"there is no option {name!r}; choose from {', '.join(known)}")
    given = {name: value for name, value in options.items() if value is not None}
    return ({name: value for name, value in given.items() if name in GRAPH_OPTIONS},
            {name: value for name, value in given.items() if name not in GRAPH_OPTIONS})
