"""The weights file, which libterrain/ops/refine/weights.c reads. docs/inside-refine.md has its layout."""

import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

MAGIC = b"TRREFINE"
VERSION = 1
STYLES = ("glaciated", "steep", "dry", "rolling")
# The channels and residual blocks of the first doubling, the second, and every later one.
SHAPES = ((96, 3), (64, 3), (32, 3))
# Of the built-in weights, in metres.
FINEST_CELL = 8.0
BUILT_IN = Path(__file__).resolve().parent.parent / "libterrain/ops/refine/built-in.weights"
# Weights are stored as bytes, and each run of 16 shares a scale.
BLOCK = np.dtype([("scale", "<f2"), ("codes", "i1", 16)])
HEADER = struct.Struct("<8sIII")


def write_weights(path: Path, values: NDArray[np.float32], finest: float) -> None:
    """`finest` is the smallest cell that training split, in metres. Detail fades below it."""
    runs = values.reshape(-1, 16)
    blocks = np.zeros(len(runs), BLOCK)
    blocks["scale"] = np.maximum(np.abs(runs).max(1) / 127, 1e-7)
    if not np.isfinite(blocks["scale"]).all():
        raise ValueError("training diverged: some weights are not finite")
    blocks["codes"] = np.round(runs / blocks["scale"][:, None]).clip(-127, 127)
    body = HEADER.pack(MAGIC, VERSION, values.size, max(round(1000 * finest), 1)) + blocks.tobytes()
    path.write_bytes(body + struct.pack("<I", zlib.crc32(body)))


def read_weights(path: Path) -> NDArray[np.float32]:
    data = path.read_bytes()
    if not data.startswith(MAGIC + struct.pack("<I", VERSION)):
        raise ValueError(f"{path}: is not a weights file of version {VERSION}")
    if data[-4:] != struct.pack("<I", zlib.crc32(data[:-4])):
        raise ValueError(f"{path}: is damaged")
    blocks = np.frombuffer(data[HEADER.size:-4], BLOCK)
    return (blocks["codes"].astype(np.float32) * blocks["scale"][:, None].astype(np.float32)).ravel()
