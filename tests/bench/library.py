"""libterrain through its C API, with the result cache off so that every run computes."""

import ctypes as c
import json
import os
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from measure import require, seconds_of

Json = dict[str, Any]
Samples = NDArray[np.float32]
# Column, row, columns and rows.
Window = tuple[int, int, int, int]

SOURCE = Path(__file__).resolve().parents[2]


class ContextOptions(c.Structure):
    _fields_ = [("size", c.c_size_t), ("device", c.c_char_p), ("exact_only", c.c_bool), ("rate_again", c.c_bool),
                ("memory", c.c_uint64), ("cache_memory", c.c_int64), ("cache_folder", c.c_char_p)]


class GraphOptions(c.Structure):
    _fields_ = [("size", c.c_size_t), ("seed", c.c_void_p), ("resolution", c.c_char_p), ("layout", c.c_char_p),
                ("params", c.c_void_p), ("param_count", c.c_size_t), ("name", c.c_char_p), ("folder", c.c_char_p)]


PROGRESS = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_char_p, c.c_double)


class Request(c.Structure):
    _fields_ = [("size", c.c_size_t), ("lattice", c.c_void_p), ("window", c.c_int64 * 4), ("points", c.c_void_p),
                ("point_count", c.c_size_t), ("profile", c.POINTER(c.c_char_p)), ("progress", PROGRESS),
                ("warning", c.c_void_p), ("user", c.c_void_p)]


class Target(c.Structure):
    _fields_ = [("size", c.c_size_t), ("samples", c.c_void_p)]


def graph(nodes: Json, size: float, resolution: int, seed: int = 0) -> Json:
    """A graph whose height is its last node."""
    return {"version": 1, "seed": seed, "world": {"size": size, "resolution": resolution}, "nodes": nodes,
            "outputs": {"height": "@" + list(nodes)[-1]}}


class Library:
    def __init__(self, build: Path, device: str, lanes: int = 0, cache_memory: int = -1):
        self.build, self.device = build, device
        self.api = api = c.CDLL(str(build / "lib/libterrain.so.0"))
        for name in "context_create", "graph_parse", "devices_json", "operators_json":
            getattr(api, "terrain_" + name).restype = c.c_void_p
        api.terrain_evaluate.restype = c.c_bool
        api.terrain_error_message.restype = c.c_char_p
        options = ContextOptions(c.sizeof(ContextOptions), device.encode(), cache_memory=cache_memory)
        if lanes:
            os.environ["TERRAIN_LANES"] = str(lanes)
        self.context = c.c_void_p(self.call("terrain_context_create", c.byref(options)))
        if lanes:
            del os.environ["TERRAIN_LANES"]

    def call(self, name: str, *arguments: Any) -> Any:
        error = c.c_void_p()
        result = getattr(self.api, name)(*arguments, c.byref(error))
        if not result:
            raise RuntimeError(self.api.terrain_error_message(error).decode())
        return result

    def call_for_json(self, name: str, *arguments: Any) -> Any:
        text = c.c_void_p(self.call(name, *arguments))
        parsed = json.loads(c.string_at(text))
        self.api.terrain_free(text)
        return parsed

    def catalogue(self) -> dict[str, Json]:
        return {op["name"]: op for op in self.call_for_json("terrain_operators_json", None)}

    def chosen_device(self, cache_folder: bytes | None = None) -> Json:
        options = ContextOptions(c.sizeof(ContextOptions), self.device.encode(), cache_folder=cache_folder)
        devices: list[Json] = self.call_for_json("terrain_devices_json", c.byref(options))["devices"]
        return next(device for device in devices if device["chosen"])

    def fresh_rating(self) -> Json:
        """The device's rates as they are now, not as they were when it was first met."""
        with tempfile.TemporaryDirectory() as empty:
            return dict(self.chosen_device(os.fsencode(empty))["rating"])


class Job:
    """One graph, and the memory that it is computed into."""

    def __init__(self, library: Library, document: Json, channels: int = 1, folder: Path = SOURCE):
        text = json.dumps(document).encode()
        options = GraphOptions(c.sizeof(GraphOptions), folder=os.fsencode(folder))
        self.library = library
        self.graph = c.c_void_p(library.call("terrain_graph_parse", text, c.c_size_t(len(text)), c.byref(options)))
        columns, rows = np.broadcast_to(document["world"]["resolution"], 2)
        self.samples: Samples = np.zeros((rows, columns, channels) if channels > 1 else (rows, columns), np.float32)

    def __del__(self) -> None:
        self.library.api.terrain_graph_free(getattr(self, "graph", None))

    def evaluate(self, samples: Samples, **request: Any) -> Samples:
        self.library.call("terrain_evaluate", self.library.context, self.graph,
                          c.byref(Request(c.sizeof(Request), **request)),
                          c.byref(Target(c.sizeof(Target), samples.ctypes.data)), c.c_size_t(1))
        return samples

    def run(self) -> Samples:
        return self.evaluate(self.samples)

    def seconds(self) -> float:
        """Into the caller's memory."""
        self.spoil()
        return seconds_of(self.run)

    def window(self, window: Window) -> Samples:
        return self.evaluate(np.zeros((window[3], window[2], *self.samples.shape[2:]), np.float32), window=window)

    def profile(self, **request: Any) -> list[Json]:
        """Each node's time on the device, without the copy to the host."""
        self.spoil()
        text = c.c_char_p()
        self.evaluate(self.samples, profile=c.pointer(text), **request)
        rows: list[Json] = json.loads(text.value or b"")["nodes"]
        self.library.api.terrain_free(text)
        require(not any(row["cached"] for row in rows), "a cache answered")
        return rows

    def seconds_on_device(self, *ops: str) -> float:
        times = [row["seconds"] for row in self.profile() if row["op"] in ops]
        require(bool(times), f"{ops} did not run")
        return float(sum(times))

    def spoil(self) -> None:
        """Marks the window that `verify` reads, so that an earlier run's result cannot pass for this one's."""
        self.probed()[:] = -np.inf

    def probe(self) -> Window:
        rows, columns = self.samples.shape[:2]
        return columns // 3, rows // 5, min(61, columns // 2), min(47, rows // 2)

    def probed(self) -> Samples:
        column, row, columns, rows = self.probe()
        return self.samples[row:row + rows, column:column + columns]

    def verify(self) -> None:
        """The last run must agree, bit for bit, with a window that is computed apart and without a cache."""
        require(self.probed().tobytes() == self.window(self.probe()).tobytes(), "a window differs from the timed run")
        self.profile(window=self.probe())
