"""Python's values as the settings of a node. Each is copied, so later changes do not reach the node."""

from __future__ import annotations

import hashlib
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError
from ._library import StrPath
from ._parameter import Parameter

Number = float | np.floating[Any] | np.integer[Any] | Parameter
Integer = int | np.integer[Any] | Parameter
Boolean = bool | Parameter
Text = str | Parameter
Pair = Sequence[Number] | NDArray[Any] | Parameter
Rows = Sequence[Any] | NDArray[Any] | Parameter
Files = StrPath | Sequence[StrPath] | Parameter

ARRAY_PREFIX = "array:"
# What a coordinate or a column may be called, in any letter case, the surest first.
LABELS = {
    "x": "x lon longitude easting east long lng rlon point_x xcoord grid_longitude projection_x_coordinate".split(),
    "y": "y lat latitude northing north rlat point_y ycoord grid_latitude projection_y_coordinate".split(),
    "z": "z height elevation altitude elev ele alt point_z zcoord".split(),
    "width": ["width"],
    "path": ["path"],
}


@dataclass(frozen=True)
class Default:
    """Shows a default in a signature, and leaves the setting out of the graph."""

    value: Any

    def __repr__(self) -> str:
        return repr(self.value)


def default(value: Any) -> Any:
    return Default(value)


@dataclass(frozen=True)
class FileName:
    name: str
    # The working folder when it was given.
    folder: str


def called(role: str, names: Iterable[Any]) -> list[Any]:
    return [name for label in LABELS[role] for name in names if str(name).lower() == label]


def dimensions_along(axis: str, labelled: Any) -> list[Any]:
    """By their names, or else by the attributes of the CF conventions."""
    placed = [name for name in labelled.dims if name in labelled.coords]
    return called(axis, placed) or [
        name for name in placed if called(axis, [labelled[name].attrs.get(key) for key in ("axis", "standard_name")])]


def north_first(labelled: Any) -> Any:
    """An xarray may run from the south, as most NetCDF files do, and have a band of its own."""
    rows, columns = dimensions_along("y", labelled)[:1], dimensions_along("x", labelled)[:1]
    if rows and columns:
        bands = [name for name, count in labelled.sizes.items() if count == 1 and name not in rows + columns]
        labelled = labelled.squeeze(bands)
    for name in rows + columns:
        labelled = labelled.sortby(name, ascending=name in columns)
    return labelled.transpose(*rows, ..., *columns)


def named_columns(table: Any) -> dict[str, NDArray[Any]]:
    """Those of a data frame or a structured array, by their roles in LABELS. Empty unless it names x and y."""
    fields: Any = getattr(getattr(table, "dtype", None), "names", None)
    names = list(fields or getattr(table, "columns", ()))
    found = {role: np.asarray(table[each[0]]) for role in LABELS if (each := called(role, names))}
    return found if "x" in found and "y" in found else {}


class Raster:
    """An array that an `import` reads. Its name follows from its contents."""

    def __init__(self, array: ArrayLike) -> None:
        given = np.asarray(north_first(array) if hasattr(array, "coords") else array)
        if given.ndim != 2 or not given.size or given.dtype.kind not in "biuf":
            raise InputError(f"an array needs rows and columns of real numbers, not {given.shape} of {given.dtype}")
        self.samples: NDArray[np.float32] = given.astype("<f4", order="C")
        if isinstance(array, np.ma.MaskedArray):
            self.samples[array.mask] = np.nan
        digest = hashlib.sha256(repr(self.samples.shape).encode())
        digest.update(self.samples.data)
        self.name = digest.hexdigest()[:16]


def plain(value: Any) -> Any:
    """What JSON can spell, with the objects of this package left in their places."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"a number must be finite, not {value}")
    if value is None or isinstance(value, str | int | float | Parameter):
        return value
    if isinstance(value, os.PathLike):
        return file_names(value)
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, Sequence):
        return [plain(each) for each in value]
    raise TypeError(f"this takes a plain value, not a {type(value).__name__}")


def file_names(value: Any, folder: str | None = None) -> Any:
    if isinstance(value, str | os.PathLike):
        return FileName(os.fspath(value), folder or os.getcwd())
    return [file_names(each, folder) for each in value] if isinstance(value, list | tuple) else plain(value)


def vertex(x: float, y: float, height: float = math.nan, width: float = 0) -> Any:
    if width:
        return {"x": x, "y": y, "width": width} | ({} if math.isnan(height) else {"height": height})
    return [x, y] if math.isnan(height) else [x, y, height]


def vertices(value: Any) -> Any:
    """An array has the columns x, y and perhaps height and width, or is a table that names them."""
    if isinstance(value, str | Parameter | Sequence):
        return plain(value)
    table = np.asarray(value)
    if columns := named_columns(value):
        if len(set(columns.get("path", ()))) > 1:
            raise InputError("the table holds several paths; give one of them, or the node that made them")
        rows = np.broadcast_arrays(columns["x"], columns["y"], columns.get("z", np.nan), columns.get("width", 0))
        table = np.stack(rows, axis=-1).astype(float)
    if table.ndim != 2 or not 2 <= table.shape[1] <= 4:
        raise InputError(f"an array of points has a row of x, y and perhaps height and width for each, "
                         f"not the shape {table.shape}")
    return plain([vertex(*row) for row in table.tolist()])
