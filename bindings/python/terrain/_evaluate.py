"""Evaluation into NumPy's arrays."""

import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._context import context_handle
from ._errors import InputError
from ._export import export
from ._library import c_text, call, library, terrain_target
from ._loaded import Loaded, naming_origins
from ._relay import Relay
from ._values import named_columns

Samples = NDArray[np.float32]

FLOAT_BYTES = 4
# Past this many samples the request is checked before memory is taken for it.
LARGE = 2**26
WHOLE_COLUMNS = {"id": np.uint64, "path": np.int64, "variant": np.int64}


def channels_of(graph: Loaded, select: str, options: Mapping[str, Any]) -> tuple[int, ...]:
    return (3,) if options.get("normals") else (4,) if graph.port(select)["type"] == "colors" else ()


def checked_points(points: Any) -> NDArray[np.float64]:
    if columns := named_columns(points):
        points = np.stack([columns["x"], columns["y"]], axis=-1)
    array = np.asarray(points, np.float64, order="C")
    array = array.reshape(0, 2) if array.shape == (0,) else array
    if array.shape[-1:] != (2,):
        raise InputError(f"points need x and y along their last axis, but have the shape {array.shape}")
    return array


def moved_points(graph: Loaded, move: Any, points: Any) -> NDArray[np.float64]:
    moved = checked_points(points).copy()
    if moved.size:
        call(move, graph.handle, moved.ctypes.data, moved.size // 2)
    return moved


def checked_out(out: Any, shape: tuple[int, ...], channels: tuple[int, ...], is_window: bool) -> Samples:
    if not isinstance(out, np.ndarray) or out.shape != shape + channels or out.dtype != np.float32:
        raise InputError(f"out must be an array of float32 with the shape {shape + channels}")
    has_strides = is_window and min(out.strides) > 0 and out.strides[2:] in ((), (FLOAT_BYTES,))
    if not (out.flags.writeable and out.flags.aligned and (out.flags.c_contiguous or has_strides)):
        raise InputError("out must be writeable, with its rows, samples and channels in order")
    return out


def target_for(select: str, samples: Samples, channels: tuple[int, ...], normals: bool) -> terrain_target:
    # With the stride stated, the library would refuse samples that are wider than we think.
    packed = FLOAT_BYTES * (channels[0] if channels else 1)
    row_stride, sample_stride = (0, packed) if samples.flags.c_contiguous else samples.strides[:2]
    return terrain_target(samples=samples.ctypes.data, select=c_text(select), normals=normals,
                          sample_stride=sample_stride, row_stride=row_stride)


def evaluate_samples(graph: Loaded, selects: Sequence[str], options: Mapping[str, Any]) -> dict[str, Samples]:
    request = graph.request(options)
    if "points" in options:
        points = checked_points(options["points"])
        shape, request.points, request.point_count = points.shape[:-1], points.ctypes.data, points.size // 2
    else:
        shape = graph.window(options)[:1:-1]
        if shape[0] * shape[1] > LARGE:
            graph.plan(selects[0], request)
    results, targets = {}, (terrain_target * len(selects))()
    for index, select in enumerate(selects):
        channels = channels_of(graph, select, options)
        results[select] = (checked_out(options["out"], shape, channels, "points" not in options) if "out" in options
                           else np.empty(shape + channels, np.float32))
        targets[index] = target_for(select, results[select], channels, bool(options.get("normals")))
    if 0 not in shape:
        context = context_handle(options.get("context"))
        with naming_origins(graph.document), Relay(options.get("progress")) as relay:
            request.observer = relay.observer
            call(library.terrain_evaluate, context, graph.handle, request, targets, len(targets))
    return results


def evaluate_shapes(graph: Loaded, select: str, options: Mapping[str, Any]) -> NDArray[np.void]:
    if "points" in options or "out" in options or options.get("normals"):
        raise InputError(f'"{select}" is shapes, which have no samples or normals')
    text = io.BytesIO()
    export(graph, text, select, {**options, "format": "csv", "coordinates": "metres"})
    # A missing height is an empty cell.
    header, *rows = re.sub(",(?=[,\n])", ",nan", text.getvalue().decode()).splitlines()
    columns = np.dtype([(name, WHOLE_COLUMNS.get(name, np.float64)) for name in header.split(",")])
    return np.loadtxt(rows, columns, delimiter=",", ndmin=1) if rows else np.empty(0, columns)


def evaluate(graph: Loaded, selects: Sequence[str], options: Mapping[str, Any]) -> dict[str, NDArray[Any]]:
    if "out" in options and len(selects) != 1:
        raise InputError("out takes one output")
    sampled = [select for select in dict.fromkeys(selects) if graph.port(select)["type"] != "shapes"]
    samples = evaluate_samples(graph, sampled, options) if sampled else {}
    return {select: samples[select] if select in samples else evaluate_shapes(graph, select, options)
            for select in selects}
