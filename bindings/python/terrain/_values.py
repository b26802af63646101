"""Python's values as the settings of a node. Each is copied, so later changes do not reach the node."""

from __future__ import annotations

import hashlib
import math
import os
from collections.abc import Mapping, Sequence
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
NORTHWARD, EASTWARD = ("y", "lat", "latitude", "northing"), ("x", "lon", "longitude", "easting")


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


def north_first(labelled: Any) -> Any:
    """An xarray may run from the south, as most NetCDF files do, and have a band of its own."""
    rows, columns = ([name for name in names if name in labelled.coords and name in labelled.dims]
                     for names in (NORTHWARD, EASTWARD))
    if not rows or not columns:
        return labelled
    bands = [name for name, count in labelled.sizes.items() if count == 1 and name not in rows + columns]
    return labelled.squeeze(bands).transpose(..., rows[0], columns[0]).sortby(rows[0], False).sortby(columns[0])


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
    """An array has the columns x, y and perhaps height and width, or is a table that shapes gave."""
    if isinstance(value, str | Parameter | Sequence):
        return plain(value)
    table = np.asarray(value)
    if table.dtype.names:
        if "path" in table.dtype.names and len(set(table["path"])) > 1:
            raise InputError("the table holds several paths; give one of them, or the node that made them")
        columns: dict[str, Any] = {"x": table["x"], "y": table["y"], "z": np.nan, "width": 0}
        columns |= {name: table[name] for name in columns.keys() & table.dtype.names}
        table = np.stack(np.broadcast_arrays(*columns.values()), axis=-1)
    if table.ndim != 2 or not 2 <= table.shape[1] <= 4:
        raise InputError(f"an array of points has a row of x, y and perhaps height and width for each, "
                         f"not the shape {table.shape}")
    return plain([vertex(*row) for row in table.tolist()])
