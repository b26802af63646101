"""libterrain through its C API, with the result cache off so that every run computes."""

import ctypes as c
import json
from pathlib import Path

import numpy as np


class ContextOptions(c.Structure):
    _fields_ = [("size", c.c_size_t), ("device", c.c_char_p), ("exact_only", c.c_bool), ("rate_again", c.c_bool),
                ("memory", c.c_uint64), ("cache_memory", c.c_int64)]


PROGRESS = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_char_p, c.c_double)


class Request(c.Structure):
    _fields_ = [("size", c.c_size_t), ("lattice", c.c_void_p), ("window", c.c_int64 * 4), ("points", c.c_void_p),
                ("point_count", c.c_size_t), ("profile", c.POINTER(c.c_char_p)), ("progress", PROGRESS),
                ("warning", c.c_void_p), ("user", c.c_void_p)]


class Target(c.Structure):
    _fields_ = [("size", c.c_size_t), ("samples", c.c_void_p)]


def graph(nodes, size, resolution, seed=0):
    """A graph whose height is its last node."""
    return {"version": 1, "seed": seed, "world": {"size": size, "resolution": resolution}, "nodes": nodes,
            "outputs": {"height": "@" + list(nodes)[-1]}}


class Library:
    def __init__(self, build: Path, device: str):
        self.api = c.CDLL(str(build / "lib/libterrain.so.0"))
        self.api.terrain_context_create.restype = self.api.terrain_graph_parse.restype = c.c_void_p
        self.api.terrain_evaluate.restype = c.c_bool
        self.api.terrain_error_message.restype = c.c_char_p
        options = ContextOptions(c.sizeof(ContextOptions), device.encode(), cache_memory=-1)
        self.context = c.c_void_p(self.call("terrain_context_create", c.byref(options)))

    def call(self, name, *arguments):
        error = c.c_void_p()
        result = getattr(self.api, name)(*arguments, c.byref(error))
        if not result:
            raise RuntimeError(self.api.terrain_error_message(error).decode())
        return result


class Job:
    """One graph, and the memory that it is computed into."""

    def __init__(self, library: Library, document):
        text = json.dumps(document).encode()
        self.library = library
        self.graph = c.c_void_p(library.call("terrain_graph_parse", text, c.c_size_t(len(text)), None))
        self.samples = np.zeros([document["world"]["resolution"]] * 2, np.float32)

    def run(self, request=None):
        target = Target(c.sizeof(Target), self.samples.ctypes.data)
        self.library.call("terrain_evaluate", self.library.context, self.graph, request, c.byref(target),
                          c.c_size_t(1))
        return self.samples

    def seconds_on_device(self, *ops):
        """The time of those operators alone, without the copy to the host."""
        profile = c.c_char_p()
        self.run(c.byref(Request(c.sizeof(Request), profile=c.pointer(profile))))
        rows = [row for row in json.loads(profile.value)["nodes"] if row["op"] in ops]
        self.library.api.terrain_free(profile)
        assert rows and not any(row["cached"] for row in rows)
        return sum(row["seconds"] for row in rows)
